// The replay of a joint. Each of its bodies is replaced by a disc that is wide beside its arm, so that an iterative
// solver converges. The disc keeps the body's angle, origin and anchor, so that a mistake in any of them still shows.
#include "replay.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace carom::validation {
namespace {

constexpr float span = 200;           // px: the longest arm, and how far a trial moves a body.
constexpr float standInRadius = 300;  // px.
constexpr float furthestLimit = 5000; // px or degrees: beyond it, floats are too coarse.
constexpr std::array standInMasses{3.0F, 2.0F};
constexpr Vec2 anchorPlace{70, -40}; // Not zero, which is where a forgotten anchor would be.

/// A steady push moves a free body by `span`, or turns it by a radian, within the replay.
constexpr float pushRate = 2 / (replaySeconds * replaySeconds);

bool isPinned(JointType type) {
    return type == JointType::Hinge || type == JointType::Weld;
}

/// One aspect of a joint, tried alone.
struct JointTrial {
    std::string_view aspect;
    JointDef def;     ///< Without its anchors and axis.
    float length = 0; ///< px between the anchors at the start.
    bool turns = true;
    Vec2 push{};     ///< On the second body against the first, in units of the steady push: along the axis and across.
    float twist = 0; ///< Likewise.
    bool comparesLoad = false;
};

/// What a backend made of a trial.
struct JointResult {
    JointState state;
    JointState early; ///< While the bodies are still slow, so that the load is that of the push.
    Vec2 move;        ///< Of the body that was pushed.
    bool capped = false;

    [[nodiscard]] float sideways() const { return cross(state.axis, state.anchorB - state.anchorA); }
};

class JointReplay {
public:
    JointReplay(const Moment& start, const JointMoment& joint)
        : m_joint(joint), m_originals{joint.state.a ? &start[joint.state.a] : nullptr, &start[joint.state.b]},
          m_pushed(isDynamic(1) ? 1 : 0) {}

    [[nodiscard]] std::vector<JointTrial> trials() const {
        std::vector<JointTrial> trials;
        if (!isDynamic(m_pushed))
            return trials;
        if (m_joint.def.type == JointType::Drag)
            return dragTrials();
        for (const float side : {-1.0F, 1.0F}) {
            JointTrial& trial = trials.emplace_back(bare("its anchors"));
            trial.push = {0.3F * side, 0.4F};
            trial.twist = side;
            trial.comparesLoad = true;
        }
        addLimits(trials);
        addMotor(trials);
        addSpring(trials);
        return trials;
    }

    [[nodiscard]] JointResult runOn(World& world, const JointTrial& trial, const BackendLimits& limits) const {
        const Vec2 axis = m_joint.state.axis;
        JointDef def = trial.def;
        def.anchor = anchorPlace;
        def.anchorB = anchorPlace + axis * trial.length;
        if (def.type == JointType::Slider || def.type == JointType::Wheel)
            def.axis = axis;
        const std::array bodies{m_originals[0] ? world.create(standIn(0, def.anchor, trial)) : BodyId{},
                                world.create(standIn(1, *def.anchorB, trial))};
        if (def.type == JointType::Drag)
            def.target = std::exchange(def.anchor, *def.anchorB);
        if (def.type == JointType::Drag || trial.length == 0)
            def.anchorB.reset();
        const JointId joint = world.join(bodies[0], bodies[1], def);
        JointResult result = drive(world, joint, bodies[m_pushed], trial, limits);
        result.state = world.jointState(joint);
        for (const BodyId body : bodies)
            if (body)
                world.destroy(body);
        return result;
    }

    /// The steady push, which is what a load is measured against.
    [[nodiscard]] float force() const { return standInMasses[m_pushed] * span * pushRate; }
    [[nodiscard]] float torque() const {
        return standInMasses[m_pushed] * standInRadius * standInRadius / 2 * pushRate;
    }

private:
    [[nodiscard]] bool isDynamic(std::size_t side) const { return m_originals[side] && m_originals[side]->isDynamic(); }

