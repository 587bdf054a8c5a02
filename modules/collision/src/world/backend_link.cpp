#include "world/backend_link.hpp"

#include "collide/one_way.hpp"
#include "world/edits.hpp"
#include "world/motion.hpp"

namespace carom::detail {
namespace {

class Filter final : public ContactFilter {
public:
    explicit Filter(Core& core) : m_core(core) {}

    [[nodiscard]] bool blocks(const BodyPiece& a, const BodyPiece& b, Vec2 normal, float depth,
                              bool pushedLastStep) const override {
        const State& state = m_core.state;
        return a.layer.meets(b.mask) && b.layer.meets(a.mask) &&
               m_core.state.mayMeet(indexOf(state, a.body), indexOf(state, b.body)) &&
               detail::blocks(state.bodies[a.body.index], a.oneWay.value_or(Vec2{}), state.bodies[b.body.index],
                              b.oneWay.value_or(Vec2{}), normal, depth, pushedLastStep) &&
               accepts(a, b, normal);
    }

private:
    /// A backend gives no point, so it is taken from the pieces where the step began.
    [[nodiscard]] bool accepts(const BodyPiece& a, const BodyPiece& b, Vec2 normal) const {
        const Body& bodyA = m_core.state.bodies[a.body.index];
        const Body& bodyB = m_core.state.bodies[b.body.index];
        if (!m_core.veto.concerns(bodyA, bodyB))
            return true;
        const Proximity near = proximity(Convex::of(a.shape).placed(bodyA.placed(0, bodyA.center).frame),
                                         Convex::of(b.shape).placed(bodyB.placed(0, bodyA.center).frame));
        const PartTable& parts = m_core.forms.parts();
        return m_core.veto.accepts(m_core.state, {a.body.index, b.body.index}, parts.find(a.part), parts.find(b.part),
                                   (bodyA.center + near.middle()).rounded(), normal, a.material.id.value_or(0),
                                   b.material.id.value_or(0));
    }

