#include "dynamics/pin_trees.hpp"

#include "dynamics/joint_link.hpp"
#include "dynamics/solver_bodies.hpp"
#include "model/tolerances.hpp"
#include "simd/joint_batch.hpp"

#include <bit>

namespace carom::detail {
namespace {

/// The least bones, each with all its lanes, that are worth a thread.
constexpr std::size_t bonesPerChunk = 24;

/// In the order of BoneBatch::segment.
constexpr std::array segmentsByImpulse{DriveSegment::AtMax, DriveSegment::Backward, DriveSegment::Middle,
                                       DriveSegment::Forward, DriveSegment::AtMin};

Twist laneOf(const RowTriple& rows, unsigned lane, float factor = 1) {
    // Adding zero turns a negative zero into a plain one.
    return {rows[0][lane] * factor + 0.F, rows[1][lane] * factor + 0.F, rows[2][lane] * factor + 0.F};
}

/// Copies one lane of a struct of rows to all the lanes after it.
template <typename Rows>
void repeatLane(Rows& rows, unsigned last) {
    auto words = std::bit_cast<std::array<BitRow, sizeof(Rows) / sizeof(BitRow)>>(rows);
    for (BitRow& row : words)
        std::fill(row.begin() + last + 1, row.end(), row[last]);
    rows = std::bit_cast<Rows>(words);
}

/// A joint as one of its bodies sees it, for one substep.
struct PinView {
    const Joint& joint;
    const Body& body;
    const Body& parent;
    float sign;
    float unitMass;
    float substep;

    void loadAnchors(BoneBatch& bone, unsigned lane) const {
        const Vec2 arm = armOf(body, sign > 0 ? joint.anchorB : joint.anchorA);
        const Vec2 parentArm = armOf(parent, sign > 0 ? joint.anchorA : joint.anchorB);
        setLane(bone.arm, lane, arm);
        setLane(bone.parentArm, lane, parentArm);
        const Vec2 gap = (body.center + arm) - (parent.center + parentArm);
        setLane(bone.gap, lane, gap);
        bone.startGap[lane] = length(gap);
        bone.angle[lane] = static_cast<float>(body.angle - parent.angle - sign * joint.reference);
        const float toImpulse = sign * substep / unitMass;
        setLane(bone.impulse, lane, Twist{joint.carried.forces[0] * toImpulse, joint.carried.forces[1] * toImpulse});
        if (joint.spring.hertz > 0) {
            const double inertia =
                hingeInertia(Vec2d::of(parentArm), massesOf(parent), Vec2d::of(arm), massesOf(body)) / unitMass;
            const SpringRates rates = SpringRates::of(joint.spring, inertia, substep);
            bone.springStiffness[lane] = static_cast<float>(rates.stiffness);
            bone.springPerRate[lane] = static_cast<float>(rates.perRate);
            bone.springPerAngle[lane] = static_cast<float>(rates.perPosition);
        }
    }