    [[nodiscard]] BodyDef standIn(std::size_t side, Vec2 anchor, const JointTrial& trial) const {
        const BodyState& original = *m_originals[side];
        const BodyDef& def = original.def;
        const Vec2 held = side == 0 ? m_joint.state.anchorA : m_joint.state.anchorB;
        const Vec2 arm = original.mass.center - held;
        const Vec2 center = held - def.position + arm * (span / std::max(length(arm), span));
        return {.name = def.name,
                .type = def.enabled ? def.type : BodyType::Static,
                .hitbox = circle(rotated(center, -def.angle), standInRadius).mask({}),
                .position = anchor + (def.position - held),
                .angle = def.angle,
                .mass = standInMasses[side],
                .fixedRotation = !trial.turns};
    }

    [[nodiscard]] JointResult drive(World& world, JointId joint, BodyId body, const JointTrial& trial,
                                    const BackendLimits& limits) const {
        constexpr float seconds = replaySeconds / replaySteps;
        const float sign = m_pushed == 1 ? 1 : -1;
        const Vec2 axis = m_joint.state.axis;
        const Vec2 start = world.mass(body).center;
        JointResult result;
        for (int step = 0; step < replaySteps; ++step) {
            world.applyForce(body, (axis * trial.push.x + perpendicular(axis) * trial.push.y) * (sign * force()));
            world.applyTorque(body, sign * trial.twist * torque());
            world.step(seconds);
            if (step == replaySteps / 4)
                result.early = world.jointState(joint);
            result.capped = result.capped || isCapped(limits, length(world.velocity(body)), world.spin(body), seconds);
        }
        result.move = world.mass(body).center - start;
        return result;
    }

    /// The joint with no options, closed.
    [[nodiscard]] JointTrial bare(std::string_view aspect) const {
        const JointType type = m_joint.def.type;
        JointTrial trial{aspect, {.type = type, .name = m_joint.def.name}};
        if (type == JointType::Distance)
            trial.length = std::clamp(m_joint.state.length, 2 * span, 5 * span);
        else if (!isPinned(type) && type != JointType::Drag)
            trial.length = std::clamp(m_joint.state.length, -span, span);
        return trial;
    }

    /// Each starts a little short of a limit, and is pushed well past it.
    void addLimits(std::vector<JointTrial>& trials) const {
        constexpr float shortBy = 5; // px or degrees.
        for (const float side : {-1.0F, 1.0F}) {
            JointTrial trial = bare(side < 0 ? "its lower limit" : "its upper limit");
            if (const auto& angles = m_joint.def.angleLimits) {
                const Angle limit = side < 0 ? angles->min : angles->max;
                trial.def.angleLimits = angles;
                trial.def.angle = std::clamp(limit - degrees(side * shortBy), angles->min, angles->max);
                trial.twist = side;
                if (std::abs(limit.asDegrees()) <= furthestLimit)
                    trials.push_back(trial);
            } else if (const auto& lengths = m_joint.def.lengthLimits) {
                const float limit = side < 0 ? lengths->min : lengths->max;
                trial.def.lengthLimits = lengths;
                trial.length = std::clamp(limit - side * shortBy, lengths->min, lengths->max);
                trial.turns = false;
                trial.push = {side / 4, 0};
                // Anchors that meet have no direction.
                const bool collapses = trial.def.type == JointType::Distance && limit < (side < 0 ? span : 2 * shortBy);
                if (std::abs(limit) <= furthestLimit && !collapses)
                    trials.push_back(trial);
            }
        }
    }

    /// It runs the way that it does in the scene, and is strong enough to reach its speed halfway.
    void addMotor(std::vector<JointTrial>& trials) const {
        JointTrial trial = bare("its motor");
        if (const auto& motor = m_joint.def.angularMotor) {
            trial.def.angularMotor = {radians(std::copysign(1 / replaySeconds, motor->speed.asRadians())), torque()};
        } else if (const auto& linear = m_joint.def.linearMotor) {
            trial.def.linearMotor = {std::copysign(span / replaySeconds, linear->speed), force()};
            trial.turns = false;
        } else {
            return;
        }
        trials.push_back(trial);
    }

    /// It keeps its damping, and takes a quarter of a swing.
    [[nodiscard]] std::optional<JointSpring> spring() const {
        const JointSpring own = m_joint.def.spring.value_or(JointSpring{});
        if (own.hertz == 0)
            return std::nullopt;
        return JointSpring{1 / (4 * replaySeconds), std::min(own.damping, 2.0F)};
    }

