#pragma once

#include <carom/core/vec2.hpp>

#include <ostream>

namespace carom {

inline std::ostream& operator<<(std::ostream& out, Vec2 point) {
    return out << '(' << point.x << ", " << point.y << ')';
}

/// Equal to any point within `slack` px.
struct Near {
    Vec2 point;
    float slack = 1e-3F;

    friend bool operator==(Vec2 other, const Near& wanted) { return length(other - wanted.point) <= wanted.slack; }
    friend std::ostream& operator<<(std::ostream& out, const Near& wanted) { return out << "about " << wanted.point; }
};

} // namespace carom
