/// Pairs among so few boxes that each possible one can have a bit. kernels.cpp includes this once for each instruction
/// set, after pairs-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

/// The most boxes that one word has bits for.
constexpr std::uint32_t boxesPerWord = 32;

constexpr auto bitOfBox = [] {
    std::array<std::uint32_t, boxesPerWord> bits{};
    for (unsigned i = 0; i < boxesPerWord; ++i)
        bits[i] = 1U << i;
    return bits;
}();

/// At `lanes + i`, the bits of the boxes before box i.
constexpr auto bitsBefore = [] {
    std::array<std::uint32_t, lanes + boxesPerWord + lanes> bits{};
    for (unsigned i = lanes + 1; i < bits.size(); ++i)
        bits[i] = 2 * bits[i - 1] + 1;
    return bits;
}();

/// Gives each of `lanes` others, from `first` on, a word with a bit for each of some boxes that it meets. It leaves out
/// those that its word of `wanted` does. The bits are gathered in the lanes, which is quicker than taking out masks.
HWY_INLINE void findMeeting(const Scanner& boxes, Range run, const Scanner& others, std::uint32_t first,
                            const std::uint32_t* wanted, BitRow& met) {
    constexpr hn::RebindToSigned<Floats> integers;
    // Sixteen registers hold two vectors of boxes.
    constexpr unsigned abreast = std::min(lanes / width, 2U);
    for (unsigned lane = 0; lane < lanes; lane += abreast * width) {
        std::array<Frames, abreast> edges;
        std::array<hn::Vec<Words>, abreast> apart;
        for (unsigned part = 0; part < abreast; ++part) {
            const auto from = [&](const float* column)
                                  HWY_ATTR { return hn::LoadU(floats, column + first + lane + part * width); };
            edges[part] = {{from(others.minX), from(others.minY)}, {from(others.maxX), from(others.maxY)}};
            apart[part] = hn::Set(words, ~bitsBefore[lanes + run.size()]);
        }
        for (std::size_t i = run.begin; i < run.end; ++i) {
            for (unsigned part = 0; part < abreast; ++part) {
                const auto& [min, max] = edges[part];
                // Boxes meet if none of these has its sign bit set. They are padded, so no far edge is minus zero.
                const Vector signs = hn::Or(hn::Or(max.x - all(boxes.minX[i]), max.y - all(boxes.minY[i])),
                                            hn::Or(all(boxes.maxX[i]) - min.x, all(boxes.maxY[i]) - min.y));
                const auto misses = hn::BitCast(words, hn::BroadcastSignBit(hn::BitCast(integers, signs)));
                apart[part] = hn::OrAnd(apart[part], misses, hn::Set(words, bitOfBox[i - run.begin]));
            }
        }
        for (unsigned part = 0, i = lane; part < abreast; ++part, i += width)
            hn::StoreU(hn::AndNot(apart[part], hn::LoadU(words, wanted + i)), words, &met[i]);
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
    constexpr std::size_t mostWords = mostRankedIds * mostRankedIds / 64;
    std::array<std::uint64_t, mostWords> bits;
    std::array<std::uint32_t, mostWords> before;
    const std::uint32_t ids = ends.b;
    const std::size_t used = (ends.a * ids + 63) / 64;
    std::fill_n(bits.begin(), used, 0);
    for (const IdPair pair : pairs) {
        const std::uint32_t bit = pair.a * ids + pair.b;
        bits[bit / 64] |= std::uint64_t{1} << bit % 64;
    }
    std::uint32_t count = 0;
    for (std::size_t word = 0; word < used; ++word)
        before[word] = std::exchange(count, count + static_cast<std::uint32_t>(std::popcount(bits[word])));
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
