#include "hitbox/material.hpp"

#include "geometry/check.hpp"

namespace carom::detail {

void LeafMaterial::apply(const Material& material) {
    friction = material.friction.value_or(friction);
    restitution = material.restitution.value_or(restitution);
    density = material.density.value_or(density);
    surfaceSpeed = material.surfaceSpeed.value_or(surfaceSpeed);
    rollingResistance = material.rollingResistance.value_or(rollingResistance);
    id = material.id.value_or(id);
}

Material LeafMaterial::published() const {
    const auto ifSet = [this](auto member) {
        return this->*member != LeafMaterial{}.*member ? std::optional{this->*member} : std::nullopt;
    };
    return {ifSet(&LeafMaterial::friction),     ifSet(&LeafMaterial::restitution),       ifSet(&LeafMaterial::density),
            ifSet(&LeafMaterial::surfaceSpeed), ifSet(&LeafMaterial::rollingResistance), ifSet(&LeafMaterial::id)};
}

ForceField LeafField::placed(const Frame& frame, Vec2 cell) const {
    ForceField field = *values;
    field.center = frame.apply(perCell ? center + cell : center);
    if (field.attached) {
        for (Vec2* vector : {&field.flow, &field.gravity, &field.push})
            *vector = turn(frame.rotation, turn(xAxis, {vector->x, mirrored ? -vector->y : vector->y}));
    }
    return field;
}

void overlay(Material& material, const Material& changes) {
    forEachMaterialValue([&](auto member) {
        if (changes.*member)
            material.*member = changes.*member;
    });
}

void unset(Material& material, const Material& changes) {
    forEachMaterialValue([&](auto member) {
        if (changes.*member)
            (material.*member).reset();
    });
}

void checkMaterial(const Material& material) {
    checkRange("friction", material.friction.value_or(0), 0, limits::friction);
    checkRange("restitution", material.restitution.value_or(0), 0, limits::restitution);
    checkRange("density", material.density.value_or(0), 0, limits::density);
    checkRange("surface speed", material.surfaceSpeed.value_or(0), -limits::speed, limits::speed);
    checkRange("rolling resistance", material.rollingResistance.value_or(0), 0, limits::friction);
}

void checkField(const ForceField& field) {
    checkRange("the field's density", field.density, 0, limits::density);
    checkRange("the field's drag", field.drag, 0, limits::drag);
    checkVector("the field's flow", field.flow, limits::speed);
    checkVector("the field's gravity", field.gravity, limits::acceleration);
    checkVector("the field's push", field.push, limits::force);
    checkVector("the field's center", field.center);
    checkRange("the field's point gravity", field.pointGravity, -limits::acceleration, limits::acceleration);
    checkRange("the field's point push", field.pointPush, -limits::force, limits::force);
    checkSize("the field's falloff radius", field.falloffRadius);
    checkRange("the field's world gravity", field.worldGravity, -limits::gravityScale, limits::gravityScale);
}

} // namespace carom::detail
