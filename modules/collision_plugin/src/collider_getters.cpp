/// What a collider reads from the World.
#include <carom/collision_plugin/collider.hpp>

namespace carom {
namespace {

/// A collider whose object is destroyed has no body, and gives the default value.
template <typename Value, typename... Arguments>
Value askAbout(const Collider& collider, Value (World::*getter)(BodyId, Arguments...) const, Arguments... arguments) {
    return collider.body() ? (collider.world().*getter)(collider.body(), arguments...) : Value{};
}

} // namespace

BodyType Collider::type() const {
    return askAbout(*this, &World::type);
}

float Collider::mass() const {
    return m_state.body ? world().mass(m_state.body).mass : 0;
}

float Collider::friction() const {
    return askAbout(*this, &World::friction);
}

float Collider::restitution() const {
    return askAbout(*this, &World::restitution);
}

float Collider::damping() const {
    return askAbout(*this, &World::damping);
}

float Collider::angularDamping() const {
    return askAbout(*this, &World::angularDamping);
}

float Collider::gravityScale() const {
    return askAbout(*this, &World::gravityScale);
}

bool Collider::hasFixedRotation() const {
    return askAbout(*this, &World::hasFixedRotation);
}

Axes Collider::lockedAxes() const {
    return askAbout(*this, &World::lockedAxes);
}

std::optional<float> Collider::topSpeed() const {
    return askAbout(*this, &World::topSpeed);
}

bool Collider::isEnabled() const {
    return askAbout(*this, &World::isEnabled);
}

CollisionGroup Collider::collisionGroup() const {
    return askAbout(*this, &World::collisionGroup);
}

Hitbox Collider::hitbox() const {
    return askAbout(*this, &World::hitbox);
}

HitRules Collider::hitRules() const {
    return askAbout(*this, &World::hitRules);
}

bool Collider::isPartEnabled(std::string_view part) const {
    return askAbout(*this, &World::isPartEnabled, part);
}

Pose Collider::partPose(std::string_view part) const {
    return askAbout(*this, &World::partPose, part);
}

Material Collider::material(std::string_view part) const {
    return askAbout(*this, &World::material, part);
}

std::optional<ForceField> Collider::field(std::string_view part) const {
    return askAbout(*this, &World::field, part);
}

Layers Collider::layers(std::string_view part) const {
    return askAbout(*this, &World::layers, part);
}

Layers Collider::mask(std::string_view part) const {
    return askAbout(*this, &World::mask, part);
}

} // namespace carom
