/// Finding the boxes that meet. kernels.cpp includes this once for each instruction set, after frames-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

/// Columns of boxes, held where the compiler knows that nothing overwrites them.
struct Scanner {
    // Runs are a few boxes long, and a wider load would cross a line of the cache every time.
    using Tag = hn::CappedTag<float, 8>;
    static constexpr Tag tag{};
    static constexpr hn::RebindToUnsigned<Tag> idTag{};
    static constexpr auto span = static_cast<unsigned>(hn::MaxLanes(tag));

    /// A box in each lane.
    struct Boxes {
        hn::Vec<Tag> minX;
        hn::Vec<Tag> minY;
        hn::Vec<Tag> maxX;
        hn::Vec<Tag> maxY;
    };

    HWY_INLINE explicit Scanner(const BoxColumns& boxes)
        : minX(boxes.minX.data()), minY(boxes.minY.data()), maxX(boxes.maxX.data()), maxY(boxes.maxY.data()),
          ids(boxes.ids.data()) {}

    [[nodiscard]] HWY_INLINE Rect box(std::size_t i) const { return {{minX[i], minY[i]}, {maxX[i], maxY[i]}}; }

    [[nodiscard]] HWY_INLINE Boxes from(std::size_t i) const {
        return {hn::LoadU(tag, minX + i), hn::LoadU(tag, minY + i), hn::LoadU(tag, maxX + i), hn::LoadU(tag, maxY + i)};
    }

    [[nodiscard]] static HWY_INLINE Boxes copiesOf(const Rect& box) {
        return {hn::Set(tag, box.min.x), hn::Set(tag, box.min.y), hn::Set(tag, box.max.x), hn::Set(tag, box.max.y)};
    }

    /// A bit for each of the boxes from `first` on that meets the one in its lane of `own`.
    [[nodiscard]] HWY_INLINE std::uint32_t meeting(std::size_t first, const Boxes& own) const {
        const Boxes others = from(first);
        return bitsOf(tag, hn::And(hn::And(hn::Ge(own.maxX, others.minX), hn::Le(own.minX, others.maxX)),
                                   hn::And(hn::Ge(own.maxY, others.minY), hn::Le(own.minY, others.maxY))));
    }

    /// The same for the first boxes of a run, up to `Most` of them, with no branch.
    template <unsigned Most>
    [[nodiscard]] HWY_INLINE std::uint32_t meetingFirst(Range run, const Boxes& copies) const {
        std::uint32_t met = 0;
        for (unsigned i = 0; i < Most; i += span)
            met |= meeting(std::size_t{run.begin} + i, copies) << i;
        return met & ((1U << std::min(run.size(), Most)) - 1);
    }

    /// Writes the ids of those of the first `span` boxes of a run that meet one box, and spoils `span` places in all.
    /// Returns how many meet it. It has no branch.
    HWY_INLINE unsigned listMeeting(Range run, const Boxes& copies, std::uint32_t* found) const {
        const std::uint32_t met = meetingFirst<span>(run, copies);
        const auto order = hn::IndicesFromVec(idTag, placesOf(idTag, met));
        hn::StoreU(hn::TableLookupLanes(hn::LoadU(idTag, ids + run.begin), order), idTag, found);
        return static_cast<unsigned>(std::popcount(met));
    }

    /// Calls `visit` with the id of each box in the run that meets `box`.
    template <typename Visit>
    HWY_INLINE void forEachMeeting(Range run, const Rect& box, const Visit& visit) const {
        const Boxes copies = copiesOf(box);
        for (std::size_t first = run.begin; first < run.end; first += 64) {
            const std::size_t size = std::min<std::size_t>(64, run.end - first);
            std::uint64_t met = 0;
            for (std::size_t i = 0; i < size; i += span)
                met |= std::uint64_t{meeting(first + i, copies)} << i;
            for (met &= ~std::uint64_t{0} >> (64 - size); met != 0; met &= met - 1)
                visit(ids[first + static_cast<unsigned>(std::countr_zero(met))]);
        }
    }

    const float* minX;
    const float* minY;
    const float* maxX;
    const float* maxY;
    const std::uint32_t* ids;
};

HWY_NOINLINE void scanBoxes(const BoxColumns& boxes, Range run, const Rect& box, std::vector<std::uint32_t>& found) {
    Scanner{boxes}.forEachMeeting(run, box, [&](std::uint32_t id) { found.push_back(id); });
}

