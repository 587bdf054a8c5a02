// The generator behind every scene. Draws are float32, so each engine and each machine gets the same scene.
#pragma once

#include <carom/core/vec2.hpp>

#include <cmath>
#include <cstdint>

namespace carom::bench {

inline constexpr float tau = 2 * std::numbers::pi_v<float>;

/// The unit vector at an angle in radians.
inline Vec2 heading(float angle) {
    return {std::cos(angle), std::sin(angle)};
}

/// A point with whole coordinates.
inline Vec2 whole(int x, int y) {
    return {static_cast<float>(x), static_cast<float>(y)};
}

/// splitmix64.
class Random {
public:
    explicit Random(std::uint64_t seed) : m_state(seed) {}

    std::uint64_t next() {
        std::uint64_t z = m_state += 0x9E3779B97F4A7C15U;
        z = (z ^ z >> 30U) * 0xBF58476D1CE4E5B9U;
        z = (z ^ z >> 27U) * 0x94D049BB133111EBU;
        return z ^ z >> 31U;
    }

    float between(float low, float high) {
        return low + (high - low) * (static_cast<float>(next() >> 40U) / 16'777'216.0F);
    }

    /// A point of the rectangle from `min` to `max`; x is drawn first.
    Vec2 within(Vec2 min, Vec2 max) {
        const float x = between(min.x, max.x);
        return {x, between(min.y, max.y)};
    }

    /// A vector in any direction; its length is drawn first.
    Vec2 polar(float shortest, float longest) {
        const float reach = between(shortest, longest);
        return reach * heading(between(0, tau));
    }

private:
    std::uint64_t m_state;
};

} // namespace carom::bench
