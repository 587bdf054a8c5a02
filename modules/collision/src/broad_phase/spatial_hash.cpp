/// A spatial hash with a level for each size of box. A box is filed once, under the cell of its top left corner, and a
/// level's cells are as wide as its largest box. The hash is linear, so a row of cells is one run of memory. Cells are
/// higher than they are wide, since most boxes then meet only those of their own row, which vectors do best.
#include "broad_phase/broad_phase.hpp"

#include "broad_phase/bucket_sorter.hpp"

#include <bit>

namespace carom::detail {
namespace {

constexpr float cellAspect = 2.5F;
/// Up to so many boxes are all scanned sooner than their cells are looked up.
constexpr std::uint32_t fewMembers = 224;
/// In sides of a box: how far from a body's pivot a search along its path goes, as a rule. It changes only cost.
constexpr float usualReach = 1.3F;

/// Sizes are classed by a float's exponent.
constexpr unsigned sizeClasses = 32;

unsigned sizeClassOf(const Rect& box) {
    const int exponent = static_cast<int>(std::bit_cast<std::uint32_t>(sideOf(box)) >> 23U) - 127;
    return static_cast<unsigned>(std::clamp(exponent, 0, static_cast<int>(sizeClasses) - 1));
}

/// The side up to which boxes go into the first level. That takes the smallest tenth of a sample and those up to four
/// times their size, but not for the sake of one outlier. It is negative if most boxes are empty.
float usualSideOf(std::span<const Rect> boxes) {
    constexpr std::uint32_t goldenSection = 0x9E3779B9; // Of 2³². It falls in step with no pattern of sizes.
    constexpr float roomForUnsampled = 1.3F;
    std::array<float, 32> sample{};
    std::size_t count = 0;
    for (std::uint32_t i = 0, place = 0; i < sample.size() && !boxes.empty(); ++i, place += goldenSection) {
        sample[count] = sideOf(boxes[place * std::uint64_t{boxes.size()} >> 32U]);
        count += bitIf(sample[count] >= 0);
    }
    if (count < sample.size() / 3)
        return -1;
    const std::span sides = std::span{sample}.first(count);
    std::ranges::sort(sides);
    return roomForUnsampled * *std::prev(std::ranges::upper_bound(sides, 4 * sides[count / 10]), 2);
}

struct Level : CellLayout {
    BoxCensus census;
    std::uint32_t firstBucket = 0;
    Range members;

    void layOut() {
        const Vec2 spread = census.corners.size();
        origin = census.corners.min;
        // The room to spare covers the rounding of a cell's number.
        perPixel = Vec2{1, 1 / cellAspect} / (census.side * 1.001F + 0.01F + 1e-6F * manhattan(spread));
        const double columns = std::floor(spread.x * perPixel.x) + 4;
        const double cells = columns * (std::floor(spread.y * perPixel.y) + 3);
        const double most = 4. * census.count + 32;
        buckets = std::bit_ceil(static_cast<std::uint32_t>(cells <= most ? std::max(cells, 32.) : most / 4 + 24));
        // Where cells must share buckets, the golden section spreads rows most evenly.
        rowStep = static_cast<std::uint32_t>(cells <= most ? columns : 0.381966 * buckets) | (cells <= most ? 0U : 1U);
    }

    /// Where the top left corner of one of its boxes has to be, if that meets `box`.
    [[nodiscard]] Rect cornersFor(const Rect& box) const {
        const float side = census.side + padding(manhattan(box.min));
        return clipped({box.min - Vec2{side, side}, box.max}, census.corners);
    }

    [[nodiscard]] std::uint32_t bucketOf(const Rect& box) const {
        return firstBucket + key(column(box.min.x), row(box.min.y));
    }
};

class SpatialHash final : public BoxSearch {
public:
    explicit SpatialHash(const Kernels& kernels) : m_kernels(kernels), m_sorted(kernels) {
        m_levels.reserve(sizeClasses + 1);
    }

