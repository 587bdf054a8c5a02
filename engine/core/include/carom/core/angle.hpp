#pragma once

#include <compare>
#include <numbers>

namespace carom {

/// An angle, or an angle per second. Positive turns clockwise on screen. Make one with degrees() or radians().
/// It is held in double precision, so a float in either unit comes back unchanged.
class Angle {
public:
    /// An angle of zero.
    constexpr Angle() = default;

    /// The angle in degrees.
    [[nodiscard]] constexpr float asDegrees() const { return static_cast<float>(m_radians / perDegree); }
    /// The angle in radians.
    [[nodiscard]] constexpr float asRadians() const { return static_cast<float>(m_radians); }
    /// The angle in radians, without rounding it to a float.
    [[nodiscard]] constexpr double asPreciseRadians() const { return m_radians; }

    /// The same direction, between -180 and 180 degrees.
    [[nodiscard]] Angle wrapped() const;

    /// Orders by each field in turn.
    constexpr auto operator<=>(const Angle&) const = default;
    /// The same angle the other way round.
    constexpr Angle operator-() const { return Angle{-m_radians}; }
    /// The sum, which is not wrapped.
    constexpr Angle operator+(Angle other) const { return Angle{m_radians + other.m_radians}; }
    /// The difference, which is not wrapped.
    constexpr Angle operator-(Angle other) const { return Angle{m_radians - other.m_radians}; }
    /// The angle times a number.
    constexpr Angle operator*(double factor) const { return Angle{m_radians * factor}; }
    /// The angle divided by a number.
    constexpr Angle operator/(double divisor) const { return Angle{m_radians / divisor}; }
    /// Adds another angle to this one.
    constexpr Angle& operator+=(Angle other) { return *this = *this + other; }
    /// Takes another angle from this one.
    constexpr Angle& operator-=(Angle other) { return *this = *this - other; }
    friend constexpr Angle operator*(double factor, Angle angle) { return angle * factor; }

    friend constexpr Angle degrees(double value);
    friend constexpr Angle radians(double value);

private:
    static constexpr double perDegree = std::numbers::pi / 180;

    constexpr explicit Angle(double value) : m_radians(value) {}

    double m_radians = 0;
};

/// Makes an angle from a number of degrees.
[[nodiscard]] constexpr Angle degrees(double value) {
    return Angle{value * Angle::perDegree};
}

/// Makes an angle from a number of radians.
[[nodiscard]] constexpr Angle radians(double value) {
    return Angle{value};
}

} // namespace carom
