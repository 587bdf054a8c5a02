#include "sfml_versions.hpp"

#include <carom/sfml_bridge/follow.hpp>

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

/// Relative. A product of a few dozen of SFML's matrices is rounded by less than this. If rounding counted as a change
/// of shape, a body that only turns would have its tree rebuilt in every step.
constexpr float rounding = 1e-5F;

/// A map to the world, split into the body's pose and the map from its hitbox to its own frame.
struct SplitTransform {
    Pose pose;
    Transform shape;
};

float awayFromZero(float scale) {
    return std::abs(scale) < limits::smallestScale ? std::copysign(limits::smallestScale, scale) : scale;
}

SplitTransform splitOf(const sf::Transformable& object) {
    const Vec2 scale{awayFromZero(object.getScale().x), awayFromZero(object.getScale().y)};
    return {{object.getPosition(), compat::rotationOf(object)}, Transform::from({}, scale, object.getOrigin())};
}

/// The same direction as `angle`, in the turn that is nearest to `other`. SFML wraps angles, and joints count turns.
Angle inTurnOf(Angle angle, Angle other) {
    const Angle turn = degrees(360);
    return angle + turn * std::round((other - angle).asPreciseRadians() / turn.asPreciseRadians());
}

bool isAbout(Vec2 value, Vec2 wanted) {
    return length(value - wanted) <= rounding * length(wanted);
}

/// The angle by which `shape` must turn to become `whole`, if turning is enough.
std::optional<Angle> turnBetween(const Transform& shape, const Transform& whole) {
    const Angle turn = angleOf(whole.xAxis) - angleOf(shape.xAxis);
    if (isAbout(whole.xAxis, rotated(shape.xAxis, turn)) && isAbout(whole.yAxis, rotated(shape.yAxis, turn)))
        return turn;
    return std::nullopt;
}

/// What is left of `whole` without a turn that lays its x axis along the body's. An even scale comes out exactly even,
/// so that circles stay circles.
Transform unturned(const Transform& whole, Angle turn, Vec2 pivot) {
    const auto snapped = [](float value, float size) {
        return std::abs(std::abs(value) - size) <= rounding / 4 * size ? std::copysign(size, value) : value;
    };
    const Vec2 yAxis = rotated(whole.yAxis, -turn);
    const float scaleX = awayFromZero(snapped(rotated(whole.xAxis, -turn).x, 1));
    const float scaleY = awayFromZero(snapped(snapped(yAxis.y, 1), std::abs(scaleX)));
    const float shear = std::abs(yAxis.x) <= rounding / 4 * std::abs(scaleY) ? 0 : yAxis.x;
    Transform shape{{scaleX, 0}, {shear, scaleY}, {}};
    shape.translation = -shape.applyToVector(pivot);
    return shape;
}

/// Keeps the shape of `now` if it can, and in any case the point of the hitbox that is on the body's origin.
SplitTransform splitOf(const Transform& whole, const SplitTransform& now) {
    const Vec2 pivot = now.shape.inverse().translation;
    if (const std::optional<Angle> turn = turnBetween(now.shape, whole))
        return {{whole.apply(pivot), *turn}, now.shape};
    const bool flat = length(whole.xAxis) < limits::smallestScale;
    Angle turn = flat ? now.pose.angle : angleOf(whole.xAxis);
    if (flat && length(whole.yAxis) >= limits::smallestScale)
        turn = angleOf(whole.yAxis) - degrees(90);
    // Either axis may be the mirrored one. Choose so that a sprite that flips over does not also swing half a turn.
    if (dot(direction(turn), direction(now.pose.angle)) < 0 &&
        (flat || cross(whole.xAxis, whole.yAxis) < 0 || now.shape.xAxis.x * now.shape.yAxis.y < 0))
        turn += degrees(180);
    return {{whole.apply(pivot), turn}, unturned(whole, turn, pivot)};
}

BodyId createAt(World& world, BodyDef def, const SplitTransform& split) {
    def.position = split.pose.position;
    def.angle = split.pose.angle;
    def.scale = {split.shape.xAxis.x, split.shape.yAxis.y};
    const BodyId body = world.create(def);
    try {
        world.setHitboxTransform(body, split.shape);
    } catch (...) {
        world.destroy(body);
        throw;
    }
    return body;
}

void bringTo(World& world, BodyId body, const SplitTransform& split, Arrival arrival) {
    const Pose pose{split.pose.position, inTurnOf(split.pose.angle, world.angle(body))};
    const Transform before = world.hitboxTransform(body);
    world.setHitboxTransform(body, split.shape);
    try {
        if (arrival == Arrival::Jump)
            world.teleport(body, pose);
        else if (world.type(body) == BodyType::Kinematic || pose != world.pose(body))
            world.moveTo(body, pose);
    } catch (...) {
        world.setHitboxTransform(body, before);
        throw;
    }
}

} // namespace

BodyId addBody(World& world, const sf::Transformable& object, BodyDef def) {
    def.origin = object.getOrigin();
    return createAt(world, std::move(def), splitOf(object));
}

BodyId addBody(World& world, const sf::Transformable& object, const Hitbox& hitbox, BodyType type) {
    return addBody(world, object, BodyDef{.type = type, .hitbox = hitbox});
}

BodyId addBody(World& world, const sf::Transform& transform, BodyDef def) {
    const SplitTransform split = splitOf(fromSfml(transform), {{}, {.translation = -def.origin}});
    return createAt(world, std::move(def), split);
}

BodyId addBody(World& world, const sf::Transform& transform, const Hitbox& hitbox, BodyType type) {
    return addBody(world, transform, BodyDef{.type = type, .hitbox = hitbox});
}

void follow(World& world, BodyId body, const sf::Transformable& object, Arrival arrival) {
    bringTo(world, body, splitOf(object), arrival);
}

void follow(World& world, BodyId body, const sf::Transform& transform, Arrival arrival) {
    bringTo(world, body, splitOf(fromSfml(transform), {world.pose(body), world.hitboxTransform(body)}), arrival);
}

void followScale(World& world, BodyId body, const sf::Transformable& object) {
    world.setHitboxTransform(body, splitOf(object).shape);
}

void applyPose(sf::Transformable& object, Pose pose) {
    object.setPosition(sf::Vector2f{pose.position.x, pose.position.y});
    compat::setRotation(object, pose.angle);
}

Transform fromSfml(const sf::Transform& transform) {
    const float* matrix = transform.getMatrix(); // 4 by 4, column by column.
    return {{matrix[0], matrix[1]}, {matrix[4], matrix[5]}, {matrix[12], matrix[13]}};
}

sf::Transform toSfml(const Transform& transform) {
    const auto& [xAxis, yAxis, translation] = transform;
    return {xAxis.x, yAxis.x, translation.x, xAxis.y, yAxis.y, translation.y, 0, 0, 1};
}

} // namespace carom
