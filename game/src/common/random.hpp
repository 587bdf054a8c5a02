#pragma once

#include <carom/core/vec2.hpp>

#include <cstdint>
#include <random>

namespace game {

/// Seeded numbers. The standard distributions differ between libraries, so they are not used.
class Random {
public:
    explicit Random(std::uint32_t seed) : m_bits(seed) {}

    float between(float low, float high) { return low + (high - low) * static_cast<float>(m_bits() >> 8U) / 0x1p24F; }
    bool chance(float probability) { return between(0, 1) < probability; }
    /// From 0 to count - 1.
    std::size_t below(std::size_t count) { return m_bits() % count; }
    carom::Angle angle() { return carom::degrees(between(-180, 180)); }

    /// In any direction, with a length in this range.
    carom::Vec2 vector(float shortest, float longest) {
        const float size = between(shortest, longest);
        return direction(angle()) * size;
    }

    /// At least `margin` from the edges.
    carom::Vec2 inside(const carom::Rect& area, float margin) {
        return {between(area.min.x + margin, area.max.x - margin), between(area.min.y + margin, area.max.y - margin)};
    }

private:
    std::mt19937 m_bits;
};

} // namespace game
