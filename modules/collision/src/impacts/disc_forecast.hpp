/// Forecasts in closed form, for discs and for the circles around other bodies.
#pragma once

#include "impacts/impact_forecast.hpp"
#include "impacts/time_of_impact.hpp"

namespace carom::detail {

enum class DiscOutcome : std::uint8_t { Miss, Impact, Unknown };

/// Two discs whose verdict, if they touch, is always to strike.
inline bool arePlainDiscs(const Body& a, const Body& b, const ContactVeto& veto) {
    return a.disc && b.disc && !veto.concerns(a, b);
}

inline bool fallAlike(const Paths& paths, const Body& a, const Body& b) {
    return paths.motions[a.slot].acceleration == paths.motionOf(b).acceleration;
}

/// How the pivot of one body lies and moves against that of another.
struct Bearing {
    Bearing(const Paths& paths, const Body& a, const Body& b, float now)
        : apart((b.center - a.center) + (paths.motionOf(b).offsetAt(now) - paths.motions[a.slot].offsetAt(now))),
          velocity(paths.motionOf(b).velocityAt(now) - paths.motions[a.slot].velocityAt(now)),
          closing(-(double{apart.x} * velocity.x + double{apart.y} * velocity.y)) {}

    Vec2 apart;
    Vec2 velocity;
    double closing; ///< The speed at which they close, times their distance.
};

/// Makes the forecast of two discs that touch at `time`, when the second lies `apart` from the first.
CAROM_INLINE DiscOutcome discsMeet(const Paths& paths, const Body& a, const Body& b, float time, Vec2 apart,
                                   Forecast& result) {
    const Vec2 normal = unitOr(apart, {1, 0});
    result.time = std::min(time, paths.seconds);
    // Field by field: copying a record that has just been written stalls the processor.
    Proximity& near = result.near;
    near.distance = 0;
    near.normal = normal;
    near.points[0] = paths.motions[a.slot].offsetAt(result.time) + normal * reachOf(a);
    near.points[1] = {};
    near.gaps = {};
    near.count = 1;
    near.face = Face::Neither;
    result.leafA = a.tree->solidLeaf().leaf;
    result.leafB = b.tree->solidLeaf().leaf;
    result.ofCore = false;
    result.coreParting = result.coreLift = 0;
    return DiscOutcome::Impact;
}

/// In closed form, for plain discs that are apart and fall alike.
inline DiscOutcome forecastDiscs(const Paths& paths, const Body& a, const Body& b, float now, Forecast& result) {
    const auto [apart, velocity, closing] = Bearing{paths, a, b, now};
    const float radii = reachOf(a) + reachOf(b);
    const double outside = double{apart.x} * apart.x + double{apart.y} * apart.y - double{radii} * radii;
    const double squaredSpeed = double{velocity.x} * velocity.x + double{velocity.y} * velocity.y;
    // They part, or pass each other by, or are still apart and closing when the step ends. One branch serves all three.
    const double left = paths.seconds - now;
    const double room = closing * closing - squaredSpeed * outside;
    const double stillClosing = closing - left * squaredSpeed;
    const double outsideAtEnd = outside - left * (closing + stillClosing);
    if (std::max({-closing, -room, std::min(outsideAtEnd, stillClosing)}) >= 0)
        return DiscOutcome::Miss;
    if (outside <= 4 * tolerance::touch * radii)
        return DiscOutcome::Unknown;
    const auto wait = static_cast<float>(outside / (closing + std::sqrt(room)));
    return discsMeet(paths, a, b, now + wait, apart + velocity * wait, result);
}

/// For plain discs that are pulled differently, so that one goes along a parabola against the other. Each round goes
/// as far as the gap along the line of their centres allows.
CAROM_NOINLINE inline DiscOutcome forecastCurvedDiscs(const Paths& paths, const Body& a, const Body& b, float now,
                                                      Forecast& result) {
    constexpr int mostRounds = 6;
    const Bearing start{paths, a, b, now};
    const Motion way{.offset = start.apart,
                     .time = now,
                     .velocity = start.velocity,
                     .acceleration = paths.motionOf(b).acceleration - paths.motions[a.slot].acceleration};
    const float radii = reachOf(a) + reachOf(b);
    float time = now;
    for (int round = 0; round < mostRounds; ++round) {
        const Vec2 apart = way.offsetAt(time);
        const Vec2 normal = unitOr(apart, {1, 0});
        const float gap = dot(apart, normal) - radii;
        if (round > 0 && gap <= tolerance::touch)
            return discsMeet(paths, a, b, time, apart, result);
        time += firstRoot(std::max(gap, 0.F), dot(way.velocityAt(time), normal), dot(way.acceleration, normal));
        if (time > paths.seconds)
            return DiscOutcome::Miss;
        // Whether discs that touch already strike or rest is the general search's business.
        if (round == 0 && gap <= 2 * tolerance::touch)
            break;
    }
    return DiscOutcome::Unknown;
}

/// Whether the circles around two bodies' solids keep apart for the rest of the step.
inline bool passEachOtherBy(const Paths& paths, const Body& a, const Body& b, float now) {
    const Bearing bearing{paths, a, b, now};
    const float left = paths.seconds - now;
    const Vec2 move = bearing.velocity * left;
    const float bend = manhattan(paths.motions[a.slot].acceleration - paths.motionOf(b).acceleration) * left * left / 2;
    const float reach = reachOf(a) + reachOf(b) + (a.stride + b.stride) + bend + tolerance::contactMargin +
                        padding(manhattan(bearing.apart) + manhattan(move));
    return squaredMiss(-bearing.apart, move) > reach * reach;
}

} // namespace carom::detail
