// Box2D with one thing wrong, for validation to catch.
#pragma once

#include <carom/validation/validation.hpp>

namespace carom::test {

enum class Fault : std::uint8_t {
    FlippedNormal,
    DoubledFriction,
    LostContact, ///< Of the parts named "weak", which a replay does not name: the whole step has to show it.
    UnreportedContact,
    ExtraBounce,
    WeakGravity,
    WrongAnchor, ///< That of the second body, by 4 px.
    WrongPivot,  ///< Both anchors, by 4 px, so that the joint starts closed.
    TiltedAxis,
    IgnoredLowerLimit,
    IgnoredUpperLimit,
    ReversedMotor,
    WeakMotor,
    StiffSpring,
    HalvedLoad,
    IgnoredPartFriction,
    IgnoredPartBounce,
    ReversedBelt,
    IgnoredRollingResistance,
    IgnoredForces,
    IgnoredAngularDamping,
    IgnoredFilter
};

/// With nothing wrong.
[[nodiscard]] BackendFactory box2d();
[[nodiscard]] BackendFactory box2dWith(Fault fault);

} // namespace carom::test
