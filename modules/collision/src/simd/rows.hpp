/// The units in which vector code sees data.
#pragma once

#include "geometry/math.hpp"

#include <array>

namespace carom::detail {

/// Data is always laid out 16 wide, whatever the processor's width.
inline constexpr unsigned lanes = 16;
using Row = std::array<float, lanes>;
using BitRow = std::array<std::uint32_t, lanes>;

/// A velocity, a displacement or an acceleration of one body.
struct alignas(16) Twist {
    float x = 0;
    float y = 0;
    float angle = 0;
    float unused = 0;

    [[nodiscard]] Vec2 linear() const { return {x, y}; }
};

} // namespace carom::detail
