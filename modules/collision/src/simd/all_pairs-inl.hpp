/// Pairs among so few boxes that each possible one can have a bit. kernels.cpp includes this once for each instruction
/// set, after pairs-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

/// The most boxes that one word has bits for.
constexpr std::uint32_t boxesPerWord = 32;

/// At `lanes + i`, the bits of the boxes before box i.
constexpr auto bitsBefore = [] {
    std::array<std::uint32_t, lanes + boxesPerWord + lanes> bits{};
    for (unsigned i = lanes + 1; i < bits.size(); ++i)
        bits[i] = 2 * bits[i - 1] + 1;
    return bits;
}();

/// Gives each of `lanes` others, from `first` on, a word with a bit for each of some boxes that it meets. Only the bits
/// that are set in its word of `wanted` can be. The bits are gathered in the lanes, which is quicker than taking out
/// masks.
HWY_INLINE void findMeeting(const Scanner& boxes, Range run, const Scanner& others, std::uint32_t first,
                            const std::uint32_t* wanted, BitRow& met) {
    // They are taken two at a time, so that the word is shifted half as often. The columns have a spare box for that.
    const std::uint32_t taken = run.size() + run.size() % 2;
    for (unsigned lane = 0; lane < lanes; lane += width) {
        const auto from = [&](const float* column) HWY_ATTR { return hn::LoadU(floats, column + first + lane); };
        const Vectors min{from(others.minX), from(others.minY)};
        const Vectors max{from(others.maxX), from(others.maxY)};
        // Boxes meet if none of these has its sign bit set. They are padded, so no far edge is minus zero.
        const auto misses = [&](std::size_t i) HWY_ATTR {
            const Vector signs = hn::Or(hn::Or(max.x - all(boxes.minX[i]), max.y - all(boxes.minY[i])),
                                        hn::Or(all(boxes.maxX[i]) - min.x, all(boxes.maxY[i]) - min.y));
            return hn::BitCast(words, hn::And(signs, hn::SignBit(floats)));
        };
        auto apart = hn::Zero(words);
        for (std::size_t i = run.begin; i < run.end; i += 2)
            apart = hn::Or(hn::Or(hn::ShiftRight<1>(misses(i)), misses(i + 1)), hn::ShiftRight<2>(apart));
        const auto meeting = hn::ShiftRightSame(hn::Not(apart), static_cast<int>(boxesPerWord - taken));
        const auto asked = hn::And(hn::LoadU(words, wanted + lane), hn::Set(words, bitsBefore[lanes + run.size()]));
        hn::StoreU(hn::And(meeting, asked), words, &met[lane]);
    }
}

void pairBoxes(const BoxColumns& boxes, std::uint32_t count, const BoxColumns& others, Range run,
               std::vector<IdPair>& found) {
    const Scanner own{boxes};
    const Scanner theirs{others};
    const bool areSame = &boxes == &others;
    PairNotes notes{theirs.ids, own.ids, found};
    for (std::uint32_t first = run.begin; first < run.end; first += lanes) {
        const Range some{first, std::min(first + lanes, run.end)};
        const std::uint32_t end = areSame ? some.end - 1 : count;
        for (std::uint32_t i = 0; i < end; i += boxesPerWord) {
            const std::uint32_t before = std::min(areSame ? lanes + first - i : none, lanes + boxesPerWord);
            BitRow met;
            findMeeting(own, {i, std::min(i + boxesPerWord, end)}, theirs, first, &bitsBefore[before], met);
            notes.addEach(some, i, met);
        }
    }
    notes.list<false>();
}

/// Sets a bit for each pair, whose place is then the number of bits before its own. It is a kernel because only some
/// instruction sets count bits in one step.
std::size_t rankPairs(std::span<const IdPair> pairs, IdPair ends, IdPair* sorted) {
    constexpr std::size_t run = 8; // Words. Their loop is unrolled.
    constexpr std::size_t mostWords = mostRankedIds * mostRankedIds / 64 + run;
    std::array<std::uint64_t, mostWords> bits;
    std::array<std::uint32_t, mostWords> before;
    const std::uint32_t ids = ends.b;
    const std::size_t used = (std::size_t{ends.a} * ids / 64 / run + 1) * run;
    std::fill_n(bits.begin(), used, 0);
    for (const IdPair pair : pairs) {
        const std::uint32_t bit = pair.a * ids + pair.b;
        bits[bit / 64] |= std::uint64_t{1} << bit % 64;
    }
    std::uint32_t count = 0;
    for (std::size_t first = 0; first < used; first += run) {
        for (std::size_t word = first; word < first + run; ++word)
            before[word] = std::exchange(count, count + static_cast<std::uint32_t>(std::popcount(bits[word])));
    }
    for (const IdPair pair : pairs) {
        const std::uint32_t bit = pair.a * ids + pair.b;
        const std::uint64_t earlier = bits[bit / 64] & ((std::uint64_t{1} << bit % 64) - 1);
        sorted[before[bit / 64] + static_cast<std::uint32_t>(std::popcount(earlier))] = pair;
    }
    return count;
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