std::size_t scanCells(const BoxColumns& boxes, const Buckets& buckets, Range columns, Range rows, const Rect& box,
                      std::vector<std::uint32_t>& found) {
    const Scanner scanner{boxes};
    const std::uint32_t* starts = buckets.starts;
    const std::uint32_t count = buckets.cells.buckets;
    std::size_t compared = 0;
    const Scanner::Boxes copies = Scanner::copiesOf(box);
    for (std::array<std::uint32_t, std::size_t{4} * lanes> met; rows.begin < rows.end;) {
        std::size_t size = 0;
        for (; size + lanes <= met.size() && rows.begin < rows.end; ++rows.begin) {
            const std::uint32_t key = buckets.cells.key(columns.begin, rows.begin);
            const std::uint32_t end = key + columns.size();
            const Range run{starts[key], starts[std::min(end, count)]};
            compared += run.size();
            for (unsigned i = 0; i < lanes; i += Scanner::span)
                size += scanner.listMeeting({run.begin + i, std::max(run.begin + i, run.end)}, copies, &met[size]);
            if (HWY_UNLIKELY(run.size() > lanes))
                scanBoxes(boxes, {run.begin + lanes, run.end}, box, found);
            if (HWY_UNLIKELY(end > count))
                scanBoxes(boxes, {starts[0], starts[end - count]}, box, found);
        }
        found.insert(found.end(), met.data(), met.data() + size);
    }
    return compared;
}

/// Notes which boxes meet with no branch on the outcome, and lists the pairs later.
class PairNotes {
public:
    HWY_INLINE PairNotes(const std::uint32_t* ownIds, const std::uint32_t* otherIds, std::vector<IdPair>& found)
        : m_ownIds(ownIds), m_otherIds(otherIds), m_found(found) {}

    /// Each bit of `met` is a box from `others` on. If they are `Abreast`, its partner is as far from `own`; if not, it
    /// is `own` itself.
    template <bool Abreast>
    HWY_INLINE void add(std::uint32_t own, std::uint32_t others, std::uint32_t met) {
        m_own[m_count] = own;
        m_others[m_count] = others;
        m_met[m_count] = met;
        if (HWY_UNLIKELY(++m_count == room))
            list<Abreast>();
    }

    /// add(), not abreast, for each of up to `lanes` boxes.
    HWY_INLINE void addEach(Range own, std::uint32_t others, const BitRow& met) {
        for (unsigned i = 0; i < lanes; i += width) {
            hn::StoreU(hn::LoadU(words, &inOrder[i]) + hn::Set(words, own.begin), words, &m_own[m_count + i]);
            hn::StoreU(hn::Set(words, others), words, &m_others[m_count + i]);
            hn::StoreU(hn::LoadU(words, &met[i]), words, &m_met[m_count + i]);
        }
        m_count += own.size();
        if (m_count + lanes > room)
            list<false>();
    }

    /// Each round takes one bit of every note that has any left.
    template <bool Abreast>
    HWY_INLINE void list() {
        std::array<IdPair, room> pairs;
        for (std::size_t count = std::exchange(m_count, 0); (count = dropEmpty(count)) > 0;) {
            for (std::size_t i = 0; i < count; ++i) {
                const auto lane = static_cast<unsigned>(std::countr_zero(m_met[i]));
                pairs[i] = {m_otherIds[m_others[i] + lane], m_ownIds[m_own[i] + (Abreast ? lane : 0)]};
                m_met[i] &= m_met[i] - 1;
            }
            m_found.insert(m_found.end(), pairs.data(), pairs.data() + count);
        }
    }

private:
    static constexpr std::size_t room = 256;
    using Column = std::array<std::uint32_t, room + Scanner::span>;

    /// Returns how many of the first notes are left.
    HWY_INLINE std::size_t dropEmpty(std::size_t count) {
        constexpr auto tag = Scanner::idTag;
        std::size_t left = 0;
        for (std::size_t i = 0; i < count; i += Scanner::span) {
            const auto own = hn::LoadU(tag, &m_own[i]);
            const auto others = hn::LoadU(tag, &m_others[i]);
            const auto met = hn::LoadU(tag, &m_met[i]);
            const std::uint32_t any = ~bitsOf(tag, hn::Eq(met, hn::Zero(tag))) &
                                      ((1U << std::min<std::size_t>(count - i, Scanner::span)) - 1);
            const auto order = hn::IndicesFromVec(tag, placesOf(tag, any));
            hn::StoreU(hn::TableLookupLanes(own, order), tag, &m_own[left]);
            hn::StoreU(hn::TableLookupLanes(others, order), tag, &m_others[left]);
            hn::StoreU(hn::TableLookupLanes(met, order), tag, &m_met[left]);
            left += static_cast<std::size_t>(std::popcount(any));
        }
        return left;
    }

