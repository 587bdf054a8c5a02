/// The bodies, floors and measures that several laws share.
#pragma once

#include "trial.hpp"

namespace carom::laws {

[[nodiscard]] constexpr Tolerance pixels(double amount) {
    return {amount, " px"};
}

/// Restitution 1 and no friction.
[[nodiscard]] BodyDef elasticBall(float radius, Vec2 position, Vec2 velocity = {});
/// A static slab, 20,000 px long, whose top runs through `surface`.
[[nodiscard]] BodyDef slab(float friction, Pose surface = {});
/// The corners of a regular polygon about the origin, clockwise from the x axis, joined by segments.
[[nodiscard]] std::vector<Hitbox> ringOfSegments(float radius, int count);
/// Four boxes just outside a rectangle. The top and bottom ones cover the corners.
[[nodiscard]] Hitbox frameAround(const Rect& inside, float thickness);

/// At most half as high as it is wide, which no friction below 2 can tip.
[[nodiscard]] Vec2 flatSize(Trial& trial);

[[nodiscard]] World worldWithGravity(const Trial& trial, float strength = gravity);
/// A world with gravity and a level slab whose top is centred on `place`. The company is at the slab's left end.
[[nodiscard]] World worldOnSlab(const Trial& trial, float friction, float strength = gravity, Vec2 place = {});

/// Of motion and of spin.
[[nodiscard]] double kineticEnergy(const World& world, std::span<const BodyId> bodies);
/// The height in px at which a body in free flight has its peak, which mostly falls between two steps.
[[nodiscard]] double peakHeight(const World& world, BodyId body);

} // namespace carom::laws
