#include "dynamics/joint_link.hpp"

#include "model/tolerances.hpp"

namespace carom::detail {
namespace {

using Hold = Link::Hold;

double massFor(float inverse) {
    return inverse > 0 ? 1 / double{inverse} : immovable;
}

/// Zero if neither can move, since nothing can then be done about the axis.
double reducedMass(double a, double b) {
    return std::min(a, b) < immovable ? a * b / (a + b) : 0;
}

/// A body that is locked along both axes still moves its anchor by turning.
double linearMassOf(const Member& member, Vec2d arm) {
    const double mass = std::min(member.mass.x, member.mass.y);
    return mass < immovable || member.mass.angle >= immovable ? mass : member.mass.angle / std::max(arm.dot(arm), 1.);
}

/// Limits that leave no room make the axis rigid, and `rest` then takes their value.
Hold holdFor(JointDrive& drive, const Joint& joint, double& rest) {
    if (joint.limits.min == joint.limits.max) {
        rest = joint.limits.min;
        return Hold::Rigid;
    }
    drive.min = joint.limits.min - rest;
    drive.max = joint.limits.max - rest;
    return Hold::Driven;
}

void loadLine(Link& link, const Joint& joint) {
    link.rest = joint.length;
    if (joint.limited || joint.motorized || joint.sprung)
        link.along = holdFor(link.slide, joint, link.rest);
    if (joint.limits.min <= 0)
        link.slide.min = -infinity; // No length is less, and near zero the line has no direction.
    if (link.along == Hold::Rigid && link.rest < tolerance::jointDrift) {
        link.rest = 0;
        return;
    }
    link.shape = Link::Shape::Line;
    link.across = Hold::Free;
}

/// Says what a type of joint does with each axis.
void loadAxes(Link& link, const Joint& joint) {
    const bool driven = joint.limited || joint.motorized || joint.sprung;
    double restAngle = 0;
    switch (joint.type) {
    case JointType::Hinge:
        link.turning = driven ? holdFor(link.spin, joint, restAngle) : Hold::Free;
        link.startAngle -= restAngle;
        break;
    case JointType::Weld:
        link.turning = joint.sprung ? Hold::Driven : Hold::Rigid;
        break;
    case JointType::Slider:
    case JointType::Wheel:
        link.shape = Link::Shape::Rail;
        link.along = holdFor(link.slide, joint, link.rest);
        link.turning = joint.type == JointType::Slider ? Hold::Rigid : joint.motorized ? Hold::Driven : Hold::Free;
        break;
    case JointType::Distance:
        loadLine(link, joint);
        break;
    case JointType::Drag:
        link.shape = Link::Shape::Tether;
        link.along = Hold::Driven;
        link.across = Hold::Free;
        break;
    }
    link.springTurns = joint.type == JointType::Hinge || joint.type == JointType::Weld;
    JointDrive& motor = joint.type == JointType::Hinge || joint.type == JointType::Wheel ? link.spin : link.slide;
    motor.speed = joint.motorSpeed;
    motor.force = joint.motorForce;
}

void prepareSpring(JointDrive& drive, JointSpring spring, double mass, double position, double seconds) {
    const SpringRates rates = SpringRates::of(spring, mass, seconds);
    drive.springStiffness = rates.stiffness;
    drive.springPush = rates.perRate * drive.lastRate - rates.perPosition * position;
}

/// A drag joint is a motor along the way that its spring pulls, so that its force has a limit.
void prepareTether(Link& link, const Member& a, const Member& b, double seconds) {
    const Vec2d apart = link.position.linear().turnedBy(link.direction);
    const double turn = 2 * std::numbers::pi * link.spring.hertz * seconds;
    const double stiffness = turn * (turn + 2 * link.spring.damping);
    const Vec2d wanted = apart * (stiffness > 0 ? -turn * turn / (stiffness * seconds) : 0);
    const Vec2d missing = wanted - link.inWorld(link.rateOf(a.velocity, b.velocity)).linear();
    if (const double size = missing.length(); size > 0)
        link.direction = missing * (1 / size);
    link.position = {link.direction.dot(apart), link.direction.cross(apart)};
    JointDrive& drive = link.slide;
    drive.motorStiffness = link.mass * std::min<double>(stiffness, tolerance::treeRigidity);
    drive.speed = link.direction.dot(wanted);
    const double pull = drive.motorStiffness * missing.length();
    link.stiffness.y = drive.motorStiffness * (pull > drive.most ? drive.most / pull : 1);
    link.push.y = link.stiffness.y * link.direction.cross(wanted);
}

/// The mass that a line's ends need if a substep is to follow how its pull draws them straight.
double massForPull(const Link& link, double pull, double seconds) {
    return 4 * seconds * seconds * pull / std::max(link.position.x + link.rest, tolerance::jointDrift);
}

/// Lends a taut line the mass that it lacks across its direction. See Articulation::steady().
void steadyLine(Link& link, double seconds) {
    link.stiffness.y = std::max(massForPull(link, -link.force.x, seconds) / 2 - link.mass, 0.);
    link.push.y = std::min(link.stiffness.y, massForPull(link, link.startPull, seconds)) * link.startSway;
}

/// `rigid` is the stiffness of a limit.
inline void aimDrive(JointDrive& drive, double rigid, double position, double drift, double inverseSeconds,
                     double& stiffness, double& push) {
    using enum DriveSegment;
    drive.lowest = (std::min(drive.min - position, 0.) - drift) * inverseSeconds;
    drive.highest = (std::max(drive.max - position, 0.) - drift) * inverseSeconds;
    drive.target = std::clamp(drive.speed, drive.lowest, drive.highest);
    stiffness = drive.springStiffness;
    push = drive.springPush;
    if (drive.segment == AtMin || drive.segment == AtMax) {
        stiffness += rigid;
        push += rigid * (drive.segment == AtMin ? drive.lowest : drive.highest);
    } else if (drive.segment != Middle) {
        push += drive.segment == Forward ? drive.most : -drive.most;
    } else if (drive.most > 0) {
        stiffness += drive.motorStiffness;
        push += drive.motorStiffness * drive.target;
    }
}

/// The neighbouring segment on which a solution lies, or the present one. `impulse` leaves out the spring's.
/// `margin` is a rate too small to matter, so that a limit that carries nothing does not flicker.
DriveSegment segmentFor(const JointDrive& drive, double rate, double impulse, double mass, double margin) {
    using enum DriveSegment;
    const bool motor = drive.most > 0;
    const double slack = drive.most + mass * margin;
    switch (drive.segment) {
    case AtMin:
        return impulse >= 2 * drive.most - slack ? AtMin : motor && drive.target > drive.lowest ? Forward : Middle;
    case AtMax:
        return -impulse >= 2 * drive.most - slack ? AtMax : motor && drive.target < drive.highest ? Backward : Middle;
    case Forward:
        return rate < drive.lowest                                         ? AtMin
               : drive.motorStiffness * (drive.target - rate) < drive.most ? Middle
                                                                           : Forward;
    case Backward:
        return rate > drive.highest                                        ? AtMax
               : drive.motorStiffness * (rate - drive.target) < drive.most ? Middle
                                                                           : Backward;
    case Middle:
        break;
    }
    if (!motor)
        return rate < drive.lowest - margin ? AtMin : rate > drive.highest + margin ? AtMax : Middle;
    if (impulse > drive.most)
        return drive.target > drive.lowest ? Forward : AtMin;
    if (-impulse > drive.most)
        return drive.target < drive.highest ? Backward : AtMax;
    return Middle;
}

/// `harmless` is the rate by which a limit may be wrong for one substep.
inline LinkVerdict reviewDrive(JointDrive& drive, double rate, double impulse, double mass, double harmless,
                               bool mayRelease) {
    using enum DriveSegment;
    const DriveSegment next = segmentFor(drive, rate, impulse, mass, harmless * 1e-6);
    const bool wasHeld =
        drive.segment == AtMin || drive.segment == AtMax || (drive.segment == Middle && drive.most > 0);
    if (next == drive.segment || (wasHeld && !mayRelease))
        return LinkVerdict::Good;
    drive.segment = next;
    const bool slight =
        wasHeld ? std::abs(impulse) < mass * harmless : std::max(drive.lowest - rate, rate - drive.highest) < harmless;
    return slight && drive.most == 0 ? LinkVerdict::Revised : LinkVerdict::Wrong;
}

/// How far the end of an arm strays from its tangent in a substep.
inline Vec2d bendOf(const Member& member, Vec2d arm, double seconds) {
    const double turn = member.velocity.angle * seconds;
    if (std::abs(turn) > 2 * tolerance::jointTurn) [[unlikely]]
        return {};
    return arm.turnedBy({member.swing.x - 1, member.swing.y - turn});
}

inline Vec2d driftOf(const Link& link, const Member& a, const Member& b, const Triple& rate, double seconds) {
    const Vec2d bendB = bendOf(b, link.armB, seconds);
    if (link.shape == Link::Shape::Pin)
        return bendB - bendOf(a, link.armA, seconds);
    const Vec2d back{link.direction.x, -link.direction.y};
    const Vec2d straight = link.position.linear() + Vec2d{link.rest, 0} + rate.linear() * seconds;
    const Vec2d bend = (bendB - bendOf(a, link.armA, seconds)).turnedBy(back);
    if (link.shape == Link::Shape::Line)
        return {(straight + bend).length() - straight.x, 0};
    if (link.shape == Link::Shape::Tether || std::abs(a.velocity.angle * seconds) > 2 * tolerance::jointTurn)
        return {};
    // The rate is measured from the point of `a` that the anchor of `b` lies on now, and the rail turns about that.
    const Vec2d moved = rate.linear() * seconds;
    return (moved + bend).turnedBy({a.swing.x, -a.swing.y}) - moved;
}

/// The rate that an instant gives a drive, if it holds its axis at all.
std::optional<double> heldRate(const JointDrive& drive, double position, double near) {
    const bool atMin = position < drive.min + near;
    const bool atMax = position > drive.max - near;
    if ((drive.segment == DriveSegment::AtMin && atMin) || (drive.segment == DriveSegment::AtMax && atMax))
        return 0;
    if (drive.segment == DriveSegment::Middle && drive.force > 0)
        return (atMin && drive.speed < 0) || (atMax && drive.speed > 0) ? 0 : drive.speed;
    return std::nullopt;
}

} // namespace

Triple massesOf(const Body& body) {
    const Vec2 inverse = body.alongFreeAxes({body.inverseMass, body.inverseMass});
    return {massFor(inverse.x), massFor(inverse.y), massFor(body.inverseInertia)};
}

double hingeInertia(Vec2d armA, const Triple& massA, Vec2d armB, const Triple& massB) {
    const Vec2d sweepA = armA.perpendicular() * (1 / massA.angle);
    const Vec2d sweepB = armB.perpendicular() * (1 / massB.angle);
    const double xx = 1 / massA.x + 1 / massB.x - sweepA.x * armA.y - sweepB.x * armB.y;
    const double yy = 1 / massA.y + 1 / massB.y + sweepA.y * armA.x + sweepB.y * armB.x;
    const double xy = sweepA.x * armA.x + sweepB.x * armB.x;
    const Vec2d c = sweepA + sweepB;
    const double held = (c.x * c.x * yy - 2 * c.x * c.y * xy + c.y * c.y * xx) / (xx * yy - xy * xy);
    const double mobility = 1 / massA.angle + 1 / massB.angle - held;
    return std::min(massA.angle, massB.angle) < immovable && mobility > 0 ? 1 / mobility : 0;
}

DriveSegment validSegment(DriveSegment segment, double min, double max, double force) {
    using enum DriveSegment;
    const bool exists = segment == AtMin   ? min > -infinity
                        : segment == AtMax ? max < infinity
                                           : force > 0 && force < infinity;
    return exists ? segment : Middle;
}

bool isDriving(const Joint& joint, double rate) {
    return joint.motorForce > 0 && joint.motorSpeed != 0 && rate / joint.motorSpeed > tolerance::stalledMotor;
}

/// The force is the mean of those before, at and after this moment, weighted 1, 2, 1 (Newmark's method). That keeps a
/// spring's energy and is stable at any frequency. A spring too fast for a substep leans towards the force after it,
/// and so settles instead of ringing.
SpringRates SpringRates::of(JointSpring spring, double mass, double seconds) {
    const double turn = 2 * std::numbers::pi * spring.hertz * seconds;
    const double even = turn > 1 ? 1 / turn : 1;
    const double stiffness = turn * (turn * (1 - even * 0.75) + 2 * spring.damping);
    const double scale = mass * (stiffness > tolerance::treeRigidity ? tolerance::treeRigidity / stiffness : 1);
    return {scale * stiffness, scale * turn * turn * even * 0.25, scale * turn * turn / seconds};
}

double JointDrive::impulseAlone(double free, double mobility, double closing, double share) const {
    const double give = mobility / (1 + mobility * springStiffness);
    const double sprung = free + give * springImpulse(free);
    const double driven = std::clamp(target, sprung - give * most, sprung + give * most);
    const double below = std::max(lowest + std::max(closing, 0.) - driven, 0.);
    const double above = std::max(driven - highest - std::min(closing, 0.), 0.);
    return (driven + share * (below - above) - free) / mobility;
}

Member Member::of(const Body& body, const Motion& motion) {
    const Triple velocity{motion.velocity.x, motion.velocity.y, motion.spin};
    return {.start = body.center,
            .rotation = Vec2d::of(body.rotation),
            .velocity = velocity,
            .free = velocity,
            .mass = massesOf(body),
            .startSpin = motion.spin};
}

void Link::load(const State& state, const JointPlan::Link& planned, std::span<const Member> members) {
    const Joint& joint = state.joints.all[planned.joint];
    const Body& bodyA = jointedBody(state.bodies, joint.a);
    const Body& bodyB = state.bodies[joint.b];
    *this = {.a = planned.a,
             .b = planned.b,
             .block = planned.block,
             .inLoop = planned.inLoop,
             .spring = joint.spring,
             .anchorA = joint.anchorA - bodyA.localCenter,
             .anchorB = joint.anchorB - bodyB.localCenter,
             .axis = joint.axis,
             .startAngle = bodyB.angle - bodyA.angle - joint.reference,
             .rigidity = planned.inLoop ? tolerance::loopRigidity : tolerance::treeRigidity,
             .force = {joint.carried.forces[0], joint.carried.forces[1], joint.carried.forces[2]}};
    loadAxes(*this, joint);
    const Member& memberA = members[a];
    const Member& memberB = members[b];
    measure(memberA, memberB);
    mass = reducedMass(linearMassOf(memberA, armA), linearMassOf(memberB, armB));
    const auto aboutAnchor = [&](const Member& member, Vec2d arm) { return member.mass.angle + mass * arm.dot(arm); };
    inertia = reducedMass(aboutAnchor(memberA, armA), aboutAnchor(memberB, armB));
    const Triple rate = rateOf(memberA.velocity, memberB.velocity);
    noteRate(rate);
    startSway = rate.y;
    startPull = std::max(-force.x, 0.);
    slide.segment = validSegment(joint.carried.slide, slide.min, slide.max, slide.force);
    spin.segment = validSegment(joint.carried.spin, spin.min, spin.max, spin.force);
}

void Link::store(State& state, std::uint32_t index, double seconds) const {
    Joint& joint = state.joints.all[index];
    const auto narrowed = [](double value) { return static_cast<float>(std::clamp(value, -1e37, 1e37)); };
    const Triple mean = total * (1 / seconds);
    joint.force = {narrowed(mean.x), narrowed(mean.y)};
    joint.torque = narrowed(mean.angle);
    joint.carried = {{narrowed(force.x), narrowed(force.y), narrowed(force.angle)}, slide.segment, spin.segment};
    if (isDriving(joint, spin.force > 0 ? spin.lastRate : slide.lastRate))
        state.bodies[state.bodies[joint.b].isDynamic() ? joint.b : joint.a].idleSeconds = 0;
}

void Link::measure(const Member& memberA, const Member& memberB) {
    armA = Vec2d::of(anchorA).turnedBy(memberA.rotation);
    armB = Vec2d::of(anchorB).turnedBy(memberB.rotation);
    const Vec2d apart = Vec2d{memberB.start.x - memberA.start.x, memberB.start.y - memberA.start.y} +
                        (memberB.moved - memberA.moved).linear() + (armB - armA);
    if (shape == Shape::Rail) {
        direction = Vec2d::of(axis).turnedBy(memberA.rotation);
        armA = armA + apart;
    } else if (shape == Shape::Line) {
        if (const double size = apart.length(); size > 0)
            direction = apart * (1 / size);
    }
    position = {direction.dot(apart) - rest, direction.cross(apart),
                startAngle + (memberB.moved.angle - memberA.moved.angle)};
}

Triple Link::error() const {
    const auto on = [](Hold hold, const JointDrive& drive, double value) {
        return hold == Hold::Rigid ? value : value - std::clamp(value, drive.min, drive.max);
    };
    return {on(along, slide, position.x), across == Hold::Rigid ? position.y : 0, on(turning, spin, position.angle)};
}

void Link::prepare(const Member& memberA, const Member& memberB, const Substep& substep) {
    const double seconds = substep.seconds;
    stiffness = {rigidity * mass, rigidity * mass, turning == Hold::Rigid ? rigidity * inertia : 0};
    push = {};
    if (turning == Hold::Driven) {
        spin.most = spin.force * seconds;
        spin.motorStiffness = rigidity * inertia;
        if (springTurns && spring.hertz > 0)
            prepareSpring(spin, spring, hingeInertia(armA, memberA.mass, armB, memberB.mass), position.angle, seconds);
    }
    const Triple rate = shape != Shape::Pin ? rateOf(memberA.velocity, memberB.velocity) : Triple{};
    drift = driftOf(*this, memberA, memberB, rate, seconds);
    if (shape == Shape::Pin)
        return;
    slide.most = slide.force * seconds;
    slide.motorStiffness = stiffness.x;
    if (shape == Shape::Tether)
        prepareTether(*this, memberA, memberB, seconds);
    else if (spring.hertz > 0)
        prepareSpring(slide, spring, mass, position.x, seconds);
    if (shape == Shape::Line)
        steadyLine(*this, seconds);
}

void Link::aim(const Substep& substep) {
    const Triple wanted = (kept - position) * substep.correction - Triple{drift.x, drift.y} * substep.inverse;
    if (along == Hold::Rigid)
        push.x = stiffness.x * wanted.x;
    else
        aimDrive(slide, rigidity * mass, position.x, drift.x, substep.inverse, stiffness.x, push.x);
    if (across == Hold::Rigid)
        push.y = stiffness.y * wanted.y;
    if (turning == Hold::Rigid)
        push.angle = stiffness.angle * wanted.angle;
    else if (turning == Hold::Driven)
        aimDrive(spin, rigidity * inertia, position.angle, 0, substep.inverse, stiffness.angle, push.angle);
}

LinkVerdict Link::review(const Member& memberA, const Member& memberB, const Substep& substep, bool mayRelease) {
    const Triple rate = rateOf(memberA.velocity, memberB.velocity);
    const Triple impulse = push - stiffness * rate;
    force = impulse * substep.inverse;
    LinkVerdict verdict = LinkVerdict::Good;
    const Vec2d before = std::exchange(drift, driftOf(*this, memberA, memberB, rate, substep.seconds));
    if (along == Hold::Driven) {
        // A limit is passed where the true position passes it, so it is judged with the new drift.
        const bool atLimit = slide.segment == DriveSegment::AtMin || slide.segment == DriveSegment::AtMax;
        const double surprise = atLimit || slide.most > 0 ? 0 : (drift.x - before.x) * substep.inverse;
        verdict = reviewDrive(slide, rate.x + surprise, impulse.x - slide.springImpulse(rate.x), mass,
                              tolerance::jointDrift * substep.inverse, mayRelease);
    }
    if (turning == Hold::Driven)
        verdict = std::max(verdict, reviewDrive(spin, rate.angle, impulse.angle - spin.springImpulse(rate.angle),
                                                inertia, tolerance::jointTwist * substep.inverse, mayRelease));
    if (shape == Shape::Line && massForPull(*this, -force.x, substep.seconds) > 3 * (mass + stiffness.y)) {
        steadyLine(*this, substep.seconds);
        verdict = LinkVerdict::Wrong;
    }
    const bool holdsX =
        along == Hold::Rigid || slide.segment == DriveSegment::AtMin || slide.segment == DriveSegment::AtMax;
    const double missed = std::max(holdsX ? std::abs(drift.x - before.x) : 0, std::abs(drift.y - before.y));
    return missed > tolerance::jointDrift ? LinkVerdict::Wrong : verdict;
}

void Link::holdLimits(const Triple& rate) {
    const auto hold = [](JointDrive& drive, double value, double speed, double near) {
        if (value < drive.min + near && speed <= near)
            drive.segment = DriveSegment::AtMin;
        else if (value > drive.max - near && speed >= -near)
            drive.segment = DriveSegment::AtMax;
    };
    hold(slide, position.x, rate.x, tolerance::jointGap);
    hold(spin, position.angle, rate.angle, tolerance::jointBend);
}

bool Link::releaseOverloaded(const Triple& rate, double seconds) {
    using enum DriveSegment;
    const Triple impulse = push - stiffness * rate;
    const auto release = [&](JointDrive& drive, double given) {
        const double most = drive.force * seconds;
        if ((given <= most || drive.segment == AtMin) && (given >= -most || drive.segment == AtMax))
            return false;
        drive.segment = most == 0 ? Middle : given > 0 ? Forward : Backward;
        return true;
    };
    const bool slid = along == Hold::Driven && release(slide, impulse.x);
    return (turning == Hold::Driven && release(spin, impulse.angle)) || slid;
}

void Link::aimAtInstant() {
    const auto on = [&](Hold hold, const JointDrive& drive, double value, double near) {
        return hold == Hold::Rigid ? 0 : hold == Hold::Driven ? heldRate(drive, value, near) : std::nullopt;
    };
    const auto slides = shape == Shape::Tether ? std::nullopt : on(along, slide, position.x, tolerance::jointGap);
    const auto turns = on(turning, spin, position.angle, tolerance::jointBend);
    stiffness = Triple{slides ? mass : 0, across == Hold::Rigid ? mass : 0, turns ? inertia : 0} * rigidity;
    push = stiffness * Triple{slides.value_or(0), 0, turns.value_or(0)};
}

} // namespace carom::detail
