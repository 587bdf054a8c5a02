#include "world/solver.hpp"

#include "model/tolerances.hpp"
#include "world/motion.hpp"

namespace carom::detail {
namespace {

/// What some bodies' sweeps have among them.
namespace among {

constexpr unsigned flight = 1;
constexpr unsigned level = 2;

} // namespace among

/// Tells the finder the boxes that some bodies' solids will sweep, and what they look for. Returns the bits of
/// namespace among that any of them has.
unsigned describeSweeps(const Core& core, PairFinder& finder, Range slots) {
    const std::span bodies = core.state.bodies;
    const std::span active = core.state.active;
    const std::span motions = core.motions;
    const std::span boxes = finder.boxes;
    const std::span interests = finder.interests;
    const std::span flights = finder.flights;
    const float seconds = core.seconds;
    unsigned found = 0;
    for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) {
        const Body& body = bodies[active[slot]];
        const Extent& solid = body.tree->solid;
        if (solid.empty() || solid.masks == 0) {
            boxes[slot] = emptyRect;
            interests[slot] = {};
            flights[slot].angle = infinity;
            continue;
        }
        const Motion& motion = motions[slot];
        Interest& interest = interests[slot] = {body.traits, bitsOf(Role::Solid), solid.layers, solid.masks};
        if (!body.isDynamic()) [[unlikely]] {
            interest.seeks = body.isChanged() || motion.velocity != Vec2{} || motion.spin != 0 ? trait::dynamic : 0;
            if ((body.tree->grid ? body.type == BodyType::Static : !body.tree->blocks.empty()) && body.stride == 0) {
                interest.has |= trait::level;
                found |= among::level;
            }
        }
        if ((body.refusals & refusal::group) != 0)
            interest.group = core.state.details[active[slot]].group;
        const Vec2 center = body.center.rounded();
        if (!body.disc) {
            flights[slot] = {center.x, center.y, infinity};
        } else {
            const Vec2 halfMove = motion.velocity * (seconds / 2);
            const Vec2 middle = center + halfMove;
            const Vec2 size = absolute(middle) + absolute(halfMove);
            const float reach = (solid.radius + body.extraRadius) + (tolerance::flush + leastPadding) +
                                (size.x + size.y) * (2 * paddingPerPixel);
            flights[slot] = {center.x, center.y, isInFlight(body) ? reach : infinity};
            found |= isInFlight(body) ? among::flight : 0;
            if (isZero(motion.acceleration)) {
                const float room = reach + (tolerance::contactMargin - tolerance::flush);
                const Vec2 half = absolute(halfMove) + Vec2{room, room};
                boxes[slot] = {middle - half, middle + half};
                continue;
            }
            flights[slot].angle += 3 * manhattan(motion.acceleration) * seconds * seconds;
        }
        boxes[slot] = grown(sweptBounds(body, solid, body.lever, motion, seconds), tolerance::contactMargin);
    }
    return found;
}

/// Starts every motion. Returns false if no body can be pushed.
bool sweepSolids(Core& core, PairFinder& finder) {
    const State& state = core.state;
    orderActive(core);
    finder.boxes.resize(state.active.size());
    finder.interests.resize(state.active.size());
    finder.flights.resize(state.active.size());

    // A world of sensors and weapons alone has no use for the boxes.
    const auto isDynamic = [&](std::uint32_t body) { return state.bodies[body].isDynamic(); };
    const bool pushes = state.hasSleepers() || !state.joints.empty() ||
                        (state.dynamicBodies > 0 && std::ranges::any_of(state.active, isDynamic));
    std::atomic<unsigned> found = 0;
    core.workers.split(state.active.size(), bodiesWorthAThread, [&](Chunk chunk) {
        constexpr std::uint32_t run = 64; // Bodies that stay in the nearest cache between the two loops.
        const Range range = chunk.of(state.active.size());
        unsigned own = 0;
        for (std::uint32_t first = range.begin; first < range.end; first += run) {
            const Range slots{first, std::min(first + run, range.end)};
            startMotions(core, slots);
            own |= pushes ? describeSweeps(core, finder, slots) : 0;
        }
        found |= own;
    });
    finder.anyFlight = (found & among::flight) != 0;
    finder.anyLevel = (found & among::level) != 0;
    return pushes;
}

} // namespace

std::span<const IdPair> Solver::findPairs(Stopwatch& watch) {
    for (;;) {
        const bool needed = sweepSolids(m_core, m_finder);
        watch.lap(m_core.times.sweep);
        const std::span<const IdPair> pairs = needed ? m_finder.find(m_core.seconds) : std::span<const IdPair>{};
        const std::span<const std::uint32_t> sleepers = m_contacts.approachedSleepers(pairs);
        watch.lap(m_core.times.pairs);
        if (sleepers.empty())
            return pairs;
        for (const std::uint32_t body : sleepers)
            m_core.activate(body);
    }
}

void Solver::step(Stopwatch& watch) {
    const std::span<const IdPair> pairs = findPairs(watch);
    const unsigned substeps = substepsOf(m_core.seconds, m_core.settings);
    m_contacts.update(pairs, m_finder.restingSolids(), m_core.seconds / static_cast<float>(substeps));
    watch.lap(m_core.times.contacts);

    m_joints.start(m_core.state, m_core.seconds, substeps);
    m_graph.build(m_core.state, m_contacts.edges(), m_joints);
    if (m_core.settings.sleep) {
        m_sleeper.makeRoom(m_core.state);
        m_core.resting.reserve(std::bit_ceil(m_core.state.bodies.size()));
    }
    m_resting.solve(m_graph, substeps);
    watch.lap(m_core.times.solve);

    // Joints can send a body where the broad phase did not look.
    if (!pairs.empty() || m_joints.isAwake())
        m_impacts.solve({m_graph, pairs, m_contacts.nearMisses(), m_resting.moved()});
    m_joints.store(m_core.state);
    m_joints.reviewSupports(m_core.state, m_core);
    watch.lap(m_core.times.impacts);
}

} // namespace carom::detail
