// What Box2D 2.4 and 3 share: metres, at 32 px each.
#pragma once

#include "engines/peer.hpp"

#include <box2d/box2d.h>

namespace carom::bench::box2d {

inline constexpr float metresPerPixel = 1.0F / 32;

enum class Tuning : std::uint8_t {
    Discrete, ///< No continuous collision, and bodies bounce at any speed.
    Defaults
};

inline b2Vec2 metres(Vec2 v) {
    return {v.x * metresPerPixel, v.y * metresPerPixel};
}

inline b2AABB metres(const Rect& rect) {
    return {metres(rect.min), metres(rect.max)};
}

inline Vec2 pixels(b2Vec2 v) {
    return Vec2{v.x, v.y} / metresPerPixel;
}

inline std::array<b2Vec2, 6> cornersOf(const Convex& piece) {
    std::array<b2Vec2, 6> corners{};
    std::ranges::transform(piece.points(), corners.begin(), [](Vec2 point) { return metres(point); });
    return corners;
}

inline b2BodyType typeOf(Pile::Motion motion) {
    if (motion == Pile::Motion::Dynamic)
        return b2_dynamicBody;
    return motion == Pile::Motion::Static ? b2_staticBody : b2_kinematicBody;
}

/// The velocity that takes a pile's pusher from `position` to its target in one step.
inline b2Vec2 pusherVelocity(const Pile::Pusher& pusher, b2Vec2 position) {
    return metres((pusher.target() - pixels(position)) / stepSeconds);
}

/// A hinge's anchor in the frame of one of its bodies.
inline b2Vec2 localAnchor(const Pile& pile, const Pile::Hinge& hinge, std::size_t body) {
    return metres(hinge.anchor - pile.bodies[body].position);
}

/// Converts every part of every pose or hull.
template <typename Target>
std::vector<std::vector<Target>> convertAll(const std::vector<Parts>& objects) {
    std::vector<std::vector<Target>> converted;
    converted.reserve(objects.size());
    for (const Parts& parts : objects)
        converted.emplace_back(parts.begin(), parts.end());
    return converted;
}

template <typename PilePlayer, typename GamePlayer, typename Fighters, typename Bones, typename Ships>
Contender worldContender() {
    return {.name = "box2d-" CAROM_BOX2D_VERSION,
            .pile = starter<PilePlayer>(Tuning::Discrete),
            .sweptPile = starter<PilePlayer>(Tuning::Defaults),
            .game = starter<GamePlayer>(),
            .crowd = starter<CrowdQueries<Fighters>>(),
            .sweptCrowd = starter<CrowdQueries<Fighters>>(),
            .skeletons = starter<CrowdQueries<Bones, Skeletons>>(),
            .bullets = starter<BulletQueries<Ships>>(),
            .bulletBodies = starter<BulletQueries<Ships>>(),
            .rays = starter<RayQueries<Ships>>()};
}

} // namespace carom::bench::box2d
