/// Pairs among so few boxes that each possible one can have a bit. kernels.cpp includes this once for each instruction
/// set, after pairs-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

/// Compares boxes with `lanes` others at a time, and lists the pairs later, so that no branch depends on which meet.
class BoxComparer {
public:
    /// The most boxes that compare() takes.
    static constexpr std::uint32_t mostBoxes = 256;

    HWY_INLINE BoxComparer(const BoxColumns& boxes, const BoxColumns& others, std::vector<IdPair>& found)
        : m_boxes(boxes), m_others(others), m_found(found) {}

    /// Where the two share their columns, a box is compared only with later ones.
    HWY_INLINE void compare(Range boxes, Range others) {
        std::array<std::uint16_t, mostBoxes + boxesPerNote> met;
        findMeeting(boxes, others.begin, met.data());
        std::fill_n(&met[boxes.size()], boxesPerNote, 0);
        if (m_boxes.ids == m_others.ids) {
            for (std::uint32_t i = std::max(boxes.begin, others.begin); i < boxes.end; ++i)
                met[i - boxes.begin] &= static_cast<std::uint16_t>(~1U << (i - others.begin));
        }
        const std::uint64_t used = ((std::uint64_t{1} << others.size()) - 1) * 0x0001'0001'0001'0001;
        std::size_t count = m_count;
        for (std::uint32_t i = 0; i < boxes.size(); i += boxesPerNote) {
            const std::uint16_t* four = &met[i];
            const std::uint64_t bits = used & (four[0] | std::uint64_t{four[1]} << 16U | std::uint64_t{four[2]} << 32U |
                                               std::uint64_t{four[3]} << 48U);
            m_met[count] = bits;
            m_firsts[count] = {boxes.begin + i, others.begin};
            count += bits != 0 ? 1 : 0;
        }
        m_count = count;
        if (count + mostBoxes / boxesPerNote > room)
            list();
    }

    /// Each round takes one bit of every note that has any left.
    HWY_INLINE void list() {
        std::array<IdPair, room> pairs;
        for (std::size_t left = std::exchange(m_count, 0); left > 0;) {
            const std::size_t count = std::exchange(left, 0);
            for (std::size_t i = 0; i < count; ++i) {
                const std::uint64_t met = m_met[i];
                const IdPair firsts = m_firsts[i];
                const auto bit = static_cast<unsigned>(std::countr_zero(met));
                pairs[i] = {m_boxes.ids[firsts.a + bit / lanes], m_others.ids[firsts.b + bit % lanes]};
                m_met[left] = met & (met - 1);
                m_firsts[left] = firsts;
                left += (met & (met - 1)) != 0 ? 1 : 0;
            }
            m_found.insert(m_found.end(), pairs.data(), pairs.data() + count);
        }
    }

private:
    static constexpr std::uint32_t boxesPerNote = 64 / lanes;
    static constexpr std::size_t room = 256;

    /// Gives each box a bit for each of the others from `first` on. Those stay in registers meanwhile.
    HWY_INLINE void findMeeting(Range boxes, std::uint32_t first, std::uint16_t* met) const {
        std::array<Frames, lanes / width> others;
        for (std::size_t part = 0; part < others.size(); ++part) {
            const auto from = [&](const float* column)
                                  HWY_ATTR { return hn::LoadU(floats, column + first + part * width); };
            others[part] = {{from(m_others.minX), from(m_others.minY)}, {from(m_others.maxX), from(m_others.maxY)}};
        }
        const Scanner own = m_boxes;
        for (std::size_t i = boxes.begin; i < boxes.end; ++i) {
            std::uint32_t bits = 0;
            for (std::size_t part = 0; part < others.size(); ++part) {
                const auto& [min, max] = others[part];
                // Boxes meet if none of these has its sign bit set. They are padded, so no far edge is minus zero.
                const Vector signs = hn::Or(hn::Or(max.x - all(own.minX[i]), max.y - all(own.minY[i])),
                                            hn::Or(all(own.maxX[i]) - min.x, all(own.maxY[i]) - min.y));
                constexpr hn::RebindToSigned<Floats> integers;
                bits |= bitsOf(integers, hn::Gt(hn::BitCast(integers, signs), hn::Set(integers, -1))) << (part * width);
            }
            *met++ = static_cast<std::uint16_t>(bits);
        }
    }

    Scanner m_boxes;
    Scanner m_others;
    std::vector<IdPair>& m_found;
    // A note has the bits of some boxes in a row, and the places of the first of those and of the first other.
    std::size_t m_count = 0;
    std::array<std::uint64_t, room> m_met;
    std::array<IdPair, room> m_firsts;
};

void pairBoxes(const BoxColumns& boxes, std::uint32_t count, const BoxColumns& others, Range run,
               std::vector<IdPair>& found) {
    BoxComparer comparer{boxes, others, found};
    for (std::uint32_t first = run.begin; first < run.end; first += lanes) {
        const Range some{first, std::min(first + lanes, run.end)};
        const std::uint32_t end = &boxes == &others ? some.end : count;
        for (std::uint32_t i = 0; i < end; i += BoxComparer::mostBoxes)
            comparer.compare({i, std::min(i + BoxComparer::mostBoxes, end)}, some);
    }
    comparer.list();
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
