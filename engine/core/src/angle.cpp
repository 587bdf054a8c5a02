// Trigonometry from additions, multiplications and divisions alone, which IEEE 754 rounds alike on every machine.
#include <carom/core/vec2.hpp>

#include <array>
#include <cmath>

namespace carom {
namespace {

constexpr double pi = std::numbers::pi;

// Taylor series, good to 1e-11 within an eighth of a turn. Their terms are summed in pairs (Estrin's scheme), so that
// few multiplications wait for each other.
Vec2 smallDirection(double x) {
    const double s = x * x;
    const double ss = s * s;
    const double sine =
        x + x * s * ((-1. / 6 + s * (1. / 120)) + ss * ((-1. / 5040 + s * (1. / 362880)) + ss * (-1. / 39916800)));
    const double cosine = (1 - s / 2) + ss * ((1. / 24 + s * (-1. / 720)) +
                                              ss * ((1. / 40320 + s * (-1. / 3628800)) + ss * (1. / 479001600)));
    return {static_cast<float>(cosine), static_cast<float>(sine)};
}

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
    double x = angle.asPreciseRadians();
    if (!(std::abs(x) < 1e9))
        x = angle.wrapped().asPreciseRadians();
    if (!(std::abs(x) > pi / 4))
        return smallDirection(x);
    const auto quarters = static_cast<long long>(x * (2 / pi) + std::copysign(0.5, x));
    const double rest = x - static_cast<double>(quarters) * (pi / 2);
    const Vec2 v = smallDirection(std::abs(rest) < 1e-14 ? 0 : rest);
    // A table, since the processor cannot predict the quarter.
    const std::array<float, 4> turned{v.x, v.y, -v.x, 0 - v.y};
    const auto back = static_cast<std::size_t>(-quarters);
    return {turned[back % 4], turned[(back + 1) % 4]};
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