    Core& m_core;
};

BodyMotion motionOf(const State& state, std::uint32_t index) {
    const Body& body = state.bodies[index];
    return {state.idOf(index), body.pose(), body.velocity, radians(body.spin)};
}

BackendBody definitionOf(const State& state, std::uint32_t index) {
    const Body& body = state.bodies[index];
    const MassProperties& mass = state.details[index].mass;
    BackendBody result{
        motionOf(state, index),
        body.type,
        {body.inverseMass > 0 ? mass.mass : 0, body.localCenter, body.inverseInertia > 0 ? mass.inertia : 0},
        body.friction,
        body.restitution,
        body.isDynamic() ? body.damping : 0,
        body.gravityScale};
    const Details& details = state.details[index];
    result.angularDamping = body.isDynamic() && body.hasAngularDamping ? details.angularDamping : result.damping;
    result.lockedAxes = body.locked;
    if (body.isDynamic() && body.hasTopSpeed)
        result.topSpeed = details.topSpeed;
    result.filtered = body.refusals != 0 || body.filtersContacts;
    forEveryLeaf(*body.tree, [&](const LeafRef& leaf) {
        if (hasAny(leaf->role, Role::Solid))
            result.pieces.push_back(pieceOf(result.motion.body, leaf, {}, body.extraRadius));
    });
    return result;
}

/// Where a pose puts a body's pivot, and how far it is turned, from the start of the step. Of the angles that look
/// alike, it takes the nearest to `expected`.
Corner cornerAt(const Body& body, Pose pose, float time, float expected) {
    const Point pivot = Point::at(pose.position) + turn(rotationOf(pose.angle.asPreciseRadians()), body.localCenter);
    const Angle surprise = (pose.angle - radians(body.angle + expected)).wrapped();
    return {body.slot, time, pivot - body.center, (radians(expected) + surprise).asRadians()};
}

/// From the game and from fields.
BodyForce forceOn(const State& state, std::uint32_t index) {
    const Details& details = state.details[index];
    BodyForce force{state.idOf(index), details.force, details.torque};
    if (state.bodies[index].inField) {
        force.force += details.fieldAcceleration * details.mass.mass;
        force.torque += details.fieldSpinRate * details.mass.inertia;
    }
    return force;
}

/// Call it while the motions are still those with which the step began. They stand in for the ones just before.
ContactImpulse pushOf(const Core& core, const Contact& contact) {
    const Manifold& manifold = contact.manifold;
    const Vec2 point = (manifold.points[0].point + manifold.points[manifold.count > 1 ? 1 : 0].point) / 2;
    const auto velocityOf = [&](BodyId id) {
        const Body& body = core.state.bodies[id.index];
        const Motion motion = core.motionOf(body).from(contact.time * core.seconds);
        return motion.velocity + perpendicular(Point::at(point) - (body.center + motion.offset)) * motion.spin;
    };
    const PartTable& parts = core.forms.parts();
    return {{contact.a.index, contact.b.index},
            parts.find(contact.partA),
            parts.find(contact.partB),
            point,
            manifold.normal,
            contact.time,
            contact.impulse,
            dot(velocityOf(contact.a) - velocityOf(contact.b), manifold.normal),
            contact.materialA,
            contact.materialB};
}

} // namespace

void BackendLink::use(Core& core, Backend* backend) {
    if (m_backend != nullptr)
        m_backend->clear();
    if (backend != nullptr && backend != m_backend)
        backend->clear();
    m_backend = backend;
    m_skin = backend != nullptr ? backend->limits().skin : 0;
    m_isEmpty = true;
    m_defined.clear();
    m_removed.clear();
    m_joints.clear();
    m_output.contacts.clear();
    if (backend == nullptr)
        return;
    core.wakeAll();
    core.state.contacts.clear();
    core.state.woken.clear();
}

void BackendLink::noteDestroyed(BodyId body) {
    if (body.index < m_defined.size() && m_defined[body.index] == body) {
        m_removed.push_back(body);
        m_defined[body.index] = {};
    }
}

void BackendLink::update(Core& core, std::uint32_t index) {
    const State& state = core.state;
    Body& body = core.state.bodies[index];
    if (!body.isDynamic() && body.tree->solid.empty() && !state.joints.holds(index)) {
        noteDestroyed(state.idOf(index));
        return;
    }
    if (body.redefined || !m_defined[index])
        m_definitions.push_back(definitionOf(state, index));
    else if (body.isChanged() || m_corrected[index] ||
             (!body.isDynamic() && (body.velocity != Vec2{} || body.spin != 0)))
        m_placements.push_back(motionOf(state, index));
    if (body.forced || (body.inField && body.isDynamic()))
        m_forces.push_back(forceOn(state, index));
    m_corrected[index] = false;
    m_defined[index] = state.idOf(index);
    body.redefined = false;
}

void BackendLink::gatherChanges(Core& core) {
    State& state = core.state;
    m_joints.gather(state);
    m_defined.resize(state.bodies.size());
    m_corrected.resize(state.bodies.size());
    m_definitions.clear();
    m_placements.clear();
    m_forces.clear();
    for (std::uint32_t index = 0; m_isEmpty && index < state.bodies.size(); ++index) {
        if (state.bodies[index].tree != nullptr && state.bodies[index].slot == none && !state.bodies[index].disabled)
            update(core, index);
    }
    for (const std::uint32_t index : state.active)
        update(core, index);
    // A resting body with no solids is unknown to the backend until a joint needs it.
    for (const BackendJoint& joint : m_joints.definitions()) {
        for (const BodyId body : {joint.a, joint.b}) {
            if (body && (!m_defined[body.index] || state.bodies[body.index].redefined))
                update(core, body.index);
        }
    }
    m_isEmpty = false;
}

void BackendLink::step(Core& core) {
    State& state = core.state;
    orderActive(core);
    startMotions(core, {0, countOf(state.active)});
    gatherChanges(core);
    m_output.jointLoads.clear();
    m_output.motions.clear();
    m_output.waypoints.clear();
    m_output.contacts.clear();
    try {
        m_backend->removeJoints(m_joints.removed());
        m_backend->remove(m_removed);
        m_removed.clear();
        m_backend->define(m_definitions);
        m_backend->place(m_placements);
        m_backend->defineJoints(m_joints.definitions());
        m_backend->step({core.seconds, state.gravity, m_forces, Filter{core}}, m_output);
        checkOutput(core);
    } catch (...) {
        abandonMotions(core);
        core.rigs.endMotions();
        use(core, m_backend);
        throw;
    }
    adopt(core);
}

void BackendLink::checkOutput(const Core& core) const {
    constexpr float most = std::numeric_limits<float>::max();
    try {
        for (const BodyMotion& motion : m_output.motions) {
            onBody(core.state, motion.body, [&](std::uint32_t) {
                checkVector("position", motion.pose.position, most);
                checkVector("velocity", motion.velocity, most);
                checkVector("angle or spin", {motion.pose.angle.asRadians(), motion.spin.asRadians()}, most);
            });
        }
        for (const Waypoint& waypoint : m_output.waypoints) {
            indexOf(core.state, waypoint.body);
            checkRange("a waypoint's time", waypoint.time, 0, 1);
            checkPose(waypoint.pose);
        }
        for (const Contact& contact : m_output.contacts) {
            indexOf(core.state, contact.a);
            indexOf(core.state, contact.b);
            checkRange("a contact's time", contact.time, 0, 1);
            checkVector("a contact's point", contact.manifold.points[0].point, most);
            checkVector("a contact's normal", contact.manifold.normal);
        }
        BackendJoints::checkLoads(core.state, m_output.jointLoads);
    } catch (const Error& error) {
        throw Error("the backend " + inQuotes(m_backend->name()) + " gave a bad result: " + error.what());
    }
}

void BackendLink::adopt(Core& core) {
    State& state = core.state;
    const float seconds = core.seconds;
    for (const Contact& contact : m_output.contacts)
        core.pushes.push_back(pushOf(core, contact));
    for (const std::uint32_t index : state.active) {
        if (state.bodies[index].isDynamic())
            core.motions[state.bodies[index].slot] = {};
    }
    for (const BodyMotion& motion : m_output.motions) {
        Body& body = state.bodies[motion.body.index];
        if (!body.isDynamic() || body.disabled)
            continue;
        const Corner end = cornerAt(body, motion.pose, seconds, motion.spin.asRadians() * seconds);
        core.motions[body.slot] = {body.alongFreeAxes(end.offset), end.turned, seconds};
        body.velocity = body.alongFreeAxes(motion.velocity);
        if (body.hasTopSpeed)
            body.velocity = withinSpeed(body.velocity, state.details[motion.body.index].topSpeed);
        m_corrected[motion.body.index] =
            body.velocity != motion.velocity || core.motions[body.slot].offset != end.offset;
        body.spin = motion.spin.asRadians();
        limitSpeed(body.velocity, body.spin);
    }
    for (const Waypoint& waypoint : m_output.waypoints) {
        if (const Body& body = state.bodies[waypoint.body.index]; body.isDynamic() && !body.disabled)
            core.corners.push_back(
                cornerAt(body, waypoint.pose, waypoint.time * seconds, core.motions[body.slot].turned * waypoint.time));
    }
    BackendJoints::adoptLoads(state, m_output.jointLoads);
    core.counters.contacts = m_output.contacts.size();
}

} // namespace carom::detail
