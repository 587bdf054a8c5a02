/// How the materials of two leaves combine.
#pragma once

#include "model/body.hpp"
#include "model/contacts.hpp"

namespace carom::detail {

/// No leaf of the body has a larger restitution.
inline float mostRestitutionOf(const Body& body) {
    return std::max(body.restitution, body.tree->mostRestitution);
}

inline float frictionOf(float a, float b) {
    return a == b ? a : std::sqrt(a * b);
}

inline ContactMaterial materialOf(const Body& a, const Leaf& leafA, const Body& b, const Leaf& leafB) {
    if (!leafA.hasMaterial && !leafB.hasMaterial) [[likely]]
        return {frictionOf(a.friction, b.friction), std::max(a.restitution, b.restitution)};
    const LeafMaterial& first = leafA.material;
    const LeafMaterial& second = leafB.material;
    const float radius = std::max(leafA.radius() + a.extraRadius, b.isDynamic() ? leafB.radius() + b.extraRadius : 0);
    return {frictionOf(first.frictionOr(a.friction), second.frictionOr(b.friction)),
            std::max(first.restitutionOr(a.restitution), second.restitutionOr(b.restitution)),
            first.surfaceSpeed + second.surfaceSpeed,
            std::max(first.rollingResistance, second.rollingResistance) * radius,
            first.id,
            second.id};
}

} // namespace carom::detail
