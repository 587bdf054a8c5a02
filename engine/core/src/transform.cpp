#include <carom/core/error.hpp>
#include <carom/core/transform.hpp>

#include <cmath>

namespace carom {

Transform Transform::from(Pose pose, Vec2 scale, Vec2 origin) {
    const Vec2 turn = direction(pose.angle);
    Transform result{turn * scale.x, perpendicular(turn) * scale.y, {}};
    result.translation = pose.position - result.applyToVector(origin);
    return result;
}

Vec2 Transform::apply(Vec2 point) const {
    return applyToVector(point) + translation;
}

Vec2 Transform::applyToVector(Vec2 vector) const {
    return xAxis * vector.x + yAxis * vector.y;
}

Rect Transform::apply(const Rect& rect) const {
    const Vec2 half = rect.size() * 0.5F;
    const Vec2 reach{std::abs(xAxis.x) * half.x + std::abs(yAxis.x) * half.y,
                     std::abs(xAxis.y) * half.x + std::abs(yAxis.y) * half.y};
    const Vec2 center = apply(rect.center());
    return {center - reach, center + reach};
}

Transform Transform::inverse() const {
    const float determinant = cross(xAxis, yAxis);
    if (!std::isnormal(determinant))
        throw Error("a transform with a scale of zero has no inverse");
    Transform result{Vec2{yAxis.y, -xAxis.y} / determinant, Vec2{-yAxis.x, xAxis.x} / determinant, {}};
    result.translation = -result.applyToVector(translation);
    return result;
}

Transform Transform::operator*(const Transform& inner) const {
    return {applyToVector(inner.xAxis), applyToVector(inner.yAxis), apply(inner.translation)};
}

} // namespace carom