    const std::uint32_t* m_ownIds;
    const std::uint32_t* m_otherIds;
    std::vector<IdPair>& m_found;
    std::size_t m_count = 0;
    Column m_own;
    Column m_others;
    Column m_met;
};

/// With the later boxes of the same cell and those of the next. Each lane has a box of its own, and all go on together.
HWY_INLINE std::size_t pairAlongRows(const Scanner& scanner, const Buckets& buckets, Range range, PairNotes& notes) {
    constexpr hn::RebindToSigned<Scanner::Tag> integers;
    const auto* keys = reinterpret_cast<const std::int32_t*>(buckets.keys);
    std::size_t compared = 0;
    for (std::uint32_t first = range.begin; first < range.end; first += Scanner::span) {
        const Scanner::Boxes own = scanner.from(first);
        const auto beyond = hn::IfThenElseZero(hn::FirstN(integers, std::min(range.end - first, Scanner::span)),
                                               hn::LoadU(integers, keys + first) + hn::Set(integers, 2));
        for (std::uint32_t others = first + 1;; ++others) {
            const std::uint32_t near = bitsOf(integers, hn::Lt(hn::LoadU(integers, keys + others), beyond));
            if (near == 0)
                break;
            compared += static_cast<std::size_t>(std::popcount(near));
            notes.add<true>(first, others, near & scanner.meeting(others, own));
        }
    }
    notes.list<true>();
    return compared;
}

/// Lists the boxes of a range that reach into the row below their own. Returns how many.
HWY_INLINE std::size_t findReachingDown(const Scanner& scanner, const CellLayout& cells, Range range,
                                        std::uint32_t* places) {
    constexpr hn::RebindToSigned<Floats> integers;
    std::size_t count = 0;
    for (std::uint32_t first = range.begin; first < range.end; first += width) {
        const auto rowOf = [&](const float* column) HWY_ATTR {
            return hn::ConvertTo(integers,
                                 (hn::LoadU(floats, column + first) - all(cells.origin.y)) * all(cells.perPixel.y));
        };
        const std::uint32_t reaching = bitsOf(integers, hn::Gt(rowOf(scanner.maxY), rowOf(scanner.minY))) &
                                       ((1U << std::min(range.end - first, width)) - 1);
        for (unsigned lane = 0; lane < width; lane += Scanner::span) {
            const std::uint32_t some = reaching >> lane & ((1U << Scanner::span) - 1);
            hn::StoreU(placesOf(Scanner::idTag, some) + hn::Set(Scanner::idTag, first + lane), Scanner::idTag,
                       places + count);
            count += static_cast<std::size_t>(std::popcount(some));
        }
    }
    return count;
}

std::size_t pairNeighbours(const BoxColumns& boxes, const Buckets& buckets, Range range, std::vector<IdPair>& found) {
    const Scanner scanner{boxes};
    const std::uint32_t* starts = buckets.starts;
    const std::uint32_t count = buckets.cells.buckets;
    const auto pairUp = [&](std::uint32_t i, Range run) HWY_ATTR {
        scanner.forEachMeeting(run, scanner.box(i), [&](std::uint32_t other) { append(found, scanner.ids[i], other); });
    };
    PairNotes notes{scanner.ids, scanner.ids, found};
    std::size_t compared = pairAlongRows(scanner, buckets, range, notes);
    for (std::uint32_t i = std::max(range.begin, starts[count - 1]); i < range.end; ++i)
        pairUp(i, {starts[0], starts[1]});

    constexpr std::uint32_t chunk = 512;
    const std::uint32_t toBelow = buckets.cells.rowStep - 1 - buckets.firstKey;
    for (std::array<std::uint32_t, chunk + lanes> places; range.begin < range.end; range.begin += chunk) {
        const Range part{range.begin, std::min(range.begin + chunk, range.end)};
        for (const std::uint32_t i :
             std::span{places}.first(findReachingDown(scanner, buckets.cells, part, places.data()))) {
            const std::uint32_t below = (buckets.keys[i] + toBelow) & (count - 1);
            const Range run{starts[below], starts[std::min(below + 3, count)]};
            compared += run.size();
            notes.add<false>(i, run.begin, scanner.meetingFirst<lanes>(run, Scanner::copiesOf(scanner.box(i))));
            if (HWY_UNLIKELY(run.size() > lanes))
                pairUp(i, {run.begin + lanes, run.end});
            if (HWY_UNLIKELY(below + 3 > count))
                pairUp(i, {starts[0], starts[below + 3 - count]});
        }
    }
    notes.list<false>();
    return compared;
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