    void build(std::span<const Rect> boxes, const Workers& workers) override {
        const float usualSide = usualSideOf(boxes);
        m_shares.resize(workers.mostChunks());
        const std::uint32_t shares = workers.split(boxes.size(), bodiesWorthAThread, [&](Chunk chunk) {
            takeCensus(boxes, chunk.of(boxes.size()), usualSide, m_shares[chunk.index]);
        });
        chooseLevels(std::span{m_shares}.first(shares));
        m_bucketOf.resize(boxes.size());
        const std::uint32_t spare = bucketsInUse();
        workers.split(boxes.size(), bodiesWorthAThread, [&](Chunk chunk) {
            const Range range = chunk.of(boxes.size());
            m_kernels.findKeys(sliceOf(boxes, range), usualSide, m_levels.empty() ? CellLayout{} : m_levels[0], spare,
                               m_bucketOf.data() + range.begin);
            for (const std::uint32_t i : m_shares[chunk.index].larger)
                m_bucketOf[i] = m_levels[m_levelOf[sizeClassOf(boxes[i])]].bucketOf(boxes[i]);
        });
        m_sorted.sort(boxes, m_bucketOf, spare, workers);
        for (Level& level : m_levels)
            level.members = {m_sorted.starts[level.firstBucket], m_sorted.starts[level.firstBucket + level.buckets]};
    }

    std::size_t findPairs(Chunk chunk, std::vector<IdPair>& found, std::vector<std::uint32_t>& scratch) const override {
        std::size_t compared = 0;
        for (auto level = m_levels.begin(); level != m_levels.end(); ++level) {
            compared += m_kernels.pairNeighbours(m_sorted.columns, bucketsOf(*level), shareOf(*level, chunk), found);
            for (auto larger = level + 1; larger != m_levels.end(); ++larger) {
                const bool fromLarger = searchCost(*larger, *level) < searchCost(*level, *larger);
                const Range range = shareOf(fromLarger ? *larger : *level, chunk);
                for (std::uint32_t i = range.begin; i < range.end; ++i) {
                    scratch.clear();
                    compared += search(fromLarger ? *level : *larger, m_sorted.columns.box(i), scratch);
                    for (const std::uint32_t other : scratch)
                        append(found, m_sorted.columns.ids[i], other);
                }
            }
        }
        return compared;
    }

    void findMeeting(const Rect& box, std::vector<std::uint32_t>& found) const override {
        for (const Level& level : m_levels)
            search(level, box, found);
    }

    void findMeetingEach(const BoxColumns& others, std::uint32_t count, std::vector<IdPair>& found,
                         std::vector<std::uint32_t>& scratch) const override {
        const std::uint32_t members = m_levels.empty() ? 0 : m_levels.back().members.end;
        if (members > fewMembers)
            BoxSearch::findMeetingEach(others, count, found, scratch);
        else
            m_kernels.pairBoxes(others, count, m_sorted.columns, {0, members}, found);
    }

    void prefetch(Vec2 next, Vec2 later) const override {
        for (const Level& level : m_levels) {
            if (level.members.size() < bodiesBeyondCache / 4)
                continue;
            forEachRowNear(level, later, [](const std::uint32_t& start) { fetch(start); });
            forEachRowNear(level, next, [&](std::uint32_t start) {
                for (const std::uint32_t i : {start, start + lanes - 1}) {
                    for (const auto* column : {&m_sorted.columns.minX, &m_sorted.columns.minY, &m_sorted.columns.maxX,
                                               &m_sorted.columns.maxY})
                        fetch((*column)[i]);
                    fetch(m_sorted.columns.ids[i]);
                }
            });
        }
    }

    [[nodiscard]] bool isCrowded() const override { return m_sorted.sharing > 120 * m_bucketOf.size(); }

private:
    /// One thread's run of the boxes.
    struct Share {
        BoxCensus usual;                            // Vectors count these, which are most.
        std::vector<std::uint32_t> larger;          // Ids.
        std::array<BoxCensus, sizeClasses> classes; // Of those.
    };

    [[nodiscard]] Buckets bucketsOf(const Level& level) const {
        return {level, &m_sorted.starts[level.firstBucket], m_sorted.keys.data(), level.firstBucket};
    }

    /// Visits the entry of m_sorted.starts at which each row of a usual search around a point begins.
    template <typename Visit>
    void forEachRowNear(const Level& level, Vec2 point, const Visit& visit) const {
        const Rect within = level.cornersFor(grown({point, point}, usualReach * level.census.side));
        if (within.min.x > within.max.x || within.min.y > within.max.y)
            return;
        const std::uint32_t column = level.column(within.min.x);
        for (std::uint32_t row = level.row(within.min.y); row <= level.row(within.max.y); ++row)
            visit(m_sorted.starts[level.firstBucket + level.key(column, row)]);
    }

