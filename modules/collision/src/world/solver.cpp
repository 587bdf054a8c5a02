#include "world/solver.hpp"

#include "model/tolerances.hpp"
#include "world/motion.hpp"

namespace carom::detail {
namespace {

/// Tells the finder the box that a body's solids will sweep, and what they look for.
void describeSweep(const Core& core, PairFinder& finder, std::uint32_t slot) {
    const Body& body = core.state.bodies[core.state.active[slot]];
    const Extent& solid = body.tree->solid;
    if (solid.empty()) {
        finder.boxes[slot] = emptyRect;
        finder.interests[slot] = {};
        finder.flights[slot].disc.angle = infinity;
        return;
    }
    const Motion& motion = core.motions[slot];
    const bool disturbs = body.isDynamic() || body.isChanged() || motion.velocity != Vec2{} || motion.spin != 0;
    const std::uint32_t seeks = body.isDynamic() ? bitsOf(Role::Solid) : disturbs ? trait::dynamic : 0;
    finder.interests[slot] = {body.traits, static_cast<std::uint16_t>(seeks), solid.layers, solid.masks};
    const Vec2 center = body.center.rounded();
    const Vec2 move = motion.velocity * core.seconds;
    const float fall = manhattan(motion.acceleration) * core.seconds * core.seconds;
    // Each of a pair brings half of the margin within which two bodies that bounce get a contact.
    const float margin = tolerance::contactMargin / 2 + 3 * fall + padding(manhattan(center) + manhattan(move));
    finder.flights[slot].disc = {center.x, center.y, isInFlight(body) ? reachOf(body) + margin : infinity};
    finder.flights[slot].move = {move.x, move.y};
    // Boxes of resting bodies have no margin, so this one has all of it.
    if (body.disc && fall == 0)
        finder.boxes[slot] = grown({lower(center, center + move), upper(center, center + move)},
                                   reachOf(body) + margin + tolerance::contactMargin / 2);
    else
        finder.boxes[slot] =
            grown(sweptBounds(body, solid, body.lever, motion, core.seconds), tolerance::contactMargin);
}

void markJammed(State& state, std::span<const std::uint32_t> bodies, bool jammed) {
    for (const std::uint32_t body : bodies)
        state.bodies[body].jammed = jammed;
}

/// Starts every motion. Returns false if no body can be pushed.
bool sweepSolids(Core& core, PairFinder& finder) {
    const State& state = core.state;
    orderActive(core);
    finder.boxes.resize(state.active.size());
    finder.interests.resize(state.active.size());
    finder.flights.resize(state.active.size());

    core.workers.share(state.active.size(), 1024, [&](Share share) {
        constexpr std::uint32_t chunk = 64; // Bodies that stay in the nearest cache between the two loops.
        const Range range = share.of(state.active.size());
        for (std::uint32_t first = range.begin; first < range.end; first += chunk) {
            const Range slots{first, std::min(first + chunk, range.end)};
            startMotions(core, slots);
            for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot)
                describeSweep(core, finder, slot);
        }
    });
    return state.hasSleepers() ||
           std::ranges::any_of(finder.interests, [](const Interest& one) { return (one.has & trait::dynamic) != 0; });
}

} // namespace

void Solver::step(Core& core, PairFinder& finder, Stopwatch& watch) {
    std::span<const IdPair> pairs;
    do {
        const bool needed = sweepSolids(core, finder);
        watch.lap(core.times.sweep);
        pairs = needed ? finder.find(core) : std::span<const IdPair>{};
        watch.lap(core.times.pairs);
    } while (ContactFinder::wakeApproached(core, pairs));

    m_contacts.update(core, pairs);
    watch.lap(core.times.contacts);
    m_graph.build(core);
    makeRoomForSleep(core);
    m_resting.solve(core, m_graph);
    watch.lap(core.times.solve);
    m_wereJammed.assign(core.state.jammed.begin(), core.state.jammed.end());
    core.state.jammed.clear();
    if (!pairs.empty())
        m_impacts.solve(core, {finder, m_graph, pairs, m_contacts.clearances(), m_resting.pushed()});
    markJammed(core.state, m_wereJammed, false);
    markJammed(core.state, core.state.jammed, true);
    core.counters.heldBodies = core.state.jammed.size();
    watch.lap(core.times.impacts);
}

/// So that the step in which a pile first comes to rest, or first wakes, allocates nothing.
void Solver::makeRoomForSleep(Core& core) {
    State& state = core.state;
    if (!core.settings.sleep)
        return;
    m_verdicts.reserve(std::bit_ceil(state.active.size()));
    core.resting.reserve(std::bit_ceil(state.bodies.size()));
    state.islands.makeRoom(state.active.size(), state.contacts);
    state.woken.pairs.reserve(state.contacts.pairs.capacity());
    state.woken.contacts.reserve(state.contacts.contacts.capacity());
}

void Solver::putToSleep(Core& core, std::span<const std::uint32_t> tired) {
    State& state = core.state;
    const auto nodes = m_graph.nodes();
    refill(m_verdicts, nodes.size());
    for (const std::uint32_t index : tired) {
        if (const std::uint32_t node = m_graph.nodeOf(state.bodies[index].slot); node != none)
            ++m_verdicts[nodes[node].island].tired;
    }
    for (std::size_t i = 0; i < state.contacts.pairs.size(); ++i) {
        const ContactGraph::Edge& edge = m_graph.edges()[i];
        const Body& other = state.bodies[state.contacts.pairs[i].bodies.b];
        if (edge.a != none && edge.b == none && (other.velocity != Vec2{} || other.spin != 0))
            m_verdicts[nodes[edge.a].island].tired = 0;
    }
    bool slept = false;
    for (const std::uint32_t index : tired) {
        Body& body = state.bodies[index];
        const std::uint32_t node = m_graph.nodeOf(body.slot);
        Verdict alone;
        Verdict& verdict = node != none ? m_verdicts[nodes[node].island] : alone;
        if (!body.isDynamic() || (node != none && verdict.tired < nodes[nodes[node].island].size))
            continue;
        if (verdict.island == none)
            verdict.island = state.islands.open();
        state.islands.add(verdict.island, index);
        body.island = verdict.island;
        body.velocity = {};
        body.spin = 0;
        slept = true;
    }
    if (!slept)
        return;
    for (const BodyPair& pair : state.contacts.pairs) {
        if (const Body& body = state.bodies[pair.bodies.a]; body.isAsleep() && pair.contacts.size() > 0)
            state.islands.add(body.island, pair, state.contacts.of(pair));
    }
    std::erase_if(state.contacts.pairs, [&](const BodyPair& pair) { return state.bodies[pair.bodies.a].isAsleep(); });
}

} // namespace carom::detail