    void addSpring(std::vector<JointTrial>& trials) const {
        JointTrial trial = bare("its spring");
        trial.def.spring = spring();
        trial.turns = isPinned(trial.def.type);
        if (trial.turns) {
            trial.def.angle = degrees(30);
        } else if (trial.def.type == JointType::Distance) {
            trial.def.length = trial.length;
            trial.length += span;
        } else {
            trial.length = span;
        }
        if (trial.def.spring)
            trials.push_back(trial);
    }

    [[nodiscard]] std::vector<JointTrial> dragTrials() const {
        if (!spring())
            return {};
        JointTrial trial = bare("its anchors");
        trial.def.spring = {1 / replaySeconds, 1};
        trial.turns = false;
        std::vector trials{trial};
        trial.aspect = "its spring";
        trial.def.spring = spring();
        trial.length = span;
        trials.push_back(trial);
        trial.aspect = "its largest force";
        trial.def.maxForce = force() / 4;
        if (m_joint.def.maxForce)
            trials.push_back(trial);
        return trials;
    }

    const JointMoment& m_joint;
    std::array<const BodyState*, 2> m_originals; // The first is null for the world.
    std::size_t m_pushed;
};

/// One number of a trial, on both backends.
struct Reading {
    std::string_view name;
    std::string_view unit;
    float ours = 0;
    float theirs = 0;
    float difference = 0; ///< In the quantity's unit.
    float tolerance = 0;  ///< Likewise.
    Quantity quantity = Quantity::Joint;
};

std::vector<Reading> readingsOf(const JointReplay& replay, const JointTrial& trial, const JointResult& ours,
                                const JointResult& theirs, float slack, float share) {
    const auto read = [&](std::string_view name, std::string_view unit, float start, float one, float other, float px) {
        return Reading{name, unit, one, other, std::abs(one - other) * px, slack + share * std::abs(one - start) * px};
    };
    std::vector readings{read("length", " px", trial.length, ours.state.length, theirs.state.length, 1),
                         read("distance from the axis", " px", 0, ours.sideways(), theirs.sideways(), 1),
                         read("angle", " degrees", trial.def.angle.asDegrees(), ours.state.angle.asDegrees(),
                              theirs.state.angle.asDegrees(), degrees(1).asRadians() * span),
                         Reading{"body's move", " px", length(ours.move), length(theirs.move),
                                 length(ours.move - theirs.move), slack + share * span}};
    if (trial.comparesLoad) {
        const JointState& one = ours.early;
        const JointState& other = theirs.early;
        readings.push_back({"force", "", length(one.force), length(other.force),
                            length(one.force - other.force) / (length(one.force) + replay.force()), share,
                            Quantity::Load});
        readings.push_back({"torque", "", one.torque, other.torque,
                            std::abs(one.torque - other.torque) / (std::abs(one.torque) + replay.torque()), share,
                            Quantity::Load});
    }
    return readings;
}

} // namespace

void Replayer::replay(const Step& step, const JointMoment& joint, Ledger& ledger) {
    const JointReplay replay{step.start, joint};
    const std::vector<JointTrial> trials = replay.trials();
    if (!trials.empty())
        ledger.countJointReplay();
    const JointState& state = joint.state;
    const Contact where{.a = state.a ? state.a : state.b,
                        .b = state.a ? state.b : BodyId{},
                        .manifold = {.points = {ManifoldPoint{state.anchorB}}}};
    for (const JointTrial& trial : trials) {
        const JointResult ours = replay.runOn(m_worlds[0], trial, step.outcomes[0].limits);
        const JointResult theirs = replay.runOn(m_worlds[1], trial, step.outcomes[1].limits);
        const std::vector<Reading> readings =
            readingsOf(replay, trial, ours, theirs, m_tolerances.depth + step.skin(), m_tolerances.motion);
        const auto off =
            std::ranges::find_if(readings, [](const Reading& one) { return one.difference > one.tolerance; });
        if (off == readings.end())
            continue;
        const Cause cause = ours.capped || theirs.capped ? Cause::SpeedCap : Cause::Unexplained;
        ledger.add(step, {off->quantity, cause, where, off->difference, off->tolerance, &joint}, [&] {
            return text("the ", jointTypeName(state.type), " joint is replayed alone to try ", trial.aspect,
                        ", and its ", off->name, " comes to ", off->ours, off->unit, " on ", step.outcomes[0].backend,
                        " and at ", off->theirs, off->unit, " on ", step.outcomes[1].backend);
        });
    }
}

} // namespace carom::validation
