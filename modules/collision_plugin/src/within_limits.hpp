#pragma once

#include <carom/core/limits.hpp>
#include <carom/core/vec2.hpp>

#include <algorithm>

namespace carom {

/// The nearest point that objects and queries accept.
inline Vec2 withinLimits(Vec2 point) {
    return {std::clamp(point.x, -limits::coordinate, limits::coordinate),
            std::clamp(point.y, -limits::coordinate, limits::coordinate)};
}

} // namespace carom