    void loadDrive(BoneBatch& bone, unsigned lane) const {
        const JointRange range = joint.type == JointType::Weld && !joint.sprung ? JointRange{0, 0} : joint.limits;
        bone.min[lane] = sign > 0 ? range.min : -range.max;
        bone.max[lane] = sign > 0 ? range.max : -range.min;
        bone.motorSpeed[lane] = sign * joint.motorSpeed;
        // More than this would change no result, and could overflow.
        bone.motorImpulse[lane] = std::min(joint.motorForce * substep / unitMass, 1e25F);
        const DriveSegment segment = validSegment(joint.carried.spin, range.min, range.max, joint.motorForce);
        const auto place =
            static_cast<float>(std::ranges::find(segmentsByImpulse, segment) - segmentsByImpulse.begin());
        bone.segment[lane] = range.min == range.max ? 2 : sign * (place - 2);
    }
};

} // namespace

PinTrees::PinTrees(const JointPlan& plan, const Runtime& runtime) : m_plan(plan), m_runtime(runtime) {}

PinTrees::~PinTrees() = default;

/// In a tree, each member but the last has one later neighbour in the matrix.
std::span<const std::uint32_t> PinTrees::parentsOf(std::uint32_t articulation) const {
    return sliceOf(m_plan.laters, m_plan.articulations[articulation].blocks);
}

void PinTrees::arrange(const State& state) {
    refill(m_pins, m_plan.bodies.size());
    refill(m_places, m_plan.articulations.size(), none);
    m_candidates.clear();
    for (std::uint32_t index = 0; index < m_plan.articulations.size(); ++index) {
        const JointPlan::Group& group = m_plan.articulations[index];
        const auto links = sliceOf(m_plan.links, group.links);
        const auto isPin = [&](const JointPlan::Link& link) {
            const JointType type = state.joints.all[link.joint].type;
            return !link.inLoop && (type == JointType::Hinge || type == JointType::Weld);
        };
        if (group.fixed > 0 || group.members.size() > mostBones || !std::ranges::all_of(links, isPin))
            continue;
        for (const JointPlan::Link& link : links)
            m_pins[group.members.begin + std::min(link.a, link.b)] = {link.joint, link.b < link.a ? 1.F : -1.F};
        m_candidates.push_back({0, index});
    }
    std::ranges::sort(m_candidates, [&](IdPair one, IdPair other) {
        const auto first = parentsOf(one.b);
        const auto second = parentsOf(other.b);
        return std::ranges::equal(first, second) ? one.b < other.b
                                                 : std::ranges::lexicographical_compare(first, second);
    });
    for (std::size_t i = 1; i < m_candidates.size(); ++i) {
        const bool isAlike = std::ranges::equal(parentsOf(m_candidates[i - 1].b), parentsOf(m_candidates[i].b));
        m_candidates[i].a = m_candidates[i - 1].a + (isAlike ? 0 : 1);
    }
}

bool PinTrees::isFit(const State& state, std::uint32_t articulation) const {
    float least = infinity;
    float most = 0;
    for (const std::uint32_t index : m_plan.bodiesOf(m_plan.articulations[articulation])) {
        const Body& body = state.bodies[index];
        if (body.isAsleep() || body.locked != Axes::None || body.inverseInertia == 0)
            return false;
        least = std::min(least, body.inverseMass);
        most = std::max(most, body.inverseMass);
    }
    return most <= tolerance::pinTreeMassRatio * least;
}

void PinTrees::choose(const State& state, float seconds, unsigned substeps) {
    m_seconds = seconds;
    m_substeps = substeps;
    m_batches.clear();
    m_lanes.clear();
    m_runtime.workers.forEach(m_candidates.size(), groupsWorthAThread, [&](std::uint32_t i) {
        m_places[m_candidates[i].b] = isFit(state, m_candidates[i].b) ? 0 : none;
    });
    std::size_t bones = 0;
    std::uint32_t lastShape = none;
    for (const auto [shape, index] : m_candidates) {
        if (m_places[index] == none)
            continue;
        if (std::exchange(lastShape, shape) != shape || m_batches.back().count == lanes) {
            m_batches.push_back({.parents = parentsOf(index)});
            m_lanes.resize(m_batches.size() * lanes);
            bones += parentsOf(index).size() + 1;
        }
        m_places[index] = (countOf(m_batches) - 1) * lanes + m_batches.back().count++;
        m_lanes[m_places[index]] = {index};
    }
    const std::size_t runs = substeps + 2;
    m_bones.resize(std::max(m_bones.size(), bones));
    m_history.resize(std::max(m_history.size(), bones * runs));
    std::size_t first = 0;
    for (PinTreeBatch& batch : m_batches) {
        batch.bones = std::span{m_bones}.subspan(first, batch.parents.size() + 1);
        batch.history = std::span{m_history}.subspan(first * runs, batch.bones.size() * runs);
        first += batch.bones.size();
    }
}

template <typename Visit>
void PinTrees::forEachBatch(const Visit& visit) {
    if (!m_batches.empty())
        m_runtime.workers.forEach(m_batches.size(), bonesPerChunk / m_batches[0].bones.size() + 1, visit);
}

PinTreePass PinTrees::passOver(Twist* velocities, Twist* displacements) const {
    const auto narrow = [](double value) { return static_cast<float>(value); };
    return {.velocities = velocities,
            .displacements = displacements,
            .substeps = m_substeps,
            .seconds = m_seconds / static_cast<float>(m_substeps),
            .tolerances = {narrow(tolerance::jointDrift), narrow(tolerance::jointTwist), narrow(tolerance::jointBend),
                           narrow(tolerance::jointTurn), narrow(tolerance::jointChord),
                           narrow(tolerance::jointClosingRate), tolerance::pushSpeed,
                           narrow(tolerance::jointClosingSpin), tolerance::pinTreeRounds}};
}

void PinTrees::loadTree(const State& state, const Paths& paths, std::span<const std::uint32_t> nodeOf,
                        std::uint32_t batch, unsigned lane) {
    const PinTreeBatch& trees = m_batches[batch];
    Lane& tree = m_lanes[batch * lanes + lane];
    const JointPlan::Group& group = m_plan.articulations[tree.articulation];
    const std::span<const std::uint32_t> bodies = m_plan.bodiesOf(group);
    const float unit = state.bodies[bodies.back()].inverseMass;
    tree.unitMass = 1 / unit;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const Body& body = state.bodies[bodies[i]];
        const Motion& motion = paths.motions[body.slot];
        BoneBatch& bone = trees.bones[i];
        const float mass = unit / body.inverseMass;
        bone.node[lane] = nodeOf[body.slot];
        bone.mass[lane] = mass;
        bone.inertia[lane] = unit / body.inverseInertia;
        bone.lever[lane] = body.tree->all.empty() ? -1 : body.lever;
        setLane(bone.velocity, lane, Twist{motion.velocity.x, motion.velocity.y, motion.spin});
        tree.mass += mass;
        tree.velocity += motion.velocity * mass;
        tree.acceleration += motion.acceleration * mass;
        if (i == trees.parents.size())
            break;
        const Pin pin = m_pins[group.members.begin + i];
        const PinView view{state.joints.all[pin.joint],
                           body,
                           state.bodies[bodies[trees.parents[i]]],
                           pin.sign,
                           tree.unitMass,
                           m_seconds / static_cast<float>(m_substeps)};
        view.loadAnchors(bone, lane);
        view.loadDrive(bone, lane);
    }
    tree.velocity /= tree.mass;
    tree.acceleration /= tree.mass;
}

