/// An object's transform and its place in the family.
#include "messages.hpp"
#include "scene/scene_data.hpp"

#include <carom/core/limits.hpp>
#include <carom/engine/canvas.hpp>

#include <algorithm>
#include <cmath>

namespace carom {
namespace priv {

std::string describe(const SceneNode& node) {
    return node.name.empty() ? "an unnamed object" : "object " + inQuotes(node.name);
}

void check(const SceneNode& node, const LocalTransform& local) {
    const auto checkSize = [&](const char* what, float value, float limit) {
        if (!(std::abs(value) <= limit))
            checkRange(describe(node) + ": " + what, value, -limit, limit);
    };
    const auto checkBoth = [&](const char* what, Vec2 value, float limit) {
        checkSize(what, value.x, limit);
        checkSize(what, value.y, limit);
    };
    checkBoth("its position", local.pose.position, limits::coordinate);
    checkSize("its angle", static_cast<float>(local.pose.angle.asPreciseRadians() * radians(1).asDegrees()),
              limits::angle);
    checkBoth("its scale", local.scale, limits::largestScale);
    checkBoth("its origin", local.origin, limits::coordinate);
}

} // namespace priv

namespace {

using namespace priv;

/// Under a mirror, a child turns the other way.
Angle seenThrough(const Transform& shape, Angle angle) {
    return cross(shape.xAxis, shape.yAxis) < 0 ? -angle : angle;
}

Placement placementOf(const SceneData& scene, const SceneNode& node) {
    const auto& [pose, scale, origin] = node.local;
    const Transform shape{{scale.x, 0}, {0, scale.y}, {-origin.x * scale.x, -origin.y * scale.y}};
    if (!node.parent)
        return {pose, shape};
    const Placement parent = placementOf(scene, scene.at(node.parent));
    const Angle turn = seenThrough(parent.shape, pose.angle);
    Transform stretch{parent.shape.xAxis, parent.shape.yAxis, {}};
    // An even scale looks the same from every angle; any other shears a child that is turned.
    if (stretch.xAxis.y != 0 || stretch.yAxis.x != 0 || std::abs(stretch.xAxis.x) != std::abs(stretch.yAxis.y))
        stretch = Transform::from({{}, -turn}) * stretch * Transform::from({{}, pose.angle});
    const Vec2 position = Transform::from(parent.pose).apply(parent.shape.apply(pose.position));
    return {{position, parent.pose.angle + turn}, stretch * shape};
}

/// The map to the world, `progress` of the way through the latest step.
Transform transformOf(const SceneData& scene, const SceneNode& node, float progress) {
    Pose pose = node.local.pose;
    if (node.movedIn == scene.stamp && progress < 1)
        pose = {lerp(node.previous.position, pose.position, progress),
                pose.angle - (pose.angle - node.previous.angle).wrapped() * (1 - progress)};
    const Transform own = Transform::from(pose, node.local.scale, node.local.origin);
    return node.parent ? transformOf(scene, scene.at(node.parent), progress) * own : own;
}

/// Tells of a change that was made. If a component refuses it, takes it back and tells of that.
template <typename Undo>
void tellOrUndo(const SceneData& scene, const SceneNode& node, Change change, const Undo& undo) {
    try {
        scene.tellFamily(node, change);
    } catch (...) {
        undo();
        scene.tellFamily(node, change);
        throw;
    }
}

template <typename Edit>
void edit(const SceneData& scene, SceneNode& node, Change change, const Edit& apply) {
    const LocalTransform before = node.local;
    LocalTransform after = before;
    apply(after);
    check(node, after);
    if (change == Change::Teleported || !scene.stepping || node.bornIn == scene.stamp) {
        node.movedIn = 0;
    } else if (node.movedIn != scene.stamp) {
        node.movedIn = scene.stamp;
        node.previous = before.pose;
    }
    node.local = after;
    tellOrUndo(scene, node, change, [&] { node.local = before; });
}

std::size_t heightOf(const SceneData& scene, const SceneNode& node) {
    std::size_t below = 0;
    for (const ObjectId child : node.children)
        below = std::max(below, heightOf(scene, scene.at(child)));
    return below + 1;
}

void checkAdoption(const SceneData& scene, const SceneNode& child, const SceneNode& parent) {
    std::size_t depth = heightOf(scene, child);
    for (const SceneNode* ancestor = &parent; ancestor != nullptr; ancestor = scene.find(ancestor->parent), ++depth)
        if (ancestor == &child)
            throw Error(describe(child) + " would be its own ancestor");
    if (depth > limits::objectDepth)
        throw Error(describe(child) + " would make a family more than " + std::to_string(limits::objectDepth) +
                    " levels deep");
}

void relink(SceneData& scene, ObjectId child, ObjectId parent) {
    SceneNode& node = scene.at(child);
    if (node.parent)
        std::erase(scene.at(node.parent).children, child);
    if (parent)
        scene.at(parent).children.push_back(child);
    node.parent = parent;
    node.movedIn = 0;
}

} // namespace

SceneNode& Object::node() const {
    SceneNode* found = m_scene != nullptr ? m_scene->find(m_id) : nullptr;
    if (found == nullptr)
        throw Error(m_scene != nullptr ? "the object was destroyed" : "the handle names no object");
    return *found;
}

bool Object::alive() const {
    const SceneNode* found = m_scene != nullptr ? m_scene->find(m_id) : nullptr;
    return found != nullptr && found->life == Life::Alive;
}

void Object::destroy() const {
    if (m_scene != nullptr)
        m_scene->destroy(m_id);
}

SceneData& Object::scene() const {
    if (m_scene == nullptr)
        throw Error("the handle names no object");
    return *m_scene;
}

std::string Object::name() const {
    return node().name;
}

Engine& Object::engine() const {
    static_cast<void>(node());
    return m_scene->engine;
}

Vec2 Object::position() const {
    return node().local.pose.position;
}

Angle Object::angle() const {
    return node().local.pose.angle;
}

Vec2 Object::scale() const {
    return node().local.scale;
}

Vec2 Object::origin() const {
    return node().local.origin;
}

Object Object::setPosition(Vec2 position) const {
    edit(scene(), node(), Change::Moved, [&](LocalTransform& local) { local.pose.position = position; });
    return *this;
}

Object Object::setAngle(Angle angle) const {
    edit(scene(), node(), Change::Moved, [&](LocalTransform& local) { local.pose.angle = angle; });
    return *this;
}

Object Object::setScale(Vec2 scale) const {
    edit(scene(), node(), Change::Moved, [&](LocalTransform& local) { local.scale = scale; });
    return *this;
}

Object Object::setOrigin(Vec2 origin) const {
    edit(scene(), node(), Change::Moved, [&](LocalTransform& local) { local.origin = origin; });
    return *this;
}

Object Object::move(Vec2 offset) const {
    return setPosition(position() + offset);
}

Object Object::rotate(Angle turn) const {
    return setAngle(angle() + turn);
}

Object Object::teleport(Vec2 position) const {
    return teleport(Pose{position, angle()});
}

Object Object::teleport(Pose pose) const {
    edit(scene(), node(), Change::Teleported, [&](LocalTransform& local) { local.pose = pose; });
    return *this;
}

Vec2 Object::worldPosition() const {
    return placement().pose.position;
}

Placement Object::placement() const {
    return placementOf(scene(), node());
}

Object Object::setWorldPose(Pose pose) const {
    SceneNode& self = node();
    if (self.parent) {
        const Placement parent = placementOf(*m_scene, m_scene->at(self.parent));
        const Vec2 offset = rotated(pose.position - parent.pose.position, -parent.pose.angle);
        pose = {parent.shape.inverse().apply(offset), seenThrough(parent.shape, pose.angle - parent.pose.angle)};
    }
    edit(*m_scene, self, Change::Moved, [&](LocalTransform& local) { local.pose = pose; });
    return *this;
}

Transform Object::transform() const {
    return transformOf(scene(), node(), 1);
}

Transform Object::transform(const Canvas& canvas) const {
    return transformOf(scene(), node(), canvas.progress());
}

Object Object::parent() const {
    const ObjectId id = node().parent;
    return id ? Object{m_scene, id} : Object{};
}

std::vector<Object> Object::children() const {
    std::vector<Object> found;
    for (const ObjectId id : node().children)
        if (m_scene->at(id).life == Life::Alive)
            found.push_back({m_scene, id});
    return found;
}

Object Object::setParent(Object parent) const {
    const SceneNode& self = node();
    if (parent != Object{}) {
        if (parent.m_scene != m_scene)
            throw Error(describe(self) + " cannot have a parent of another engine");
        checkAdoption(*m_scene, self, parent.node());
    }
    const ObjectId before = self.parent;
    if (before == parent.m_id || self.life != Life::Alive)
        return *this;
    relink(*m_scene, m_id, parent.m_id);
    if (parent.m_id && !parent.alive())
        destroy();
    tellOrUndo(*m_scene, self, Change::Teleported, [&] { relink(*m_scene, m_id, before); });
    return *this;
}

int Object::z() const {
    return node().z;
}

Object Object::setZ(int z) const {
    node().z = z;
    return *this;
}

bool Object::isVisible() const {
    return node().visible;
}

Object Object::setVisible(bool visible) const {
    node().visible = visible;
    return *this;
}

} // namespace carom
