// Trigonometry from additions, multiplications and divisions alone, which IEEE 754 rounds alike on every machine.
#include "direction.hpp"

namespace carom {
namespace {

constexpr double pi = std::numbers::pi;

// For 0 <= x <= 1. Halving the angle twice brings the series within 1e-11 in seven terms.
double smallArcTangent(double x) {
    for (int halving = 0; halving < 2; ++halving)
        x /= 1 + std::sqrt(1 + x * x);
    double sum = 0;
    for (int odd = 13; odd > 0; odd -= 2)
        sum = 1. / odd - x * x * sum;
    return 4 * x * sum;
}

} // namespace

Angle Angle::wrapped() const {
    return Angle{std::remainder(m_radians, 2 * pi)};
}

Vec2 direction(Angle angle) {
    const double x = detail::boundedRadians(angle);
    return std::abs(x) > pi / 4 ? detail::directionOfAny(x) : detail::directionOfSmall(x);
}

Angle angleOf(Vec2 v) {
    const double x = std::abs(v.x);
    const double y = std::abs(v.y);
    if (x == 0 && y == 0)
        return {};
    const double acute = y <= x ? smallArcTangent(y / x) : pi / 2 - smallArcTangent(x / y);
    const double upper = v.x < 0 ? pi - acute : acute;
    return radians(v.y < 0 ? -upper : upper);
}

} // namespace carom