void PinTrees::begin(const State& state, const Paths& paths, std::span<const std::uint32_t> nodeOf, Twist* velocities) {
    const PinTreePass pass = passOver(velocities, nullptr);
    forEachBatch([&](std::uint32_t index) {
        PinTreeBatch& batch = m_batches[index];
        std::ranges::fill(batch.bones, BoneBatch{});
        for (unsigned lane = 0; lane < batch.count; ++lane)
            loadTree(state, paths, nodeOf, index, lane);
        for (std::size_t i = 0; i < batch.bones.size(); ++i) {
            if (batch.count < lanes)
                repeatLane(batch.bones[i], batch.count - 1);
            batch.history[i].change = batch.bones[i].velocity;
        }
        m_runtime.kernels.solvePinTrees(batch, pass);
    });
}

void PinTrees::move(unsigned substep, Twist* velocities, Twist* displacements) {
    PinTreePass pass = passOver(velocities, displacements);
    pass.stage = PinTreePass::Stage::Move;
    pass.substep = substep;
    forEachBatch([&](std::uint32_t index) { m_runtime.kernels.solvePinTrees(m_batches[index], pass); });
}

/// See JointSolver::keepParabola().
void PinTrees::keepParabola(std::uint32_t batch, const Twist* velocities, Twist* moves) const {
    const std::span<const BoneBatch> bones = m_batches[batch].bones;
    for (unsigned lane = 0; lane < m_batches[batch].count; ++lane) {
        const Lane& tree = m_lanes[batch * lanes + lane];
        Vec2 momentum;
        for (const BoneBatch& bone : bones)
            momentum += velocities[bone.node[lane]].linear() * bone.mass[lane];
        const Vec2 lead = leadOfSubsteps(momentum / tree.mass - tree.velocity, tree.acceleration, m_seconds,
                                         m_seconds / static_cast<float>(m_substeps));
        for (const BoneBatch& bone : bones) {
            moves[bone.node[lane]].x -= lead.x;
            moves[bone.node[lane]].y -= lead.y;
        }
    }
}

void PinTrees::finish(Twist* velocities, Twist* displacements, Twist* moves) {
    PinTreePass pass = passOver(velocities, displacements);
    pass.stage = PinTreePass::Stage::Finish;
    pass.moves = moves;
    forEachBatch([&](std::uint32_t index) {
        keepParabola(index, velocities, moves);
        m_runtime.kernels.solvePinTrees(m_batches[index], pass);
    });
}

void PinTrees::storeTree(State& state, std::uint32_t batch, unsigned lane) const {
    const PinTreeBatch& trees = m_batches[batch];
    const Lane& tree = m_lanes[batch * lanes + lane];
    const JointPlan::Group& group = m_plan.articulations[tree.articulation];
    const float toForce = tree.unitMass / m_seconds;
    for (std::size_t i = 0; i < trees.parents.size(); ++i) {
        const BoneBatch& bone = trees.bones[i];
        const Pin pin = m_pins[group.members.begin + i];
        Joint& joint = state.joints.all[pin.joint];
        const Twist mean = laneOf(bone.total, lane, pin.sign * toForce);
        const Twist last = laneOf(bone.impulse, lane, pin.sign * toForce * static_cast<float>(m_substeps));
        const bool isRigid = bone.min[lane] == bone.max[lane];
        joint.force = mean.linear();
        joint.torque = joint.isPlainHinge() ? 0 : mean.angle;
        joint.carried = {{last.x, last.y, joint.isPlainHinge() ? 0 : last.angle}};
        if (!isRigid)
            joint.carried.spin = segmentsByImpulse[static_cast<std::size_t>(pin.sign * bone.segment[lane] + 2)];
        if (joint.motorized &&
            isDriving(joint, pin.sign * (bone.velocity[2][lane] - trees.bones[trees.parents[i]].velocity[2][lane])))
            state.bodies[joint.b].idleSeconds = 0;
    }
}

void PinTrees::store(State& state) {
    forEachBatch([&](std::uint32_t index) {
        for (unsigned lane = 0; lane < m_batches[index].count; ++lane) {
            if (has(m_lanes[index * lanes + lane].articulation))
                storeTree(state, index, lane);
        }
    });
}

bool PinTrees::isCurved(std::uint32_t articulation) const {
    return (m_batches[m_places[articulation] / lanes].curved >> m_places[articulation] % lanes & 1U) != 0;
}

Twist PinTrees::history(std::uint32_t articulation, std::size_t run, std::uint32_t member) const {
    const PinTreeBatch& batch = m_batches[m_places[articulation] / lanes];
    return laneOf(batch.history[run * batch.bones.size() + member].change, m_places[articulation] % lanes);
}

} // namespace carom::detail
