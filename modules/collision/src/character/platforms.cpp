#include "character/platforms.hpp"

#include "model/posing.hpp"

namespace carom::detail {
namespace {

std::uint64_t formHashOf(const Details& details) {
    const Transform& map = details.form->map();
    std::uint64_t hash = details.playback.frame + std::uint64_t{1};
    for (const Vec2 column : {map.xAxis, map.yAxis, map.translation})
        hash = mixBits(hash + std::bit_cast<std::uint64_t>(column));
    return hash;
}

/// A change of scale or of frame is no motion: it carries nothing along.
bool hasPosedPart(const Platform& platform) {
    return platform.before.part == platform.now.part && platform.before.form == platform.now.form &&
           platform.before.partFrame != platform.now.partFrame;
}

Landmark earlierLandmark(const State& state, const Landmark& now, std::span<const Landmark> known, float seconds) {
    const Landmark* found = nullptr;
    for (const Landmark& landmark : known) {
        if (landmark.body == now.body && (found == nullptr || landmark.part == now.part))
            found = &landmark;
    }
    if (found != nullptr && found->part == now.part)
        return *found;
    const Body& body = state.bodies[now.body.index];
    Landmark before = now;
    if (state.posingOf(now.body.index) != nullptr) {
        const auto& frames = body.tree->rest->partFrames;
        const auto part = std::ranges::find(frames, now.part, [](const auto& entry) { return entry.first->key; });
        const auto bone = static_cast<std::uint32_t>(part - frames.begin());
        if (part != frames.end())
            before.partFrame = chained(journeyOf(state, now.body.index, bone, state.nextStep()).start, part->second);
    }
    if (found != nullptr) {
        before.pose = found->pose;
    } else if (body.drive == Drive::Pending) {
        const DriveEnd& from = state.driveEnds[now.body.index];
        before.pose = {from.origin.rounded(), radians(from.angle)};
    } else if (body.drive == Drive::None) {
        const Vec2 velocity = body.velocity + perpendicular(body.origin() - body.center) * body.spin;
        before.pose = {now.pose.position - velocity * seconds, now.pose.angle - radians(body.spin * seconds)};
    }
    return before;
}

} // namespace

Landmark landmarkOf(const State& state, std::uint32_t body, std::optional<std::uint64_t> part) {
    Landmark landmark{state.idOf(body), part.value_or(0), 0, state.bodies[body].pose(), {}};
    if (!part)
        return landmark;
    const Tree& tree = *state.bodies[body].tree;
    for (std::uint32_t bone = 0; bone < tree.partFrames.size(); ++bone) {
        if (tree.partFrames[bone].first->key == *part) {
            landmark.form = formHashOf(state.details[body]);
            landmark.partFrame = tree.frameOf(bone);
            break;
        }
    }
    return landmark;
}

Vec2 Platform::shiftAt(Point point) const {
    const Vec2 arm = point - Point::at(before.pose.position);
    Vec2 posed = arm;
    if (hasPosedPart(*this)) {
        const Vec2 rotation = Frame::of(before.pose).rotation;
        const Vec2 inPart = before.partFrame.inverse().apply(turnBack(rotation, arm));
        posed += turn(rotation, now.partFrame.apply(inPart) - before.partFrame.apply(inPart));
    }
    const Vec2 rotation = rotationOf((now.pose.angle - before.pose.angle).asPreciseRadians());
    return (now.pose.position - before.pose.position) + (turn(rotation, posed) - arm);
}

float Platform::turned() const {
    const float ofBody = std::abs((now.pose.angle - before.pose.angle).wrapped().asRadians());
    if (!hasPosedPart(*this))
        return ofBody;
    return ofBody + length(unitOr(now.partFrame.xAxis, {}) - unitOr(before.partFrame.xAxis, {}));
}

void findPlatforms(const QueryView& view, Surroundings& around, Vec2 at, std::span<const Landmark> known, float seconds,
                   std::vector<Platform>& platforms) {
    const State& state = view.state;
    const Rect region = grown({around.bounds().min + at, around.bounds().max + at}, tolerance::moverNearby);
    const auto add = [&](std::uint32_t body, PartRef part) {
        const Landmark now = landmarkOf(state, body, part != nullptr ? std::optional{part->key} : std::nullopt);
        platforms.push_back({part, earlierLandmark(state, now, known, seconds), now});
    };
    platforms.clear();
    for (const std::uint32_t index : around.bodiesIn(region)) {
        const Body& body = state.bodies[index];
        const bool posed = state.posingOf(index) != nullptr || !state.details[index].form->edits().empty();
        if (body.isDynamic() || (body.type == BodyType::Static && !posed) || state.characterOf(index) != nullptr ||
            !meet(body.bounds(), {region.min + around.zero(), region.max + around.zero()}))
            continue;
        if (!posed) {
            add(index, nullptr);
            continue;
        }
        GateProbe probe = probeFor({region.center(), region.size() / 2}, {}, 0);
        probe.roles = bitsOf(Role::Solid);
        Traversal traversal{view.kernels.testGates};
        forEachLeafNear(body.placed(index, Point::at(around.zero())), probe, traversal, [&](const LeafRef& leaf) {
            if (std::ranges::none_of(platforms, [&](const Platform& one) {
                    return one.now.body.index == index && one.part == leaf->part;
                }))
                add(index, leaf->part);
        });
    }
}

Vec2 beltVelocity(const Block& block) {
    return block.leaf->hasMaterial ? perpendicular(block.normal) * block.leaf->material.surfaceSpeed : Vec2{};
}

Vec2 surfaceVelocity(const State& state, const Block& block, Vec2 zero) {
    const Body& body = state.bodies[block.body];
    const Point point = Point::at(zero) + block.point;
    return body.velocity + perpendicular(point - body.center) * body.spin + beltVelocity(block) +
           posedVelocityAt(body, latestMotionOf(state, block.body, block.leaf->bone), point);
}

} // namespace carom::detail
