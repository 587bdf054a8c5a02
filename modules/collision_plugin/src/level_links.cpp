/// The joints and ignored pairs of a level.
#include "level_links.hpp"

#include <carom/collision_plugin/level.hpp>

#include <set>

namespace carom {
namespace priv {
namespace {

/// Null if the game has destroyed it.
BodyId bodyAt(SpawnedScene level, std::size_t index) {
    const Collider* const collider = level.bodies[index].alive() ? level.bodies[index].find<Collider>() : nullptr;
    return collider != nullptr ? collider->body() : BodyId{};
}

std::set<std::pair<BodyId, BodyId>> ignoredPairsOf(SpawnedScene level) {
    std::set<std::pair<BodyId, BodyId>> pairs;
    for (const auto [a, b] : level.scene.ignoredPairs)
        if (bodyAt(level, a) && bodyAt(level, b))
            pairs.emplace(bodyAt(level, a), bodyAt(level, b));
    return pairs;
}

/// What tells a joint in one version of a file from the others. Nothing if either of its bodies is gone.
using JointKey = std::tuple<BodyId, BodyId, std::string>;

std::optional<JointKey> keyOfJoint(SpawnedScene level, const SceneJoint& joint) {
    const BodyId a = joint.a ? bodyAt(level, *joint.a) : BodyId{};
    const BodyId b = bodyAt(level, joint.b);
    return b && (a || !joint.a) ? std::optional(JointKey{a, b, joint.def.name}) : std::nullopt;
}

/// Sets the options that differ, so that the joint keeps its handle and handlers. False if more than those differs.
bool retune(Joint joint, const JointDef& before, const JointDef& after) {
    const auto forEachOption = [](const auto& visit) {
        visit(&JointDef::angleLimits, &Joint::setAngleLimits);
        visit(&JointDef::lengthLimits, &Joint::setLengthLimits);
        visit(&JointDef::angularMotor, &Joint::setAngularMotor);
        visit(&JointDef::linearMotor, &Joint::setLinearMotor);
        visit(&JointDef::spring, &Joint::setSpring);
        visit(&JointDef::maxForce, &Joint::setMaxForce);
        visit(&JointDef::breakForce, &Joint::setBreakForce);
        visit(&JointDef::breakTorque, &Joint::setBreakTorque);
    };
    JointDef tuned = before;
    forEachOption([&](auto option, auto /*set*/) { tuned.*option = after.*option; });
    if (tuned != after)
        return false;
    forEachOption([&](auto option, auto set) {
        if (before.*option != after.*option)
            (joint.*set)(after.*option);
    });
    return true;
}

/// A file gives a joint for its bodies as it places them. This is the same joint for where they are now.
JointDef carriedAlong(const World& world, SpawnedScene level, const SceneJoint& joint) {
    const auto posesOf = [&](std::optional<std::size_t> index) {
        const BodyDef* const body = index ? &level.scene.bodies[*index] : nullptr;
        return body != nullptr ? std::pair(Pose{body->position, body->angle}, world.pose(bodyAt(level, *index)))
                               : std::pair<Pose, Pose>{};
    };
    const auto [oldA, newA] = posesOf(joint.a);
    const auto [oldB, newB] = posesOf(joint.b);
    JointDef def = joint.def;
    if (oldA == newA && oldB == newB)
        return def;
    const Transform moveA = Transform::from(newA) * Transform::from(oldA).inverse();
    const Transform moveB = Transform::from(newB) * Transform::from(oldB).inverse();
    if (def.type == JointType::Drag) {
        def.target = def.target.value_or(def.anchor);
        def.anchor = moveB.apply(def.anchor);
        return def;
    }
    const Vec2 anchorB = def.anchorB.value_or(def.anchor);
    if (def.type == JointType::Distance)
        def.length = def.length.value_or(length(anchorB - def.anchor));
    else
        def.angle += (newB.angle - oldB.angle) - (newA.angle - oldA.angle);
    def.anchor = moveA.apply(def.anchor);
    def.anchorB = moveB.apply(anchorB);
    if (def.type == JointType::Slider || def.type == JointType::Wheel)
        def.axis = moveA.applyToVector(def.axis);
    return def;
}

} // namespace

std::vector<Joint> updateLinks(CollisionModule& collision, SpawnedScene before, const std::vector<Joint>& joints,
                               SpawnedScene after) {
    World& world = collision.world();
    auto stalePairs = ignoredPairsOf(before);
    auto newPairs = ignoredPairsOf(after);
    std::erase_if(newPairs, [&](const auto& pair) { return stalePairs.erase(pair) > 0; });
    for (const auto& [a, b] : stalePairs)
        world.setPairIgnored(a, b, false);
    for (const auto& [a, b] : newPairs)
        world.setPairIgnored(a, b);

    std::multimap<JointKey, std::size_t> unmatched;
    for (std::size_t i = 0; i < joints.size(); ++i)
        if (const std::optional<JointKey> key = keyOfJoint(before, before.scene.joints[i]))
            unmatched.emplace(*key, i);
    std::vector<Joint> made;
    for (const SceneJoint& joint : after.scene.joints) {
        Joint& result = made.emplace_back();
        const std::optional<JointKey> key = keyOfJoint(after, joint);
        if (!key)
            continue;
        const auto old = unmatched.lower_bound(*key);
        if (old != unmatched.end() && old->first == *key) {
            const std::size_t index = unmatched.extract(old).mapped();
            result = joints[index];
            if (retune(result, before.scene.joints[index].def, joint.def))
                continue;
            result.destroy();
        }
        result = {collision, world.join(std::get<0>(*key), std::get<1>(*key), carriedAlong(world, after, joint))};
    }
    for (const auto& [key, index] : unmatched)
        joints[index].destroy();
    return made;
}

} // namespace priv

std::vector<Joint> Level::joints() const {
    std::map<JointId, Joint> byId;
    for (const Object child : root.children())
        if (const Collider* collider = child.find<Collider>())
            for (const Joint joint : collider->joints())
                byId.emplace(joint.id(), joint);
    std::vector<Joint> found;
    found.reserve(byId.size());
    for (const auto& [id, joint] : byId)
        found.push_back(joint);
    return found;
}

Joint Level::joint(std::string_view name) const {
    std::set<std::string> names;
    for (const Joint some : joints()) {
        if (some.name() == name)
            return some;
        names.insert(some.name());
    }
    names.erase("");
    std::string known;
    for (const std::string& other : names)
        known.append(known.empty() ? "; its joints are \"" : ", \"").append(other).append("\"");
    throw Error("level \"" + root.name() + "\" has no joint \"" + std::string{name} + "\"" + known);
}

} // namespace carom
