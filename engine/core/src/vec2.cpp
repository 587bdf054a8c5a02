#include <carom/core/vec2.hpp>

#include <cmath>

namespace carom {

float dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.y * b.y;
}

float cross(Vec2 a, Vec2 b) {
    return a.x * b.y - a.y * b.x;
}

float length(Vec2 v) {
    const double x = v.x;
    const double y = v.y;
    return static_cast<float>(std::sqrt(x * x + y * y));
}

Vec2 normalized(Vec2 v) {
    const float size = length(v);
    return size > 0 ? v / size : Vec2{};
}

Vec2 perpendicular(Vec2 v) {
    return {-v.y, v.x};
}

Vec2 project(Vec2 v, Vec2 axis) {
    const Vec2 unit = normalized(axis);
    return unit * dot(v, unit);
}

Vec2 reflect(Vec2 v, Vec2 normal) {
    return v - project(v, normal) * 2;
}

Vec2 lerp(Vec2 from, Vec2 to, float fraction) {
    return from + (to - from) * fraction;
}

Vec2 rotated(Vec2 v, Angle angle) {
    const Vec2 turn = direction(angle);
    return {turn.x * v.x - turn.y * v.y, turn.y * v.x + turn.x * v.y};
}

} // namespace carom
