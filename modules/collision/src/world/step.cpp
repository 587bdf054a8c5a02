/// World::step, and the stages of it that are too small for a file of their own.
#include "collide/one_way.hpp"
#include "report/impact_events.hpp"
#include "world/motion.hpp"
#include "world/playback.hpp"
#include "world/solver.hpp"
#include "world/world_data.hpp"

namespace carom {
namespace {

using namespace detail;

void advanceClips(Core& core) {
    State& state = core.state;
    for (std::size_t slot = 0; state.playing > 0 && slot < state.active.size(); ++slot) {
        const std::uint32_t index = state.active[slot];
        if (!state.bodies[index].playing)
            continue;
        Details& details = state.details[index];
        const Animation& animation = *details.form->animation();
        Playback playback = details.playback;
        for (int passed = 0; state.bodies[index].playing && isFrameOver(animation, playback); ++passed) {
            setPlaying(state, state.bodies[index], goToNextFrame(animation, playback));
            advanceFrame(core, index, playback.frame);
            playback.seconds = passed < tolerance::framesPerStep ? playback.seconds : 0;
        }
        playback.seconds += core.seconds;
        details.playback = playback;
    }
}

void wakeVacated(Core& core, std::vector<std::uint32_t>& scratch) {
    Traversal traversal{core.kernels.testGates};
    core.resting.commit();
    for (const Rect& region : core.state.wakeRegions) {
        scratch.clear();
        core.resting.search(region, trait::dynamic, ~0U, traversal,
                            [&](std::uint32_t body) { scratch.push_back(body); });
        for (const std::uint32_t body : scratch)
            core.activate(body);
    }
    core.state.wakeRegions.clear();
}

void finishAll(Core& core, Forces forces, std::span<Apart<std::vector<std::uint32_t>>> sleepCandidates) {
    const State& state = core.state;
    const std::size_t mostCandidates = core.settings.sleep
                                           ? state.active.size()
                                           : std::min(state.active.size(), state.bodyCount - state.dynamicBodies);
    const std::uint32_t chunks = core.workers.split(state.active.size(), bodiesWorthAThread, [&](Chunk chunk) {
        sleepCandidates[chunk.index].clear();
        reserveAmply(sleepCandidates[chunk.index], mostCandidates);
        finishMotions(core, chunk.of(state.active.size()), forces, sleepCandidates[chunk.index]);
    });
    for (const auto& more : sleepCandidates.subspan(1, chunks - 1))
        sleepCandidates[0].insert(sleepCandidates[0].end(), more.begin(), more.end());
}

void forgetPoses(State& state) {
    for (const EarlierPose& pose : state.earlierPoses)
        state.bodies[pose.body].posed = false;
    state.earlierPoses.clear();
    state.passedFrames.clear();
    state.departed.clear();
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
    Traversal traversal{core.kernels.testGates};
    bool stands = false;
    const auto visit = [&](std::uint32_t other) {
        const Body& floor = core.state.bodies[other];
        if (other == index || !floor.tree->oneWay)
            return;
        const PlacedTree below = floor.placed(other, body.center);
        const PlacedTree above = body.placed(index, body.center);
        forEachLeafPair(
            below, above, {solidPairs, tolerance::contactMargin}, traversal, [&](const LeafRef& a, const LeafRef& b) {
                const Proximity near = proximity(below.shapeOf(a), above.shapeOf(b));
                stands = stands || (near.distance <= tolerance::contactMargin &&
                                    oneWayBlocks(turn(floor.rotation, a->oneWay), near.normal, -near.distance, false));
            });
    };
    core.queryView().forEachBody(grown(body.bounds(), tolerance::contactMargin), Role::Solid, Layers::all(), visit);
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

World::Data::Data(const WorldSettings& given)
    : Core(given), solver(std::make_unique<Solver>(*this, finder)), sleepCandidates(workers.mostChunks()) {}

World::Data::~Data() = default;

void World::Data::clearResults() {
    reporter.clear();
    impacts.clear();
    jointUpkeep.clearBreaks();
    corners.clear();
    pushes.clear();
    counters = {};
    times = {};
    for (auto& gates : opened)
        gates.clear();
}

void World::Data::reportStep() {
    veto.sortRefusals();
    std::span<const IdPair> pairs;
    if (state.seekers > 0 || !state.passedFrames.empty()) {
        const std::uint32_t sought = reporter.describePaths(state, *this, *this, link.skin(), finder);
        pairs = finder.findSparse(trait::wants, sought);
    }
    reporter.report(state, *this, *this, link.skin(), pairs);
    touchIndex.invalidate();
    forgetPoses(state);
    if (state.impactsWanted) {
        impacts.reserve(pushes.capacity());
        collectImpactEvents(state, *this, impacts);
    }
}

void World::step(float seconds) {
    checkRange("the step's length", seconds, 0, limits::stepSeconds);
    Data& world = *m_data;
    checkChangeable(world.state);
    world.clearResults();
    if (seconds == 0)
        return;
    const Workers::Step timed{world.workers};
    world.seconds = std::max(seconds, tolerance::shortestStep);
    world.queryIndex.invalidate();
    const bool ours = world.link.backend() == nullptr;
    Stopwatch watch;

    advanceClips(world);
    world.rigs.startMotions(world.seconds);
    world.jointUpkeep.beforeStep(world);
    noteChangedFields(world.state, world.seconds);
    wakeVacated(world, world.sleepCandidates[0]);
    world.fields.apply(world.state, world.resting, world, world.seconds);
    if (const CharactersInSolver characters{world}; ours) {
        world.solver->step(watch);
    } else {
        world.link.step(world);
        watch.lap(world.times.solve);
    }
    finishAll(world, ours ? Forces::Ours : Forces::Backend, world.sleepCandidates);
    world.state.clock += world.seconds;
    world.counters.awakeBodies = world.state.active.size();
    watch.lap(world.times.sweep);

    world.reportStep();
    watch.lap(world.times.report);

    if (ours && !world.sleepCandidates[0].empty())
        world.solver->putToSleep(world.sleepCandidates[0]);
    world.rigs.finishStep();
    ++world.state.steps;
    world.state.lastStep = world.seconds;
    putToRest(world, world.sleepCandidates[0]);
    world.jointUpkeep.breakOverloaded(world);
    world.queryIndex.invalidate();
    endDrops(world);
    ageCharacters(world.state, world.seconds);
    watch.lap(world.times.sweep);
    world.veto.finishStep();
}

} // namespace carom
