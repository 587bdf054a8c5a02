/// The joints and ignored pairs of a level.
#include "level_links.hpp"

#include <carom/collision_plugin/level.hpp>

#include <set>

namespace carom {

void priv::spawnLinks(CollisionModule& collision, const SceneDef& scene, const std::vector<Object>& bodies) {
    for (const IgnoredPair& pair : scene.ignoredPairs)
        bodies[pair.a].get<Collider>().ignore(bodies[pair.b]);
    for (const SceneJoint& joint : scene.joints)
        collision.join(joint.a ? bodies[*joint.a] : Object{}, bodies[joint.b], joint.def);
}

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
