/// Materials and fields as the leaves of a tree carry them.
#pragma once

#include "geometry/math.hpp"

#include <carom/collision/material.hpp>

namespace carom::detail {

/// A Material with all that it inherits.
struct LeafMaterial {
    static constexpr float ofBody = -1; ///< Stands for the friction or restitution of the body.

    float friction = ofBody;
    float restitution = ofBody;
    float density = 1;
    float surfaceSpeed = 0; ///< Clockwise in the body's frame: the surface moves along perpendicular(outward normal).
    float rollingResistance = 0;
    MaterialId id = 0;

    [[nodiscard]] float frictionOr(float body) const { return friction == ofBody ? body : friction; }
    [[nodiscard]] float restitutionOr(float body) const { return restitution == ofBody ? body : restitution; }
    /// Takes over the values that are set.
    void apply(const Material& material);
    /// Only the values that differ from the default are set.
    [[nodiscard]] Material published() const;

    bool operator==(const LeafMaterial&) const = default;
};

/// A field, and how the node that has it lies in the body's frame.
struct LeafField {
    const ForceField* values = nullptr; ///< In the hitbox or the edits from which the tree was built. Null for none.
    Vec2 center;
    Vec2 xAxis; ///< Unit length.
    bool mirrored = false;
    bool perCell = false; ///< It belongs to a tile, so each cell has a centre of its own.

    /// With its centre and attached vectors in the world, if the body's origin is at `frame` and the leaf in `cell`.
    [[nodiscard]] ForceField placed(const Frame& frame, Vec2 cell) const;
};

/// Calls `visit(member)` with a pointer to each member of Material.
template <typename Visit>
void forEachMaterialValue(const Visit& visit) {
    visit(&Material::friction);
    visit(&Material::restitution);
    visit(&Material::density);
    visit(&Material::surfaceSpeed);
    visit(&Material::rollingResistance);
    visit(&Material::id);
}

/// Sets in `material` the values that `changes` has.
void overlay(Material& material, const Material& changes);
/// Unsets in `material` the values that `changes` has.
void unset(Material& material, const Material& changes);

void checkMaterial(const Material& material);
void checkField(const ForceField& field);

} // namespace carom::detail
