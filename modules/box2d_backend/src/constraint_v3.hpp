#pragma once

#include "constraint.hpp"

#include <box2d/box2d.h>

#include <cmath>
#include <memory>

namespace carom::box2d {

inline constexpr int subSteps = 4; // The value that Box2D's manual suggests.

/// Box2D's own b2MakeRot is off by up to a tenth of a degree.
inline b2Rot rotationOf(float angle) {
    return {std::cos(angle), std::sin(angle)};
}

[[nodiscard]] std::unique_ptr<Constraint> makeConstraint(b2WorldId world, b2BodyId a, b2BodyId b);

/// After each step: tells the constraints which of them were overloaded for only a part of it.
void noteJerks(b2WorldId world);

} // namespace carom::box2d
