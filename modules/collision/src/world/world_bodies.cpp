/// World's calls that create bodies and set their properties.
#include "world/world_data.hpp"

namespace carom {
namespace {

using namespace detail;

void setProperty(Core& core, BodyId id, float Body::*property, float value, void (*check)(float)) {
    onOwnBody(core.state, id, [&](std::uint32_t index) {
        check(value);
        if (core.state.bodies[index].*property == value)
            return;
        Body& body = change(core, index);
        body.*property = value;
        body.redefined = true;
    });
}

/// Sets a value that a body may lack. `flag` notes on the body whether it has one.
template <typename Flag>
void setOptional(Core& core, BodyId id, float Details::*property, std::optional<float> value, void (*check)(float),
                 const Flag& flag) {
    onOwnBody(core.state, id, [&](std::uint32_t index) {
        check(value.value_or(0));
        Body& body = change(core, index);
        flag(body);
        body.redefined = true;
        core.state.details[index].*property = value.value_or(0);
    });
}

} // namespace

BodyId World::create(const BodyDef& def) {
    return createBody(*m_data, def);
}

void World::destroy(BodyId body) {
    onOwnBody(m_data->state, body, [&](std::uint32_t index) { destroyBody(*m_data, index); });
    m_data->link.noteDestroyed(body);
}

bool World::contains(BodyId body) const {
    return m_data->state.contains(body);
}

std::size_t World::bodyCount() const {
    return m_data->state.bodyCount - (walls() ? 1 : 0);
}

std::vector<BodyId> World::bodies() const {
    const State& state = m_data->state;
    std::vector<BodyId> ids;
    ids.reserve(bodyCount());
    for (std::uint32_t index = 0; index < state.bodies.size(); ++index) {
        if (state.bodies[index].tree != nullptr && state.idOf(index) != state.wallsBody)
            ids.push_back(state.idOf(index));
    }
    return ids;
}

std::string World::name(BodyId body) const {
    const auto& name = m_data->detailsOf(body).name;
    return name ? *name : std::string{};
}

std::uint64_t World::userData(BodyId body) const {
    return m_data->detailsOf(body).userData;
}

void World::setUserData(BodyId body, std::uint64_t value) {
    m_data->detailsOf(body).userData = value;
}

BodyType World::type(BodyId body) const {
    return m_data->bodyOf(body).type;
}

void World::setType(BodyId id, BodyType type) {
    onOwnBody(m_data->state, id, [&](std::uint32_t index) {
        checkDynamicHitbox(type, m_data->state.details[index].form->hitbox());
        if (m_data->state.bodies[index].type == type)
            return;
        vacate(*m_data, index);
        Body& body = change(*m_data, index);
        body.type = type;
        body.mark(Change::Replaced);
        body.redefined = true;
        body.drive = Drive::None;
        if (type == BodyType::Static) {
            body.velocity = {};
            body.spin = 0;
        }
        updateTraits(m_data->state, body);
        updateMass(*m_data, index);
        restartJoints(*m_data, index);
    });
}

void World::setFriction(BodyId body, float friction) {
    setProperty(*m_data, body, &Body::friction, friction, checkFriction);
}

void World::setRestitution(BodyId body, float restitution) {
    setProperty(*m_data, body, &Body::restitution, restitution, checkRestitution);
}

void World::setDamping(BodyId body, float damping) {
    setProperty(*m_data, body, &Body::damping, damping, checkDamping);
}

void World::setGravityScale(BodyId body, float scale) {
    setProperty(*m_data, body, &Body::gravityScale, scale, checkGravityScale);
}

void World::setFixedRotation(BodyId body, bool fixed) {
    onOwnBody(m_data->state, body, [&](std::uint32_t index) {
        change(*m_data, index);
        m_data->state.details[index].fixedRotation = fixed;
        updateMass(*m_data, index);
    });
}

float World::friction(BodyId body) const {
    return m_data->bodyOf(body).friction;
}

float World::restitution(BodyId body) const {
    return m_data->bodyOf(body).restitution;
}

float World::damping(BodyId body) const {
    return m_data->bodyOf(body).damping;
}

float World::gravityScale(BodyId body) const {
    return m_data->bodyOf(body).gravityScale;
}

float World::angularDamping(BodyId body) const {
    return m_data->bodyOf(body).hasAngularDamping ? m_data->detailsOf(body).angularDamping : damping(body);
}

void World::setAngularDamping(BodyId id, std::optional<float> damping) {
    setOptional(*m_data, id, &Details::angularDamping, damping, checkAngularDamping,
                [&](Body& body) { body.hasAngularDamping = damping.has_value(); });
}

bool World::hasFixedRotation(BodyId body) const {
    return m_data->detailsOf(body).fixedRotation;
}

Axes World::lockedAxes(BodyId body) const {
    return m_data->detailsOf(body).lockedAxes;
}

void World::setLockedAxes(BodyId body, Axes axes) {
    onOwnBody(m_data->state, body, [&](std::uint32_t index) {
        if (std::exchange(m_data->state.details[index].lockedAxes, axes) == axes)
            return;
        change(*m_data, index);
        updateMass(*m_data, index);
    });
}

std::optional<float> World::topSpeed(BodyId body) const {
    return m_data->bodyOf(body).hasTopSpeed ? std::optional{m_data->detailsOf(body).topSpeed} : std::nullopt;
}

void World::setTopSpeed(BodyId id, std::optional<float> speed) {
    if (speed != topSpeed(id))
        setOptional(*m_data, id, &Details::topSpeed, speed, checkTopSpeed,
                    [&](Body& body) { body.hasTopSpeed = speed.has_value(); });
}

std::optional<float> World::impactSpeed(BodyId body) const {
    return m_data->bodyOf(body).wantsImpacts ? std::optional{m_data->detailsOf(body).impactSpeed} : std::nullopt;
}

void World::setImpactSpeed(BodyId body, std::optional<float> speed) {
    onBody(m_data->state, body, [&](std::uint32_t index) {
        checkImpactSpeed(speed.value_or(0));
        m_data->state.bodies[index].wantsImpacts = speed.has_value();
        m_data->state.impactsWanted = m_data->state.impactsWanted || speed;
        m_data->state.details[index].impactSpeed = speed.value_or(0);
    });
}

bool World::isEnabled(BodyId body) const {
    return !m_data->bodyOf(body).disabled;
}

void World::setEnabled(BodyId id, bool enabled) {
    onOwnBody(m_data->state, id, [&](std::uint32_t index) {
        Body& body = m_data->state.bodies[index];
        if (enabled != body.disabled)
            return;
        restartJoints(*m_data, index);
        if (enabled) {
            body.disabled = false;
            change(*m_data, index);
            return;
        }
        switchOff(*m_data, index);
        m_data->link.noteDestroyed(id);
        m_data->state.details[index].force = {};
        m_data->state.details[index].torque = 0;
        body.forced = false;
        if (body.drive == Drive::Pending)
            body.drive = Drive::Arrived;
    });
}

Report World::report(BodyId body) const {
    return m_data->bodyOf(body).report;
}

void World::setReport(BodyId id, Report report) {
    checkChangeable(m_data->state);
    Body& body = m_data->bodyOf(id);
    if (body.report == report)
        return;
    m_data->activate(id.index);
    body.report = report;
    updateTraits(m_data->state, body);
}

MassProperties World::mass(BodyId id) const {
    m_data->rigs.place();
    const Body& body = m_data->bodyOf(id);
    MassProperties mass = m_data->state.details[id.index].mass;
    if (mass.mass == 0)
        mass = measureMass(*m_data, id.index, massOf(*body.tree, m_data->kernels));
    mass.center = (body.center + detail::turn(body.rotation, mass.center - body.localCenter)).rounded();
    return mass;
}

void World::setMass(BodyId body, std::optional<float> mass) {
    onOwnBody(m_data->state, body, [&](std::uint32_t index) {
        if (mass)
            checkMass(*mass);
        m_data->state.details[index].givenMass = mass.value_or(0);
        remeasureMass(*m_data, index);
    });
}

bool World::isAsleep(BodyId body) const {
    return m_data->bodyOf(body).isAsleep();
}

void World::wake(BodyId body) {
    if (m_data->bodyOf(body).isDynamic())
        change(*m_data, body.index);
}

void World::dropThrough(BodyId id) {
    onOwnBody(m_data->state, id, [&](std::uint32_t index) {
        Body& body = change(*m_data, index);
        if (!body.dropping)
            m_data->state.droppers.push_back(id);
        body.dropping = true;
    });
}

bool World::isDropping(BodyId body) const {
    return m_data->bodyOf(body).dropping;
}

HitRules World::hitRules(BodyId body) const {
    return m_data->detailsOf(body).hitRules;
}

void World::setHitRules(BodyId body, const HitRules& rules) {
    onOwnBody(m_data->state, body, [&](std::uint32_t index) {
        checkHitRules(rules);
        vacate(*m_data, index);
        Body& edited = change(*m_data, index);
        Details& details = m_data->state.details[index];
        edited.redefined = edited.redefined || rules.owner != details.hitRules.owner;
        details.hitRules = rules;
        ++edited.armings;
        updateRefusals(edited, details);
    });
}

void World::rearm(BodyId body, std::string_view part) {
    checkChangeable(m_data->state);
    onBody(m_data->state, body, [&](std::uint32_t index) {
        detail::rearm(m_data->state, index, m_data->state.details[index].form->partNamed(part));
        m_data->activate(index);
    });
}

} // namespace carom
