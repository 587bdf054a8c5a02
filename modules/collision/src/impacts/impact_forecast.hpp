#pragma once

#include "collide/verdict.hpp"

namespace carom::detail {

/// The next impact of two bodies, if both keep their motions.
struct Forecast {
    IdPair bodies{};
    float time = infinity; ///< Seconds into the step.
    Proximity near{};      ///< From where the first body's pivot began the step. With no points: look again then.
    const Leaf* leafA = nullptr;
    const Leaf* leafB = nullptr;
    bool ofCore = false;   ///< It is the first leaf's core that meets a wall.
    float coreParting = 0; ///< px/s at which the core's path must then part from it.
    float coreLift =
        0; ///< px by which the body is moved away at once, so that a core that keeps sinking cannot get through.

    /// Takes in a later forecast if it is the same meeting with the same surface, so that a floor in pieces acts as
    /// one. `speed` is that of the approach, or more.
    void absorb(const Forecast& other, float speed);
};

/// True if two active bodies that have just had an impact along `normal` surely have no other. It is quicker than a
/// forecast.
[[nodiscard]] bool partForGood(const Paths& paths, const Body& a, const Body& b, Vec2 normal, const ContactVeto& veto);

/// Looks from `now` to the end of the step. The first body is dynamic. Returns false if there is no impact.
///
/// Leaves with one of the `lasting` contacts may overlap, and so may leaves that overlap already. Against a *wall*,
/// which is any body that is not dynamic, such a leaf still has a *core* that may not: a small disc about its centre.
[[nodiscard]] bool forecast(const State& state, const Paths& paths, IdPair bodies, float now,
                            std::span<const LeafContact> lasting, const PairContext& around, Forecast& result);

} // namespace carom::detail
