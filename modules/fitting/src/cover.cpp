// The search starts from a cover that is valid but has too many pieces, and makes only moves that keep it valid:
//   1. Split the pixels until the hull of each part can be wrapped within the tolerance.
//   2. Merge whole patches into neighbours.
//   3. Dissolve patches: neighbours take as much as they can of the pixels that only this patch holds.
//   4. Tighten: hand a corner of a patch to a neighbour wherever that covers less clear area.
#include "cover.hpp"

#include "patchwork.hpp"
#include "shuffler.hpp"
#include "wrap.hpp"

#include <carom/core/limits.hpp>

namespace carom::fitting {
namespace {

constexpr int dissolveRounds = 3;
/// Past this many, later rounds gain too little for their time.
constexpr std::size_t manyPatches = 1024;
constexpr int dissolvePasses = 2;
constexpr int bisections = 4;
/// In tolerances: how far a patch looks for neighbours to take its pixels.
constexpr int dissolveReach = 16;
constexpr int tightenRounds = 4;
/// A patch gets one try in a round for each such share of the solid area that it wastes.
constexpr std::int64_t sharesOfArea = 600;
constexpr std::int64_t mostTries = 30;
/// Directions have whole components up to this size.
constexpr int directionSteps = 8;

/// The search gives up when it has more than this many patches for each piece allowed, after splitting and merging.
constexpr std::size_t splitSurplus = 4;
constexpr std::size_t mergedSurplus = 2;
/// Small counts vary too much to go by.
constexpr std::size_t surplusGrace = 256;

/// False once there are more than `most` patches.
bool split(const Region& region, const Allowance& allowance, std::size_t most, std::vector<Patch>& patches) {
    Convex hull = hullOf(region);
    if (auto polygon = wrap(hull, allowance)) {
        patches.push_back({std::move(hull), std::move(*polygon)});
        return patches.size() <= most;
    }
    return std::ranges::all_of(islandsOrHalves(region),
                               [&](const Region& part) { return split(part, allowance, most, patches); });
}

class Search {
public:
    Search(const Silhouette& solid, const Allowance& allowance, int tolerance, Patchwork& patches)
        : m_solid(solid), m_allowance(allowance), m_tolerance(tolerance), m_patches(patches) {}

    void mergeAll() {
        for (const std::size_t index : m_patches.smallestFirst())
            if (giveWhole(m_patches[index].core, m_patches.neighbours(index, 2 * m_tolerance + 1)))
                m_patches.remove(index);
    }

    void dissolveAll() {
        for (const std::size_t index : m_patches.smallestFirst())
            shrink(index, giveAway(index));
        std::vector<std::size_t> order = m_patches.smallestFirst();
        std::ranges::reverse(order);
        for (const std::size_t index : order)
            shrink(index, m_patches.ownPixels(index));
    }

    void tightenAll() {
        for (const std::size_t index : m_patches.smallestFirst())
            tighten(index);
    }

private:
    [[nodiscard]] Point anyDirection() {
        Point direction;
        while (direction == Point{})
            direction = {m_shuffler.below(2 * directionSteps + 1) - directionSteps,
                         m_shuffler.below(2 * directionSteps + 1) - directionSteps};
        return direction;
    }

    [[nodiscard]] std::optional<Patch> patchAround(Convex core) const {
        auto polygon = wrap(core, m_allowance);
        if (!polygon)
            return {};
        return Patch{std::move(core), std::move(*polygon)};
    }

    bool grow(std::size_t index, Convex core) {
        auto patch = patchAround(std::move(core));
        if (patch)
            m_patches.replace(index, std::move(*patch));
        return patch.has_value();
    }

    void shrink(std::size_t index, const Region& kept) {
        if (kept.empty()) {
            m_patches.remove(index);
            return;
        }
        Convex core = hullOf(kept);
        if (core == m_patches[index].core)
            return;
        Convex polygon = wrap(core, m_allowance).value_or(m_patches[index].polygon);
        m_patches.replace(index, {std::move(core), std::move(polygon)});
    }

    /// Gives all of `hull` to the taker that it enlarges least, of those that can take it.
    bool giveWhole(const Convex& hull, std::span<const std::size_t> takers) {
        std::vector<Convex> cores;
        std::vector<std::pair<std::int64_t, std::size_t>> growths;
        cores.reserve(takers.size());
        growths.reserve(takers.size());
        for (std::size_t i = 0; i < takers.size(); ++i) {
            const Convex& core = m_patches[takers[i]].core;
            growths.emplace_back(cores.emplace_back(core, hull).doubledArea() - core.doubledArea(), i);
        }
        std::ranges::sort(growths);
        return std::ranges::any_of(
            growths, [&](const auto& growth) { return grow(takers[growth.second], std::move(cores[growth.second])); });
    }

