#include "impacts/impact_solver.hpp"

#include "simd/picking.hpp"

#include <bit>
#include <iterator>

namespace carom::detail {
namespace {

// These change only cost.
constexpr std::size_t forecastsPerRegion = 384;     // Up to twice as many keep a region in the cache.
constexpr std::size_t leastForecastsPerRegion = 96; // Threads are worth regions so small.
constexpr std::size_t tracksWorthAThread = 4096;
constexpr std::size_t regionsPerThread = 4;
constexpr std::size_t leastBodiesPerForecast = 5; // With fewer, most clusters reach from region to region.
constexpr unsigned mostRounds = 12;
constexpr unsigned pauseAfterFailure = 32; // Steps.

/// The places for the members of a trial. Each forecast brings two bodies, and some bring more later.
Range roomFor(Range forecasts, std::uint32_t trial) {
    constexpr std::uint32_t spare = 64;
    return {forecasts.begin * 9 / 4 + trial * spare, forecasts.end * 9 / 4 + (trial + 1) * spare};
}

} // namespace

ImpactSolver::ImpactSolver(const State& state, Paths& paths, Runtime& runtime, PairFinder& finder, JointSolver& joints,
                           std::function<void(std::uint32_t)> wake)
    : m_stage{state, paths, runtime, joints, std::move(wake), {state, paths, joints}, {state, paths, runtime, finder}},
      m_suspects(runtime.workers.mostChunks()) {
    m_resolvers.reserve(m_suspects.size());
    m_trials.reserve(m_suspects.size());
    while (m_resolvers.size() < m_suspects.size()) {
        m_resolvers.push_back({ImpactResolver{m_stage}});
        m_trials.push_back({Clusters::Trial{m_clusters}});
    }
}

void ImpactSolver::solve(const Input& input) {
    m_stage.boxes.start();
    resizeAmply(m_stage.tracks, m_stage.state.active.size());
    m_stage.runtime.workers.split(m_stage.tracks.size(), tracksWorthAThread, [&](Chunk chunk) {
        std::ranges::fill(std::as_writable_bytes(sliceOf(m_stage.tracks, chunk.of(m_stage.tracks.size()))),
                          std::byte{});
    });
    for (std::uint32_t thread = 0; thread < m_resolvers.size(); ++thread)
        m_resolvers[thread].start({thread, countOf(m_resolvers)});
    // The first thread adds to the step's own lists.
    Paths& paths = m_stage.paths;
    ImpactResults& all = m_resolvers[0].results;
    const std::size_t earlierPushes = paths.pushes.size();
    all.pushes.swap(paths.pushes);
    all.corners.swap(paths.corners);

    reviewMoved(input.graph, input.moved);
    forecastFirst(input);
    m_pause -= m_pause > 0 ? 1 : 0;
    const std::uint32_t regions = countRegions();
    // A step that leaves the threads idle has no use for regions, but the next may, and must then allocate nothing.
    if (regions >= 2)
        prepareRegions(regions);
    if (regions < 2 || !m_stage.runtime.workers.areInUse() || !resolveByRegions(regions))
        m_resolvers[0].resolveAll(m_first, nullptr);

    Counters& counters = m_stage.runtime.counters;
    for (const ImpactResolver& resolver : std::span{m_resolvers}.subspan(1)) {
        all.pushes.insert(all.pushes.end(), resolver.results.pushes.begin(), resolver.results.pushes.end());
        all.corners.insert(all.corners.end(), resolver.results.corners.begin(), resolver.results.corners.end());
    }
    for (const ImpactResolver& resolver : m_resolvers) {
        counters.heldBodies += resolver.results.heldBodies;
        m_stage.runtime.count(resolver.traversal);
    }
    counters.impacts += all.pushes.size() - earlierPushes;
    paths.pushes.swap(all.pushes);
    paths.corners.swap(all.corners);
}

/// The resting solver may have sent a body where the broad phase did not look, or spun it so wildly that its lasting
/// contacts do not hold. A wild body starts at version 1, as if it had had an impact.
void ImpactSolver::reviewMoved(const ContactGraph& graph, std::span<const std::uint8_t> moved) {
    const State& state = m_stage.state;
    const Paths& paths = m_stage.paths;
    const auto bodyAt = [&](std::uint32_t slot) -> const Body& { return state.bodies[state.active[slot]]; };
    const auto isWild = [&](std::uint32_t slot) {
        return std::abs(paths.motions[slot].spin) * paths.seconds > tolerance::wildTurn && bodyAt(slot).lever > 0 &&
               bodyAt(slot).support != Support::Piled;
    };
    PathBoxes& boxes = m_stage.boxes;
    const std::uint32_t chunks = m_stage.runtime.workers.split(moved.size(), 2048, [&](Chunk chunk) {
        std::vector<Suspect>& suspects = m_suspects[chunk.index];
        suspects.clear();
        const Range range = chunk.of(moved.size());
        const std::span nodes = graph.nodes().subspan(range.begin, range.size());
        // Notes whether a body has reacted, and tells whether it is suspect.
        const auto review = [&](std::uint32_t i) {
            const std::uint32_t slot = nodes[i].slot;
            const Body& body = bodyAt(slot);
            const Motion& motion = paths.motions[slot];
            m_stage.tracks[slot].reacted = moved[range.begin + i] != 0;
            // Every box has the contact margin all round the body's start.
            const float way = (manhattan(motion.velocity) + std::abs(motion.spin) * body.lever) * paths.seconds;
            return moved[range.begin + i] &
                   (bitIf(way > tolerance::contactMargin) | bitIf(isWild(slot)) | bitIf(isInFlight(body)));
        };
        forEachPicked(nodes.size(), review, [&](std::uint32_t i) {
            if (const Extent& solid = bodyAt(nodes[i].slot).tree->solid; !solid.empty() && solid.masks != 0)
                suspects.push_back({nodes[i].slot});
        });
        for (Suspect& suspect : suspects) {
            const Body& body = bodyAt(suspect.slot);
            m_stage.tracks[suspect.slot].version = isWild(suspect.slot) ? 1 : 0;
            const float allowed = body.support == Support::Piled ? tolerance::coreRoom * widthOf(body) : 0;
            const float strayed = boxes.follow(body);
            suspect.leftBox = strayed > 0;
            suspect.isStray = strayed > allowed || isInFlight(body) || isWild(suspect.slot);
        }
    });
    m_strays.clear();
    for (const auto& suspects : std::span{m_suspects}.first(chunks)) {
        for (const auto [slot, leftBox, isStray] : suspects) {
            boxes.widenSlack(slot);
            if (boxes.hasStrayedFar(slot) && leftBox)
                boxes.file(slot, boxes[slot]);
            if (isStray)
                m_strays.push_back(state.active[slot]);
        }
    }
    std::ranges::sort(m_strays);
}

void ImpactSolver::forecastFirst(const Input& input) {
    m_stage.runtime.workers.forEach(input.nearMisses.size(), 1, [&](std::uint32_t chunk) {
        m_resolvers[chunk].forecastMisses(input.nearMisses[chunk], input.pairs);
    });
    m_resolvers[0].forecastStrays(m_strays);
    m_first.clear();
    for (const ImpactResolver& resolver : m_resolvers) {
        for (const FirstForecast& forecast : resolver.firstForecasts)
            m_first.push_back(&forecast);
    }
}

std::uint32_t ImpactSolver::countRegions() const {
    const std::size_t bodies = m_stage.tracks.size();
    const std::size_t threads = m_resolvers.size();
    // Neither an impact on joints nor a call of the game's predicate can be undone.
    if (threads == 1 || m_pause > 0 || m_stage.joints.isAwake() || m_stage.runtime.veto.predicate ||
        m_stage.runtime.tracing || m_first.size() * leastBodiesPerForecast > bodies)
        return 0;
    const std::size_t forThreads = std::min(regionsPerThread * threads, m_first.size() / leastForecastsPerRegion);
    return static_cast<std::uint32_t>(std::bit_floor(std::max(m_first.size() / forecastsPerRegion, forThreads)));
}

void ImpactSolver::prepareRegions(std::uint32_t regions) {
    const std::uint32_t forecasts = countOf(m_first);
    m_regions.reserve(forecasts, regions);
    m_clusters.start(roomFor({forecasts, forecasts + forecasts / 16}, regions).end);
    reserveAmply(m_again, forecasts);
    // Any thread may take every region, and the first may have to take all forecasts in one queue.
    for (std::size_t thread = 0; thread < m_trials.size(); ++thread) {
        m_trials[thread].start(forecasts + forecasts / 8);
        m_resolvers[thread].reserve(forecasts + forecasts / 8, thread == 0 ? forecasts : 2 * forecasts / regions);
    }
}

bool ImpactSolver::resolveByRegions(std::uint32_t regions) {
    m_regions.divide(m_first, regions, m_stage.runtime.workers);
    m_stage.boxes.share();
    m_stage.runtime.workers.deal(
        regions, 1, [&](Chunk piece, std::uint32_t thread) { resolveRegion(m_regions.order()[piece.index], thread); });
    if (!resolveDoubts()) {
        m_clusters.undoAll();
        m_pause = pauseAfterFailure;
    }
    for (std::size_t thread = 0; thread < m_trials.size(); ++thread)
        m_trials[thread].keepValid(m_resolvers[thread].results);
    return m_pause == 0;
}

void ImpactSolver::resolveRegion(std::uint32_t index, std::uint32_t thread) {
    const Regions::Region& region = m_regions.all()[index];
    Clusters::Trial& trial = m_trials[thread];
    trial.begin(roomFor(region.places, index), region.area);
    m_resolvers[thread].resolveAll(m_regions.forecastsOf(region), &trial);
}

/// Plays rounds until no cluster is in doubt. Returns false if that fails, or takes more than one queue would.
bool ImpactSolver::resolveDoubts() {
    const std::uint32_t forecasts = countOf(m_first);
    const std::span crossing = m_regions.crossing();
    m_trials[0].begin(roomFor({forecasts - countOf(crossing), forecasts + forecasts / 16}, countOf(m_regions.all())),
                      std::nullopt);
    const auto isUndone = [&](const FirstForecast* forecast) {
        return m_clusters.isUndone(forecast->slots.a) || m_clusters.isUndone(forecast->slots.b);
    };
    for (std::size_t redone = 0; !m_clusters.hasFailed();) {
        m_again.clear();
        if (m_clusters.nextRound(m_trials) > 0)
            std::ranges::copy_if(m_first, std::back_inserter(m_again), isUndone);
        if (m_clusters.round() == 1)
            std::ranges::remove_copy_if(crossing, std::back_inserter(m_again), isUndone);
        if (m_again.empty())
            return true;
        redone += m_again.size();
        if (redone > forecasts / 2 || m_clusters.round() > mostRounds)
            break;
        m_resolvers[0].resolveAll(m_again, &m_trials[0]);
    }
    return false;
}

} // namespace carom::detail
