/// The parts of direction(). They are inline, so that the collision module can compile them as vector code.
#pragma once

#include <carom/core/vec2.hpp>

#include <bit>
#include <cmath>
#include <cstdint>

namespace carom::detail {

/// The angle in radians, less whole turns if it is too large for directionOfAny().
inline double boundedRadians(Angle angle) {
    const double x = angle.asPreciseRadians();
    return std::abs(x) < 1e9 ? x : angle.wrapped().asPreciseRadians();
}

/// Taylor series, good to 1e-11 within an eighth of a turn. Their terms are summed in pairs (Estrin's scheme), so that
/// few multiplications wait for each other.
inline Vec2 directionOfSmall(double x) {
    const double s = x * x;
    const double ss = s * s;
    const double sine =
        x + x * s * ((-1. / 6 + s * (1. / 120)) + ss * ((-1. / 5040 + s * (1. / 362880)) + ss * (-1. / 39916800)));
    const double cosine = (1 - s / 2) + ss * ((1. / 24 + s * (-1. / 720)) +
                                              ss * ((1. / 40320 + s * (-1. / 3628800)) + ss * (1. / 479001600)));
    return {static_cast<float>(cosine), static_cast<float>(sine) + 0.F};
}

/// It has no branch, and gives a small angle the same bits as directionOfSmall() does.
inline Vec2 directionOfAny(double x) {
    constexpr double pi = std::numbers::pi;
    const double half = std::abs(x) > pi / 4 ? 0.5 : 0;
    const auto quarters = static_cast<int>(x * (2 / pi) + std::copysign(half, x));
    const double rest = x - quarters * (pi / 2);
    const Vec2 v = directionOfSmall(std::abs(rest) < half * 2e-14 ? 0 : rest);
    // Each quarter turn swaps the two, and every second one negates each.
    const auto turn = static_cast<std::uint32_t>(quarters);
    const auto bitsOf = [](float value) { return std::bit_cast<std::uint32_t>(value); };
    const std::uint32_t cosine = bitsOf(v.x) ^ (turn & 2U) << 30U;
    const std::uint32_t sine = bitsOf(std::bit_cast<float>(bitsOf(v.y) ^ ((turn + 1) & 2U) << 30U) + 0.F);
    const std::uint32_t swap = (cosine ^ sine) & (0U - (turn & 1U));
    return {std::bit_cast<float>(cosine ^ swap), std::bit_cast<float>(sine ^ swap)};
}

} // namespace carom::detail
