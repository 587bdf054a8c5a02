/// World's calls that keep given bodies from colliding.
#include "world/world_data.hpp"

namespace carom {
namespace {

using namespace detail;

/// Changes a pair's entry, and makes the next step look at the two again if that changes whether they meet.
template <typename Edit>
void editIgnoredPair(Core& core, std::uint32_t a, std::uint32_t b, const Edit& edit) {
    State& state = core.state;
    IgnoredPairs::Entry& entry = state.ignored.at(state, state.idOf(a), state.idOf(b));
    const bool wasIgnored = entry.isIgnored();
    edit(entry);
    if (entry.isIgnored() == wasIgnored)
        return;
    for (const std::uint32_t index : {a, b}) {
        Body& body = state.bodies[index];
        body.refusals |= refusal::pairs;
        core.activate(index);
        // A backend filters a contact if either body asks, so a level need not be defined again.
        if (body.isDynamic())
            change(core, index).redefined = true;
    }
}

} // namespace

void detail::holdIgnoredPair(Core& core, std::uint32_t a, std::uint32_t b) {
    editIgnoredPair(core, a, b, [](IgnoredPairs::Entry& entry) { ++entry.holds; });
}

void detail::releaseIgnoredPair(Core& core, std::uint32_t a, std::uint32_t b) {
    editIgnoredPair(core, a, b, [](IgnoredPairs::Entry& entry) { --entry.holds; });
}

CollisionGroup World::collisionGroup(BodyId body) const {
    return m_data->detailsOf(body).group;
}

void World::setCollisionGroup(BodyId id, CollisionGroup group) {
    onOwnBody(m_data->state, id, [&](std::uint32_t index) {
        Details& details = m_data->state.details[index];
        if (std::exchange(details.group, group) == group)
            return;
        vacate(*m_data, index);
        Body& body = change(*m_data, index);
        body.redefined = true;
        updateRefusals(body, details);
    });
}

bool World::isPairIgnored(BodyId a, BodyId b) const {
    indexOf(m_data->state, a);
    indexOf(m_data->state, b);
    return m_data->state.ignored.find(a, b).byGame;
}

void World::setPairIgnored(BodyId a, BodyId b, bool ignored) {
    for (const BodyId body : {a, b}) {
        onOwnBody(m_data->state, body, [&](std::uint32_t) {
            if (a == b)
                throw Error("a body cannot ignore itself");
        });
    }
    editIgnoredPair(*m_data, a.index, b.index, [&](IgnoredPairs::Entry& entry) { entry.byGame = ignored; });
}

bool World::mayCollide(BodyId a, BodyId b) const {
    return m_data->state.mayMeet(indexOf(m_data->state, a), indexOf(m_data->state, b));
}

void World::setContactPredicate(ContactPredicate predicate) {
    checkChangeable(m_data->state);
    m_data->veto.predicate = std::move(predicate);
    for (std::uint32_t index = 0; index < m_data->state.bodies.size(); ++index) {
        if (const Body& body = m_data->state.bodies[index]; body.tree != nullptr && body.filtersContacts) {
            vacate(*m_data, index);
            change(*m_data, index);
        }
    }
}

bool World::filtersContacts(BodyId body) const {
    return m_data->bodyOf(body).filtersContacts;
}

void World::setFiltersContacts(BodyId id, bool filters) {
    onOwnBody(m_data->state, id, [&](std::uint32_t index) {
        if (m_data->state.bodies[index].filtersContacts == filters)
            return;
        vacate(*m_data, index);
        Body& body = change(*m_data, index);
        body.filtersContacts = filters;
        body.redefined = true;
    });
}

} // namespace carom
