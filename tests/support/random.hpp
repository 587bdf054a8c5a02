// Seeded random numbers and shapes that are the same with every standard library.
#pragma once

#include <carom/collision/geometry.hpp>

#include <cstdint>

namespace carom::test {

/// SplitMix64. Draw in separate statements or inside braces: the order of a call's arguments is up to the compiler.
class Random {
public:
    explicit Random(std::uint64_t seed) : m_state(seed) {}

    std::uint64_t bits() {
        std::uint64_t z = m_state += 0x9E3779B97F4A7C15U;
        z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
        z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
        return z ^ (z >> 31U);
    }

    float uniform(float low, float high) { return low + (high - low) * (static_cast<float>(bits() >> 40U) * 0x1p-24F); }
    /// From 0 to `count` - 1.
    std::size_t below(std::size_t count) { return static_cast<std::size_t>(bits() % count); }
    /// Both ends included.
    int between(int low, int high) { return low + static_cast<int>(below(static_cast<std::size_t>(high - low) + 1)); }
    bool chance(float probability) { return uniform(0, 1) < probability; }
    Angle angle() { return degrees(uniform(-180, 180)); }
    /// Within `reach` of the origin on both axes.
    Vec2 point(float reach) { return point({{-reach, -reach}, {reach, reach}}); }
    Vec2 point(const Rect& area) { return {uniform(area.min.x, area.max.x), uniform(area.min.y, area.max.y)}; }
    Pose pose(float reach) { return {point(reach), angle()}; }

    template <typename List>
    auto& pick(List& list) {
        return list[below(list.size())];
    }

    /// Corners on a circle of radius `size`.
    Polygon polygon(Vec2 center, float size) {
        std::vector<Vec2> corners(3 + below(limits::polygonPoints - 2));
        const Angle sector = degrees(360) / static_cast<double>(corners.size());
        Angle start = angle();
        for (Vec2& corner : corners) {
            corner = center + direction(start + sector * uniform(0, 0.7F)) * size;
            start += sector;
        }
        return Polygon{corners};
    }

    /// Alternative number `kind` of Shape, near the origin and reaching about `size` from its centre.
    Shape shape(std::size_t kind, float size) {
        const Vec2 center = point(size / 4);
        const float reach = uniform(size / 3, size);
        const Vec2 half = direction(angle()) * reach;
        switch (kind) {
        case 0:
            return Circle{center, reach};
        case 1:
            return Box{center, {2 * reach, uniform(size / 4, 2 * size)}};
        case 2:
            return Capsule{center - half, center + half, uniform(size / 8, size / 2)};
        case 3:
            return Segment{center - half, center + half};
        default:
            return polygon(center, reach);
        }
    }

    Shape shape(float size) { return shape(below(std::variant_size_v<Shape>), size); }

private:
    std::uint64_t m_state;
};

} // namespace carom::test
