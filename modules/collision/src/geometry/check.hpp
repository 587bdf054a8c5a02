/// Checks on users' numbers. Each throws Error with the quantity's name, its value and what is allowed.
#pragma once

#include <carom/collision/geometry.hpp>

#include <cmath>
#include <string>
#include <string_view>

namespace carom::detail {

[[noreturn]] void refuse(std::string_view what, double value, double least, double most);
std::string text(double value);
std::string inQuotes(std::string_view name);
/// Such as `"a", "b"`, cut short if there are very many; "none" if there are none.
std::string listed(std::span<const std::string> names);

inline void checkRange(std::string_view what, double value, double least, double most) {
    if (!(value >= least && value <= most)) [[unlikely]]
        refuse(what, value, least, most);
}

inline void checkVector(std::string_view what, Vec2 v, float limit = limits::coordinate) {
    if (!(std::abs(v.x) <= limit && std::abs(v.y) <= limit)) [[unlikely]]
        refuse(what, std::abs(v.x) <= limit ? v.y : v.x, -limit, limit);
}

inline void checkSize(std::string_view what, float size) {
    checkRange(what, size, 0, limits::coordinate);
}

inline void checkPose(Pose pose, std::string_view what = "position") {
    checkVector(what, pose.position);
    // The first test spares nearly every pose a division.
    if (!(std::abs(pose.angle.asPreciseRadians()) < 1e9)) [[unlikely]]
        checkRange("angle", pose.angle.asDegrees(), -limits::angle, limits::angle);
}

inline void checkFrame(std::size_t frame, std::size_t frames) {
    if (frame >= frames) [[unlikely]]
        refuse("frame", static_cast<double>(frame), 0, static_cast<double>(frames - 1));
}

void checkShape(const Shape& shape);
void checkRect(std::string_view what, const Rect& rect);
/// Refuses a map that stretches or squeezes any direction past the limits on scale.
void checkTransform(const Transform& transform);

} // namespace carom::detail
