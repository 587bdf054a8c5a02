#pragma once

#include <carom/core/vec2.hpp>

#include <cmath>

namespace carom::fitting {

/// A point or vector in double precision.
struct Precise {
    double x = 0;
    double y = 0;

    Precise() = default;
    Precise(double xValue, double yValue) : x(xValue), y(yValue) {}
    Precise(Vec2 v) : x(v.x), y(v.y) {}

    Precise operator+(Precise other) const { return {x + other.x, y + other.y}; }
    Precise operator-(Precise other) const { return {x - other.x, y - other.y}; }
    Precise operator*(double factor) const { return {x * factor, y * factor}; }

    [[nodiscard]] double dot(Precise other) const { return x * other.x + y * other.y; }
    [[nodiscard]] double cross(Precise other) const { return x * other.y - y * other.x; }
    [[nodiscard]] double length() const { return std::sqrt(dot(*this)); }
    /// A quarter turn clockwise on screen.
    [[nodiscard]] Precise turned() const { return {-y, x}; }
    [[nodiscard]] Vec2 rounded() const { return {static_cast<float>(x), static_cast<float>(y)}; }
};

} // namespace carom::fitting
