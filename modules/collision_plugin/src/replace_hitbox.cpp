#include "replace_hitbox.hpp"

#include <algorithm>
#include <set>

namespace carom::priv {
namespace {

void collectPaths(const Hitbox& hitbox, std::string path, std::set<std::string>& paths) {
    const HitboxNode& node = hitbox.node();
    if (!node.name.empty())
        paths.insert(path.append(path.empty() ? "" : "/").append(node.name));
    if (const auto* const branch = std::get_if<Group>(&node.content))
        for (const Hitbox& child : branch->children)
            collectPaths(child, path, paths);
    if (const auto* const animation = std::get_if<Animation>(&node.content))
        for (const HitboxFrame& frame : animation->frames)
            collectPaths(frame.hitbox, path, paths);
}

/// Each part comes before those inside it.
std::set<std::string> partPathsOf(const Hitbox& hitbox) {
    std::set<std::string> paths;
    collectPaths(hitbox, {}, paths);
    return paths;
}

} // namespace

void replaceHitbox(CollisionModule& collision, BodyId body, const Hitbox& hitbox) {
    World& world = collision.world();
    const std::set<std::string> kept = partPathsOf(hitbox);
    std::vector<std::tuple<std::string, bool, Pose>> parts;
    for (const std::string& path : partPathsOf(world.hitbox(body)))
        if (kept.contains(path))
            parts.emplace_back(path, world.isPartEnabled(body, path), world.partPose(body, path));
    const std::string clip = world.clip(body);
    const bool isStill = !world.isPlaying(body) && world.hitbox(body).frameCount() > 1;
    const std::size_t frame = isStill ? world.frame(body) : 0;
    const Vec2 velocity = world.velocity(body);

    if (auto* const collider = collision.objectOf(body).find<Collider>())
        collider->setHitbox(hitbox);
    else
        world.setHitbox(body, hitbox);

    if (world.type(body) == BodyType::Dynamic)
        world.setVelocity(body, velocity);
    for (const auto& [path, isEnabled, pose] : parts) {
        if (!isEnabled && world.isPartEnabled(body, path))
            world.setPartEnabled(body, path, false);
        if (pose != Pose{})
            world.setPartPose(body, path, pose);
    }
    const auto* const animation = std::get_if<Animation>(&hitbox.node().content);
    if (animation == nullptr || !world.isPlaying(body)) // A sprite has set its frame.
        return;
    if (isStill)
        world.setFrame(body, std::min(frame, hitbox.frameCount() - 1));
    else if (std::ranges::find(animation->clips, clip, &Clip::name) != animation->clips.end())
        world.play(body, clip);
}

} // namespace carom::priv
