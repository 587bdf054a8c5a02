/// World::step, and the stages of it that are too small for a file of their own.
#include "collide/rules.hpp"
#include "world/motion.hpp"
#include "world/playback.hpp"
#include "world/world_data.hpp"

namespace carom {
namespace {

using namespace detail;

/// Seconds. Shorter steps are rounded up to this, so that a move divided by the step stays finite.
constexpr float shortestStep = 1e-7F;

void advanceClips(Core& core) {
    State& state = core.state;
    for (std::size_t slot = 0; state.playing > 0 && slot < state.active.size(); ++slot) {
        const std::uint32_t index = state.active[slot];
        if (!state.bodies[index].playing)
            continue;
        Details& details = state.details[index];
        setPlaying(state, state.bodies[index], catchUp(*details.form->animation(), details.playback));
        details.playback.seconds += core.seconds;
        showFrame(core, index, details.playback.frame);
    }
}

void wakeVacated(Core& core, std::vector<std::uint32_t>& scratch) {
    Descent descent{core.kernels.testGates};
    core.resting.commit();
    for (const Rect& region : core.state.wakeRegions) {
        scratch.clear();
        core.resting.search(region, trait::dynamic, ~0U, descent, [&](std::uint32_t body) { scratch.push_back(body); });
        for (const std::uint32_t body : scratch)
            core.activate(body);
    }
    core.state.wakeRegions.clear();
}

void finishAll(Core& core, Forces forces, std::span<Apart<std::vector<std::uint32_t>>> sleepCandidates) {
    const State& state = core.state;
    const std::uint32_t shares = core.workers.share(state.active.size(), 1024, [&](Share share) {
        sleepCandidates[share.index].clear();
        sleepCandidates[share.index].reserve(std::bit_ceil(state.active.size()));
        finishMotions(core, share.of(state.active.size()), forces, sleepCandidates[share.index]);
    });
    for (const auto& more : sleepCandidates.subspan(1, shares - 1))
        sleepCandidates[0].insert(sleepCandidates[0].end(), more.begin(), more.end());
}

void forgetPoses(State& state) {
    for (const EarlierPose& pose : state.earlierPoses)
        state.bodies[pose.body].posed = false;
    state.earlierPoses.clear();
}

void putToRest(Core& core, std::span<const std::uint32_t> sleepCandidates) {
    for (const std::uint32_t index : sleepCandidates) {
        const Body& body = core.state.bodies[index];
        if (body.isDynamic() && !body.isAsleep())
            continue;
        core.deactivate(index);
        core.file(index);
    }
}

bool standsOnOneWay(const Core& core, std::uint32_t index) {
    const Body& body = core.state.bodies[index];
    Descent descent{core.kernels.testGates};
    bool stands = false;
    const auto visit = [&](std::uint32_t other) {
        const Body& floor = core.state.bodies[other];
        if (other == index || !floor.tree->oneWay)
            return;
        const PlacedTree below = floor.placed(other, body.center);
        const PlacedTree above = body.placed(index, body.center);
        forEachLeafPair(
            below, above, {solidPairs, tolerance::contactMargin}, descent, [&](const LeafRef& a, const LeafRef& b) {
                const Proximity near = proximity(below.shapeOf(a), above.shapeOf(b));
                stands = stands || (near.distance <= tolerance::contactMargin &&
                                    oneWayBlocks(turn(floor.rotation, a->oneWay), near.normal, -near.distance, false));
            });
    };
    const Rect box = grown(body.bounds(), tolerance::contactMargin);
    core.queryIndex.ready(core).search(box, bitsOf(Role::Solid), ~0U, descent, visit);
    core.resting.search(box, bitsOf(Role::Solid), ~0U, descent, visit);
    return stands;
}

void endDrops(Core& core) {
    std::erase_if(core.state.droppers, [&](BodyId id) {
        if (!core.state.contains(id))
            return true;
        core.state.bodies[id.index].dropping = standsOnOneWay(core, id.index);
        return !core.state.bodies[id.index].dropping;
    });
}

} // namespace

void World::Data::clearResults() {
    reporter.clear();
    jointUpkeep.clearBreaks();
    corners.clear();
    pushes.clear();
    counters = {};
    times = {};
    for (auto& gates : opened)
        gates.clear();
}

void World::step(float seconds) {
    checkRange("the step's length", seconds, 0, limits::stepSeconds);
    Data& world = *m_data;
    world.clearResults();
    if (seconds == 0)
        return;
    world.seconds = std::max(seconds, shortestStep);
    world.queryIndex.invalidate();
    const bool ours = world.link.backend() == nullptr;
    Stopwatch watch;

    advanceClips(world);
    world.jointUpkeep.beforeStep(world);
    wakeVacated(world, world.sleepCandidates[0]);
    if (ours) {
        world.solver.step(world, world.finder, watch);
    } else {
        world.link.step(world);
        watch.lap(world.times.solve);
    }
    finishAll(world, ours ? Forces::Ours : Forces::Backend, world.sleepCandidates);
    world.state.clock += world.seconds;
    world.counters.awakeBodies = world.state.active.size();
    watch.lap(world.times.sweep);

    world.veto.sortRefusals();
    world.reporter.report(world, world.finder, world.link.skin());
    forgetPoses(world.state);
    watch.lap(world.times.report);

    if (ours && !world.sleepCandidates[0].empty())
        world.solver.putToSleep(world, world.sleepCandidates[0]);
    putToRest(world, world.sleepCandidates[0]);
    world.jointUpkeep.breakOverloaded(world);
    world.queryIndex.invalidate();
    endDrops(world);
    watch.lap(world.times.sweep);
    world.veto.finishStep();
}

} // namespace carom