    static Range shareOf(const Level& level, Chunk chunk) {
        const Range range = chunk.of(level.members.size());
        return {level.members.begin + range.begin, level.members.begin + range.end};
    }

    /// In rows, for every box of one level to look into another.
    static double searchCost(const Level& from, const Level& into) {
        return from.census.count * std::min(from.census.side * double{into.perPixel.y} + 2, into.census.count / 8. + 1);
    }

    void takeCensus(std::span<const Rect> boxes, Range run, float usualSide, Share& share) const {
        share.larger.clear();
        reserveAmply(share.larger, run.size());
        share.usual = m_kernels.takeCensus(boxes.data(), run, usualSide, share.larger);
        share.classes.fill({});
        for (const std::uint32_t i : share.larger) {
            const Rect& box = boxes[i];
            BoxCensus& census = share.classes[sizeClassOf(box)];
            ++census.count;
            // Records are soon rarely broken, and then cost no store.
            const Vec2 room = lower(box.min - census.corners.min, census.corners.max - box.min);
            if (!(std::min({room.x, room.y, census.side - sideOf(box)}) >= 0))
                census.add({0, sideOf(box), {box.min, box.min}});
        }
    }

    /// After the first, a level takes the smallest tenth of the boxes that are left, and those up to about four times
    /// their size.
    void chooseLevels(std::span<Apart<Share>> shares) {
        auto& [usual, larger, classes] = static_cast<Share&>(shares[0]);
        std::uint32_t left = countOf(larger);
        for (const Share& share : shares.subspan(1)) {
            usual.add(share.usual);
            left += countOf(share.larger);
            for (unsigned size = 0; size < sizeClasses && !share.larger.empty(); ++size)
                classes[size].add(share.classes[size]);
        }
        m_levels.clear();
        if (usual.count > 0)
            addLevel(usual);
        for (unsigned size = 0; left > 0; left -= m_levels.back().census.count) {
            BoxCensus census;
            for (unsigned beyond = 0; beyond < 3 && size < sizeClasses; ++size) {
                // A few outliers would only blow up the cells.
                if (beyond > 0 && classes[size].count * 64 < census.count && classes[size].side > 1.25F * census.side)
                    break;
                census.add(classes[size]);
                m_levelOf[size] = static_cast<std::uint8_t>(m_levels.size());
                beyond += census.count * 10 >= left ? 1U : 0U;
            }
            addLevel(census);
        }
    }

    void addLevel(const BoxCensus& census) {
        Level level;
        level.census = census;
        level.firstBucket = bucketsInUse();
        level.layOut();
        m_levels.push_back(level);
    }

    [[nodiscard]] std::uint32_t bucketsInUse() const {
        return m_levels.empty() ? 0 : m_levels.back().firstBucket + m_levels.back().buckets;
    }

    std::size_t search(const Level& level, const Rect& box, std::vector<std::uint32_t>& found) const {
        if (level.members.size() > fewMembers) {
            const Rect within = level.cornersFor(box);
            if (within.min.x > within.max.x || within.min.y > within.max.y)
                return 0;
            const Range columns{level.column(within.min.x), level.column(within.max.x) + 1};
            const Range rows{level.row(within.min.y), level.row(within.max.y) + 1};
            if (rows.size() <= level.members.size() / lanes &&
                std::uint64_t{rows.size()} * columns.size() < level.buckets)
                return m_kernels.scanCells(m_sorted.columns, bucketsOf(level), columns, rows, box, found);
        }
        m_kernels.scanBoxes(m_sorted.columns, level.members, box, found);
        return level.members.size();
    }

    Kernels m_kernels;
    std::vector<Apart<Share>> m_shares;
    std::vector<Level> m_levels;                       // From the smallest boxes up.
    std::array<std::uint8_t, sizeClasses> m_levelOf{}; // For the larger boxes.
    std::vector<std::uint32_t> m_bucketOf;             // By id.
    BucketSorter m_sorted; // It has the buckets of all levels, and one more for empty boxes.
};

} // namespace

std::unique_ptr<BoxSearch> makeSpatialHash(const Kernels& kernels) {
    return std::make_unique<SpatialHash>(kernels);
}

} // namespace carom::detail