    /// Gives the taker about as deep a slice off one side of `region` as it can take. False if it takes nothing.
    bool giveSlice(const Region& region, std::size_t taker) {
        const Point direction = anyDirection();
        const auto takesBeyond = [&](int level) {
            return grow(taker, {m_patches[taker].core, hullOf(beyond(region, direction, level))});
        };
        const auto [least, greatest] = levelsOf(region, direction);
        int taken = greatest - 1 - ((greatest - least) >> bisections);
        int refused = least - 1;
        if (!takesBeyond(taken))
            return false;
        if (taken == refused || takesBeyond(refused))
            return true;
        for (int i = 0; i < bisections && taken - refused > directionSteps; ++i) {
            const int middle = (taken + refused) / 2;
            (takesBeyond(middle) ? taken : refused) = middle;
        }
        return true;
    }

    /// Returns those of the patch's own pixels that no neighbour took.
    Region giveAway(std::size_t index) {
        Region rest = m_patches.ownPixels(index);
        std::vector<std::size_t> takers = m_patches.neighbours(index, dissolveReach * m_tolerance + 1);
        bool gave = true;
        for (int pass = 0; pass < dissolvePasses && gave; ++pass) {
            if (rest.empty() || giveWhole(hullOf(rest), takers))
                return {};
            gave = false;
            m_shuffler.shuffle(takers);
            for (const std::size_t taker : takers) {
                if (!rest.empty() && giveSlice(rest, taker)) {
                    rest = without(rest, m_patches.pixelsOf(taker));
                    gave = true;
                }
            }
        }
        return rest;
    }

    [[nodiscard]] std::int64_t wasteOf(const Patch& patch) const { return m_solid.wasteOf(patch.polygon); }

    /// Moves `corner` to a neighbour, and leaves the patch with `rest`, if the two then waste less.
    bool trade(std::size_t index, const Convex& corner, const Region& rest, std::span<const std::size_t> takers) {
        std::optional<Patch> smaller;
        std::int64_t gain = 0;
        for (const std::size_t taker : takers) {
            Convex core{m_patches[taker].core, corner};
            if (!m_allowance.mightAdmit(core))
                continue;
            if (!smaller) {
                smaller = patchAround(hullOf(rest));
                gain = smaller ? wasteOf(m_patches[index]) - wasteOf(*smaller) : 0;
            }
            if (gain <= 0)
                return false;
            auto larger = patchAround(std::move(core));
            if (larger && wasteOf(*larger) - wasteOf(m_patches[taker]) < gain) {
                m_patches.replace(taker, std::move(*larger));
                m_patches.replace(index, std::move(*smaller));
                return true;
            }
        }
        return false;
    }

    void tighten(std::size_t index) {
        const std::int64_t tries = std::min(mostTries, wasteOf(m_patches[index]) * sharesOfArea / m_solid.area());
        if (tries <= 0)
            return;
        Region own = m_patches.ownPixels(index);
        if (own.empty()) {
            m_patches.remove(index);
            return;
        }
        const std::vector<std::size_t> takers = m_patches.neighbours(index, 2 * m_tolerance);
        for (std::int64_t i = 0; i < tries && !takers.empty(); ++i) {
            const Point direction = anyDirection();
            const auto [least, greatest] = levelsOf(own, direction);
            const double draw = m_shuffler.below(1000) / 1200.0; // Squared, it favours shallow corners.
            const int level = greatest - 1 - static_cast<int>((greatest - least) * draw * draw);
            Region rest = beyond(own, Point{} - direction, -level - 1);
            if (!rest.empty() && trade(index, hullOf(beyond(own, direction, level)), rest, takers))
                own = std::move(rest);
        }
    }

    const Silhouette& m_solid;
    const Allowance& m_allowance;
    int m_tolerance;
    Patchwork& m_patches;
    Shuffler m_shuffler;
};

} // namespace

std::optional<std::vector<Convex>> cover(const Silhouette& solid, double tolerance, std::size_t mostPieces) {
    if (solid.runs().empty())
        return std::vector<Convex>{};
    // One piece is enough well below this cap, which keeps the lattice's numbers small.
    const int steps = static_cast<int>(std::min(tolerance * unit, 4.0 * boundsOf(solid.runs()).longerSide()));
    const Allowance allowance{solid, steps};
    std::vector<Patch> parts;
    if (!split(solid.runs(), allowance, splitSurplus * mostPieces + surplusGrace, parts))
        return {};

    Patchwork patches{solid, std::move(parts)};
    Search search{solid, allowance, steps, patches};
    search.mergeAll();
    if (patches.size() > std::min(mergedSurplus * mostPieces + surplusGrace, limits::fitPieces))
        return {};
    const int rounds = patches.size() > manyPatches ? 1 : dissolveRounds;
    for (int round = 0; round < rounds && patches.size() > 1; ++round)
        search.dissolveAll();
    for (int round = 0; round < tightenRounds && patches.size() > 1; ++round)
        search.tightenAll();
    if (patches.size() > mostPieces)
        return {};

    std::vector<Convex> polygons;
    for (const std::size_t index : patches.smallestFirst())
        polygons.push_back(patches[index].polygon);
    std::ranges::reverse(polygons);
    return polygons;
}

} // namespace carom::fitting
