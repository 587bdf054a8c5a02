/// The public tests between shapes: they check their input, and work relative to the first shape's position.
#include "geometry/check.hpp"
#include "geometry/convex.hpp"

namespace carom {
namespace {

using detail::Convex;

Convex checked(const Shape& shape, Pose pose, Vec2 origin) {
    detail::checkShape(shape);
    detail::checkPose(pose);
    return Convex::of(shape).placed(detail::Frame::of({pose.position - origin, pose.angle}));
}

detail::Proximity between(const Shape& a, Pose poseA, const Shape& b, Pose poseB, float margin) {
    const Convex first = checked(a, poseA, poseA.position);
    return detail::proximity(first, checked(b, poseB, poseA.position), margin);
}

} // namespace

bool overlaps(const Shape& a, Pose poseA, const Shape& b, Pose poseB) {
    return between(a, poseA, b, poseB, 0).distance <= 0;
}

bool overlaps(const Rect& a, const Rect& b) {
    detail::checkRect("rectangle", a);
    detail::checkRect("rectangle", b);
    return detail::meet(a, b);
}

bool overlapsStrictly(const Rect& a, const Rect& b) {
    const Rect shared{detail::upper(a.min, b.min), detail::lower(a.max, b.max)};
    return overlaps(a, b) && shared.min.x < shared.max.x && shared.min.y < shared.max.y;
}

Separation distance(const Shape& a, Pose poseA, const Shape& b, Pose poseB) {
    const detail::Proximity near = between(a, poseA, b, poseB, detail::infinity);
    const Vec2 middle = near.points[near.deepest()] + poseA.position;
    const Vec2 half = near.normal * (near.distance / 2);
    return {near.distance, near.normal, middle - half, middle + half};
}

std::optional<Manifold> manifold(const Shape& a, Pose poseA, const Shape& b, Pose poseB, float margin) {
    detail::checkSize("margin", margin);
    const detail::Proximity near = between(a, poseA, b, poseB, margin);
    if (near.distance > margin)
        return std::nullopt;
    Manifold result{near.normal, 0 - near.distance};
    for (unsigned i = 0; i < near.count; ++i) {
        if (near.gaps[i] <= margin || i == near.deepest())
            result.points[result.count++] = {near.points[i] + poseA.position, 0 - near.gaps[i]};
    }
    return result;
}

std::optional<CastResult> cast(const Shape& a, Pose poseA, Vec2 move, const Shape& b, Pose poseB) {
    detail::checkVector("move", move);
    const Convex first = checked(a, poseA, poseA.position);
    const Convex second = checked(b, poseB, poseA.position);
    auto result = detail::castConvex(first, move, second);
    if (result)
        result->point = (result->fraction > 0 ? result->point : detail::sharedPoint(first, second)) + poseA.position;
    return result;
}

Rect bounds(const Shape& shape, Pose pose) {
    return checked(shape, pose, {}).bounds();
}

MassProperties massProperties(const Shape& shape) {
    return checked(shape, {}, {}).mass();
}

Shape placed(const Shape& shape, Pose pose) {
    const Convex moved = checked(shape, pose, {});
    const detail::Frame frame = detail::Frame::of(pose);
    if (const auto* box = std::get_if<Box>(&shape); box != nullptr && frame.rotation.x * frame.rotation.y == 0)
        return Box{frame.apply(box->center), detail::turnedHalf(frame.rotation, box->size), box->radius};
    return moved.shape();
}

std::array<Vec2, 2> bounce(MovingMass a, MovingMass b, Vec2 normal, float restitution) {
    for (const MovingMass& side : {a, b}) {
        detail::checkVector("velocity", side.velocity, limits::speed);
        if (side.mass != detail::infinity)
            detail::checkRange("mass", side.mass, limits::smallestMass, limits::largestMass);
    }
    detail::checkRange("restitution", restitution, 0, 1);
    detail::checkVector("normal", normal);
    const Vec2 unit = normalized(normal);
    if (unit == Vec2{})
        throw Error("normal has no length");
    const float closing = dot(a.velocity - b.velocity, unit);
    const float inverseA = 1 / a.mass;
    const float inverseB = 1 / b.mass;
    if (closing <= 0 || inverseA + inverseB == 0)
        return {a.velocity, b.velocity};
    const Vec2 change = unit * ((1 + restitution) * closing);
    return {a.velocity - change * (inverseA / (inverseA + inverseB)),
            b.velocity + change * (inverseB / (inverseA + inverseB))};
}

} // namespace carom
