/// Vectors in double precision, which the direct solution of joints needs.
#pragma once

#include "simd/rows.hpp"

namespace carom::detail {

struct Vec2d {
    double x = 0;
    double y = 0;

    [[nodiscard]] static Vec2d of(Vec2 v) { return {v.x, v.y}; }
    [[nodiscard]] Vec2 rounded() const { return {static_cast<float>(x), static_cast<float>(y)}; }
    Vec2d operator+(Vec2d other) const { return {x + other.x, y + other.y}; }
    Vec2d operator-(Vec2d other) const { return {x - other.x, y - other.y}; }
    Vec2d operator*(double factor) const { return {x * factor, y * factor}; }
    [[nodiscard]] double dot(Vec2d other) const { return x * other.x + y * other.y; }
    [[nodiscard]] double cross(Vec2d other) const { return x * other.y - y * other.x; }
    [[nodiscard]] double length() const { return std::sqrt(dot(*this)); }
    [[nodiscard]] Vec2d perpendicular() const { return {-y, x}; }
    /// `rotation` is (cos, sin).
    [[nodiscard]] Vec2d turnedBy(Vec2d rotation) const {
        return {rotation.x * x - rotation.y * y, rotation.y * x + rotation.x * y};
    }
};

/// A value for each of a body's three degrees of freedom, or for each of a joint's three axes.
struct Triple {
    double x = 0;
    double y = 0;
    double angle = 0;

    [[nodiscard]] Vec2d linear() const { return {x, y}; }
    Triple operator+(const Triple& other) const { return {x + other.x, y + other.y, angle + other.angle}; }
    Triple operator-(const Triple& other) const { return {x - other.x, y - other.y, angle - other.angle}; }
    Triple operator*(double factor) const { return {x * factor, y * factor, angle * factor}; }
    Triple operator*(const Triple& other) const { return {x * other.x, y * other.y, angle * other.angle}; }
    Triple& operator+=(const Triple& other) { return *this = *this + other; }
    Triple& operator-=(const Triple& other) { return *this = *this - other; }
    [[nodiscard]] double dot(const Triple& other) const { return x * other.x + y * other.y + angle * other.angle; }
};

inline Triple tripleOf(const Twist& value) {
    return {value.x, value.y, value.angle};
}

inline Twist twistOf(const Triple& value) {
    return {static_cast<float>(value.x), static_cast<float>(value.y), static_cast<float>(value.angle)};
}

inline Twist sum(const Twist& a, const Twist& b) {
    return {a.x + b.x, a.y + b.y, a.angle + b.angle};
}

inline Twist difference(const Twist& a, const Twist& b) {
    return {a.x - b.x, a.y - b.y, a.angle - b.angle};
}

/// (cos, sin). A substep's small turns take a short Taylor series, which is good to 1e-9 up to half a radian.
inline Vec2d rotationBy(double angle) {
    if (std::abs(angle) > 0.5) [[unlikely]]
        return Vec2d::of(rotationOf(angle));
    const double s = angle * angle;
    return {1 + s * (-1. / 2 + s * (1. / 24 + s * (-1. / 720 + s * (1. / 40320)))),
            angle * (1 + s * (-1. / 6 + s * (1. / 120 + s * (-1. / 5040 + s * (1. / 362880)))))};
}

} // namespace carom::detail
