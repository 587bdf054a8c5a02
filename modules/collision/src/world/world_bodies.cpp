/// World's calls that create bodies and set their properties.
#include "world/world_data.hpp"

namespace carom {
namespace {

using namespace detail;

void setMaterial(Core& core, BodyId id, float Body::*property, float value, void (*check)(float)) {
    onOwnBody(core.state, id, [&](std::uint32_t index) {
        check(value);
        if (core.state.bodies[index].*property == value)
            return;
        Body& body = change(core, index);
        body.*property = value;
        body.redefined = true;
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
        Body& body = change(*m_data, index);
        body.type = type;
        body.fresh = body.redefined = true;
        body.driven = body.coasting = false;
        if (type == BodyType::Static) {
            body.velocity = {};
            body.spin = 0;
        }
        updateTraits(m_data->state, body);
        updateMass(*m_data, index);
        m_data->state.joints.unload(index);
    });
}

void World::setFriction(BodyId body, float friction) {
    setMaterial(*m_data, body, &Body::friction, friction, checkFriction);
}

void World::setRestitution(BodyId body, float restitution) {
    setMaterial(*m_data, body, &Body::restitution, restitution, checkRestitution);
}

void World::setDamping(BodyId body, float damping) {
    setMaterial(*m_data, body, &Body::damping, damping, checkDamping);
}

void World::setGravityScale(BodyId body, float scale) {
    setMaterial(*m_data, body, &Body::gravityScale, scale, checkGravityScale);
}

void World::setFixedRotation(BodyId body, bool fixed) {
    onOwnBody(m_data->state, body, [&](std::uint32_t index) {
        change(*m_data, index);
        m_data->state.details[index].fixedRotation = fixed;
        updateMass(*m_data, index);
    });
}

Report World::report(BodyId body) const {
    return m_data->bodyOf(body).report;
}

void World::setReport(BodyId id, Report report) {
    Body& body = m_data->bodyOf(id);
    if (body.report == report)
        return;
    m_data->activate(id.index);
    body.report = report;
    updateTraits(m_data->state, body);
}

MassProperties World::mass(BodyId id) const {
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
        change(*m_data, index).fresh = true;
        m_data->state.details[index].givenMass = mass.value_or(0);
        m_data->state.details[index].mass = {};
        updateMass(*m_data, index);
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
        change(*m_data, index).owned = static_cast<bool>(rules.owner);
        m_data->state.details[index].hitRules = rules;
    });
}

void World::rearm(BodyId body, std::string_view part) {
    onBody(m_data->state, body, [&](std::uint32_t index) {
        detail::rearm(m_data->state, index, m_data->state.details[index].form->partNamed(part));
        m_data->activate(index);
    });
}

} // namespace carom
