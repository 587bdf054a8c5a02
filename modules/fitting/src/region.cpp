#include "region.hpp"

#include <limits>
#include <numeric>

namespace carom::fitting {
namespace {

/// A split by islands must leave at least one run in this many on either side, which bounds the depth of splitting.
constexpr std::size_t leastIslandShare = 16;

Bounds boundsOfRun(const Run& run) {
    return {{run.begin * unit, run.y * unit}, {run.end * unit, (run.y + 1) * unit}};
}

void append(Region& region, const Run& run) {
    if (run.begin < run.end)
        region.push_back(run);
}

/// For each run, the first run of its island. Pixels that meet at a corner are on one island.
std::vector<std::uint32_t> islandsOf(const Region& region) {
    std::vector<std::uint32_t> parents(region.size());
    std::iota(parents.begin(), parents.end(), 0U);
    const auto rootOf = [&](std::size_t run) {
        while (parents[run] != run)
            run = parents[run] = parents[parents[run]];
        return static_cast<std::uint32_t>(run);
    };
    std::size_t firstAbove = 0;
    for (std::size_t i = 0; i < region.size(); ++i) {
        const Run& run = region[i];
        while (std::pair{region[firstAbove].y, region[firstAbove].end} < std::pair{run.y - 1, run.begin})
            ++firstAbove;
        for (std::size_t above = firstAbove; region[above].y < run.y && region[above].begin <= run.end; ++above) {
            const std::uint32_t a = rootOf(above);
            const std::uint32_t b = rootOf(i);
            parents[std::max(a, b)] = std::min(a, b);
        }
    }
    for (std::uint32_t& parent : parents)
        parent = parents[parent];
    return parents;
}

std::array<Region, 2> halves(const Region& region) {
    const Bounds bounds = boundsOf(region);
    const bool tall = bounds.longerSide() == bounds.max.y - bounds.min.y;
    const Point axis = tall ? Point{0, 1} : Point{1, 0};
    const int middle = (tall ? bounds.center().y : bounds.center().x) / unit;
    return {beyond(region, Point{} - axis, -middle), beyond(region, axis, middle - 1)};
}

} // namespace

Silhouette::Silhouette(const PixelMask& mask) : m_rowStarts{0} {
    for (int y = 0; y < mask.height(); ++y) {
        for (int x = 0; x < mask.width();) {
            while (x < mask.width() && !mask.isSolid(x, y))
                ++x;
            const int begin = x;
            while (mask.isSolid(x, y))
                ++x;
            append(m_runs, {y, begin, x});
            m_area += std::int64_t{x - begin} * unit * unit;
        }
        m_rowStarts.push_back(m_runs.size());
    }
}

std::span<const Run> Silhouette::row(int y) const {
    const auto index = static_cast<std::size_t>(y);
    if (y < 0 || index + 1 >= m_rowStarts.size())
        return {};
    return {m_runs.data() + m_rowStarts[index], m_runs.data() + m_rowStarts[index + 1]};
}

Region Silhouette::within(const InnerPixels& pixels) const {
    Region region;
    region.reserve(static_cast<std::size_t>(pixels.endRow() - pixels.firstRow()));
    for (int y = pixels.firstRow(); y < pixels.endRow(); ++y) {
        const Span span = pixels.row(y);
        const auto runs = row(y);
        for (auto run = std::ranges::upper_bound(runs, span.begin, {}, &Run::end);
             run != runs.end() && run->begin < span.end; ++run)
            append(region, {y, std::max(run->begin, span.begin), std::min(run->end, span.end)});
    }
    return region;
}

std::int64_t Silhouette::wasteOf(const Convex& polygon) const {
    SideWalker left{polygon.left()};
    SideWalker right{polygon.mirroredRight()};
    std::int64_t waste = 0;
    for (int top = polygon.top(); top < polygon.bottom();) {
        const int y = floorDivide(top, unit);
        const int bottom = std::min((y + 1) * unit, polygon.bottom());
        const Span span{left.at((top + bottom) / 2), -right.at((top + bottom) / 2)};
        int clear = span.end - span.begin;
        const auto runs = row(y);
        for (auto run = std::ranges::upper_bound(runs, span.begin / unit, {}, &Run::end);
             run != runs.end() && run->begin * unit < span.end; ++run)
            clear -= std::min(run->end * unit, span.end) - std::max(run->begin * unit, span.begin);
        waste += std::int64_t{clear} * (bottom - top);
        top = bottom;
    }
    return waste;
}

Region without(const Region& region, const InnerPixels& pixels) {
    Region rest;
    rest.reserve(region.size());
    for (const Run& run : region) {
        const Span span = pixels.row(run.y);
        if (span.begin >= span.end) {
            rest.push_back(run);
            continue;
        }
        append(rest, {run.y, run.begin, std::min(run.end, span.begin)});
        append(rest, {run.y, std::max(run.begin, span.end), run.end});
    }
    return rest;
}

Region beyond(const Region& region, Point direction, int level) {
    Region part;
    part.reserve(region.size());
    for (Run run : region) {
        const int rest = level - direction.y * run.y;
        if (direction.x > 0)
            run.begin = std::max(run.begin, floorDivide(rest, direction.x) + 1);
        else if (direction.x < 0)
            run.end = std::min(run.end, -floorDivide(rest, -direction.x));
        else if (rest >= 0)
            continue;
        append(part, run);
    }
    return part;
}

std::array<int, 2> levelsOf(const Region& region, Point direction) {
    std::array levels{std::numeric_limits<int>::max(), std::numeric_limits<int>::min()};
    for (const Run& run : region) {
        for (const int x : {run.begin, run.end - 1}) {
            const int level = direction.x * x + direction.y * run.y;
            levels = {std::min(levels[0], level), std::max(levels[1], level)};
        }
    }
    return levels;
}

Bounds boundsOf(const Region& region) {
    Bounds bounds = boundsOfRun(region.front());
    for (const Run& run : region)
        bounds = bounds.joined(boundsOfRun(run));
    return bounds;
}

Convex hullOf(const Region& region) {
    Convex hull;
    for (auto run = region.begin(); run != region.end(); ++run) {
        const int begin = run->begin;
        while (run + 1 != region.end() && run[1].y == run->y)
            ++run;
        hull.add(run->y * unit, {begin * unit, run->end * unit});
        hull.add((run->y + 1) * unit, {begin * unit, run->end * unit});
    }
    return hull;
}

std::array<Region, 2> islandsOrHalves(const Region& region) {
    std::vector<std::uint32_t> islands = islandsOf(region);
    std::vector<Bounds> islandBounds;
    for (std::size_t i = 0; i < region.size(); ++i) {
        if (islands[i] == i) {
            islands[i] = static_cast<std::uint32_t>(islandBounds.size());
            islandBounds.push_back(boundsOfRun(region[i]));
        } else {
            islands[i] = islands[islands[i]];
            islandBounds[islands[i]] = islandBounds[islands[i]].joined(boundsOfRun(region[i]));
        }
    }
    Bounds centers{islandBounds[0].center(), islandBounds[0].center()};
    for (const Bounds& island : islandBounds)
        centers = centers.joined({island.center(), island.center()});
    const auto axis = centers.longerSide() == centers.max.x - centers.min.x ? &Point::x : &Point::y;

    std::array<Region, 2> parts;
    for (std::size_t i = 0; i < region.size(); ++i)
        parts[islandBounds[islands[i]].center().*axis > centers.center().*axis ? 1 : 0].push_back(region[i]);
    return std::min(parts[0].size(), parts[1].size()) * leastIslandShare >= region.size() ? std::move(parts)
                                                                                          : halves(region);
}

} // namespace carom::fitting
