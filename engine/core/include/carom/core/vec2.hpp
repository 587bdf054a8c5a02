#pragma once

#include <carom/core/angle.hpp>

#include <concepts>

namespace carom {

struct Vec2;

/// Another library's pair of floats, such as sf::Vector2f.
template <typename T>
concept ForeignVec2 = !std::same_as<T, Vec2> && std::same_as<decltype(T::x), float> &&
                      std::same_as<decltype(T::y), float> && sizeof(T) == 2 * sizeof(float);

/// A point or a vector, in pixels unless stated: x to the right, y down. Converts to and from sf::Vector2f.
struct Vec2 {
    float x = 0; ///< To the right.
    float y = 0; ///< Down.

    /// The vector (0, 0).
    constexpr Vec2() = default;
    /// The vector (x, y).
    constexpr Vec2(float xValue, float yValue) : x(xValue), y(yValue) {}

    /// Converts from another library's vector.
    template <ForeignVec2 T>
    constexpr Vec2(const T& other) : x(other.x), y(other.y) {}

    /// Converts to another library's vector.
    template <ForeignVec2 T>
    constexpr operator T() const {
        return T{x, y};
    }

    /// Compares every field.
    constexpr bool operator==(const Vec2&) const = default;
    /// The opposite vector.
    constexpr Vec2 operator-() const { return {-x, -y}; }
    /// The sum of two vectors.
    constexpr Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
    /// The difference of two vectors.
    constexpr Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
    /// The vector times a number.
    constexpr Vec2 operator*(float factor) const { return {x * factor, y * factor}; }
    /// The vector divided by a number.
    constexpr Vec2 operator/(float divisor) const { return {x / divisor, y / divisor}; }
    /// Adds another vector to this one.
    constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
    /// Takes another vector from this one.
    constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
    /// Multiplies this vector by a number.
    constexpr Vec2& operator*=(float factor) { return *this = *this * factor; }
    /// Divides this vector by a number.
    constexpr Vec2& operator/=(float divisor) { return *this = *this / divisor; }
    friend constexpr Vec2 operator*(float factor, Vec2 v) { return v * factor; }
};

// These are compiled into the library, out of reach of a program's own flags, and give the same bits everywhere.

/// The dot product: the lengths of the two vectors times the cosine of the angle between them.
[[nodiscard]] float dot(Vec2 a, Vec2 b);
/// Positive when `b` points clockwise of `a` on screen.
[[nodiscard]] float cross(Vec2 a, Vec2 b);
/// The length of a vector.
[[nodiscard]] float length(Vec2 v);
/// `v` at length 1; the zero vector stays zero.
[[nodiscard]] Vec2 normalized(Vec2 v);
/// `v` turned a quarter turn clockwise on screen.
[[nodiscard]] Vec2 perpendicular(Vec2 v);
/// The part of `v` that lies along `axis`, which may have any length; zero if `axis` is zero.
[[nodiscard]] Vec2 project(Vec2 v, Vec2 axis);
/// `v` mirrored in a surface with this normal, which may have any length.
[[nodiscard]] Vec2 reflect(Vec2 v, Vec2 normal);
/// `from` at 0 and `to` at 1.
[[nodiscard]] Vec2 lerp(Vec2 from, Vec2 to, float fraction);
/// `v` turned by `angle`, clockwise on screen.
[[nodiscard]] Vec2 rotated(Vec2 v, Angle angle);
/// The unit vector (cos, sin); exact at multiples of 90 degrees.
[[nodiscard]] Vec2 direction(Angle angle);
/// The angle from the x axis to `v`, between -180 and 180 degrees; zero for the zero vector.
[[nodiscard]] Angle angleOf(Vec2 v);

/// An upright rectangle.
struct Rect {
    Vec2 min; ///< The top left corner.
    Vec2 max; ///< The bottom right corner.

    /// Compares every field.
    constexpr bool operator==(const Rect&) const = default;
    /// The width and height.
    [[nodiscard]] constexpr Vec2 size() const { return max - min; }
    /// The point in the middle.
    [[nodiscard]] constexpr Vec2 center() const { return (min + max) * 0.5F; }

    /// The edge counts as inside.
    [[nodiscard]] constexpr bool contains(Vec2 point) const {
        return min.x <= point.x && point.x <= max.x && min.y <= point.y && point.y <= max.y;
    }
};

} // namespace carom
