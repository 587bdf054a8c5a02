/// Flying a dynamic body by easing its velocity, so that knocks still show.
#pragma once

#include <carom/collision_plugin/collider.hpp>
#include <carom/engine/engine.hpp>

#include <algorithm>

namespace game {

/// `grip` is the share of the difference that it makes up in a second.
inline void steer(carom::Object object, carom::Vec2 velocity, float grip) {
    auto& collider = object.get<carom::Collider>();
    collider.setVelocity(lerp(collider.velocity(), velocity, grip * carom::Engine::stepSeconds));
}

/// Turns it towards a point, by at most `fastest` a second.
inline void face(carom::Object object, carom::Vec2 point, carom::Angle fastest) {
    const carom::Angle error = (angleOf(point - object.position()) - object.angle()).wrapped();
    object.get<carom::Collider>().setSpin(std::clamp(error * 8, -fastest, fastest));
}

/// Comes due at an interval.
struct Timer {
    float left = 0; ///< Seconds.

    bool due(float seconds, float interval) {
        left -= seconds;
        if (left > 0)
            return false;
        left = interval;
        return true;
    }
};

} // namespace game
