#pragma once

#include <compare>
#include <numbers>

namespace carom {

/// An angle, or an angle per second. Positive turns clockwise on screen. Make one with degrees() or radians().
/// It is held in double precision, so a float in either unit comes back unchanged.
class Angle {
public:
    constexpr Angle() = default;

    [[nodiscard]] constexpr float asDegrees() const { return static_cast<float>(m_radians / perDegree); }
    [[nodiscard]] constexpr float asRadians() const { return static_cast<float>(m_radians); }
    [[nodiscard]] constexpr double asPreciseRadians() const { return m_radians; }

    /// The same direction, between -180 and 180 degrees.
    [[nodiscard]] Angle wrapped() const;

    constexpr auto operator<=>(const Angle&) const = default;
    constexpr Angle operator-() const { return Angle{-m_radians}; }
    constexpr Angle operator+(Angle other) const { return Angle{m_radians + other.m_radians}; }
    constexpr Angle operator-(Angle other) const { return Angle{m_radians - other.m_radians}; }
    constexpr Angle operator*(double factor) const { return Angle{m_radians * factor}; }
    constexpr Angle operator/(double divisor) const { return Angle{m_radians / divisor}; }
    constexpr Angle& operator+=(Angle other) { return *this = *this + other; }
    constexpr Angle& operator-=(Angle other) { return *this = *this - other; }
    friend constexpr Angle operator*(double factor, Angle angle) { return angle * factor; }

    friend constexpr Angle degrees(double value);
    friend constexpr Angle radians(double value);

private:
    static constexpr double perDegree = std::numbers::pi / 180;

    constexpr explicit Angle(double value) : m_radians(value) {}

    double m_radians = 0;
};

[[nodiscard]] constexpr Angle degrees(double value) {
    return Angle{value * Angle::perDegree};
}

[[nodiscard]] constexpr Angle radians(double value) {
    return Angle{value};
}

} // namespace carom
