// No piece's centre passes through a wall, in random containers. CAROM_CONTAINERS sets how many are tried.
#include "laws.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

using namespace carom;
using laws::Trial;

namespace {

/// A regular polygon of walls, perhaps with one more down its middle. All of it moves as one, so it crushes nothing.
struct Container {
    int sides = 0;
    float apothem = 0;   ///< px from the middle to the line along which each wall is centred.
    float thickness = 0; ///< 0 for segments.
    bool divided = false;
    BodyId body; ///< One of those that make it up.

    Container(Trial& trial, World& world)
        : sides(static_cast<int>(trial.scaleBetween("sides", 3, 48))), apothem(trial.between("apothem", 60, 200)),
          thickness(trial.choice("segments", 3) == 0 ? 0 : trial.scaleBetween("thickness", 0.5F, 16)),
          divided(trial.choice("divided", 3) == 0) {
        BodyDef def{.type = BodyType::Static, .friction = trial.between("wall friction", 0, 0.8F)};
        if (trial.choice("kinematic", 3) > 0) {
            def.type = BodyType::Kinematic;
            def.pivot = Vec2{};
            def.velocity = {trial.between("vx", -600, 600), trial.between("vy", -600, 600)};
            def.spin = degrees(trial.between("spin", -300, 300));
        }
        const std::vector<Hitbox> all = walls(trial.choice("capsules", 2) == 1);
        for (const Hitbox& hitbox : trial.choice("one body", 2) == 1 ? std::vector{group(all)} : all) {
            def.hitbox = hitbox;
            body = world.create(def);
        }
    }

    [[nodiscard]] Angle facing(int side) const { return degrees(360.0 * side / sides); }

    [[nodiscard]] std::vector<Hitbox> walls(bool capsules) const {
        const auto wall = [&](float half) {
            if (thickness == 0)
                return segment({0, -half}, {0, half});
            return capsules ? capsule({0, -half}, {0, half}, thickness / 2) : box({thickness, 2 * half + thickness});
        };
        const Vec2 corner = direction(facing(1) / 2);
        std::vector<Hitbox> all;
        all.reserve(static_cast<std::size_t>(sides) + 1);
        for (int side = 0; side < sides; ++side)
            all.push_back(wall(apothem * corner.y / corner.x).at(direction(facing(side)) * apothem, facing(side)));
        if (divided)
            all.push_back(wall(apothem / corner.x));
        return all;
    }

    /// Whether a point, in the container's frame, is past the far face of a wall. `side` is the sign of its first x.
    [[nodiscard]] bool isPast(Vec2 point, float side) const {
        const Angle sector = facing(static_cast<int>(std::lround(angleOf(point).asDegrees() / facing(1).asDegrees())));
        const float reach = thickness / 2 + 0.01F;
        return dot(point, direction(sector)) > apothem + reach || (divided && point.x * side < -reach);
    }
};

/// A hitbox that fits in a circle of radius `size`, with the centres of its pieces.
struct Content {
    Hitbox hitbox;
    std::vector<Vec2> centers{{}};
};

Content contentOf(int kind, float size) {
    const Vec2 arm{0.6F * size, 0};
    const Vec2 up = perpendicular(arm);
    switch (kind) {
    case 0:
        return {circle(size)};
    case 1:
        return {box({1.4F * size, 1.4F * size})};
    case 2:
        return {box({1.9F * size, 0.3F * size})};
    case 3:
        return {capsule(-arm, arm, 0.3F * size)};
    case 4:
        return {polygon({{size, 0}, {-size / 2, size / 2}, {-size / 2, -size / 2}})};
    case 5:
        return {group({circle(-arm, 0.4F * size), circle(arm, 0.2F * size), box({size, 0.2F * size})}),
                {-arm, arm, {}}};
    default:
        return {group({box(up, {1.4F * size, 0.2F * size}), box(arm, {0.2F * size, 1.4F * size})}), {up, arm}};
    }
}

struct Captive {
    BodyId body;
    std::vector<Vec2> centers;
    float side = 0;
};

/// Bodies start clear of the walls, but may start inside each other.
std::vector<Captive> fill(Trial& trial, World& world, const Container& container) {
    const int count = static_cast<int>(trial.scaleBetween("bodies", 2, 80));
    const float largest = trial.between("largest radius", 4, 20);
    const float ratio = trial.scaleBetween("mass ratio", 1, 10'000);
    const float fastest = trial.scaleBetween("highest speed", 100, 6000);
    const float bounciest = trial.choice("bouncy", 2) == 1 ? trial.between("highest restitution", 0.1F, 1) : 0;
    const float clearance = largest + container.thickness / 2;
    const float room = (container.apothem - clearance) * trial.between("spread", 0.2F, 1);
    std::vector<Captive> captives;
    while (std::ssize(captives) < count) {
        const Vec2 heading = direction(degrees(trial.any(0, 360)));
        Vec2 place = heading * (room * std::sqrt(trial.any(0, 1)));
        if (container.divided && std::abs(place.x) < clearance)
            place = {std::copysign(clearance, place.x), place.y / 4};
        const float size = trial.any(largest / 2, largest);
        const Content content = contentOf(static_cast<int>(trial.any(0, 7)), size);
        const BodyId body = world.create({.hitbox = content.hitbox,
                                          .position = place,
                                          .angle = degrees(trial.any(0, 360)),
                                          .velocity = Vec2{trial.any(-1, 1), trial.any(-1, 1)} * fastest,
                                          .spin = degrees(trial.any(-1000, 1000)),
                                          .mass = std::pow(ratio, trial.any(0, 1)),
                                          .friction = trial.any(0, 0.8F),
                                          .restitution = trial.any(0, bounciest)});
        captives.push_back({body, content.centers, std::copysign(1.0F, place.x)});
    }
    return captives;
}

void shake(Trial& trial) {
    World world = laws::worldWithGravity(trial, trial.choice("gravity", 4) > 0 ? laws::gravity : 0);
    const Container container{trial, world};
    std::vector<Captive> captives = fill(trial, world, container);
    const std::size_t count = captives.size();
    int step = 0;
    trial.run(world, 1.5, [&] {
        const Pose frame = world.pose(container.body);
        const bool noneYet = captives.size() == count;
        std::erase_if(captives, [&](const Captive& captive) {
            const Transform transform = Transform::from(world.pose(captive.body));
            return std::ranges::any_of(captive.centers, [&](Vec2 center) {
                return container.isPast(rotated(transform.apply(center) - frame.position, -frame.angle), captive.side);
            });
        });
        ++step;
        if (noneYet && captives.size() < count)
            trial.note("step of the first escape", step);
    });
    trial.forbid("escapes", static_cast<double>(count - captives.size()));
}

} // namespace

TEST_CASE("No piece's centre passes through the wall of a random container") {
    const char* wanted = std::getenv("CAROM_CONTAINERS");
    const unsigned long containers = wanted ? std::stoul(wanted) : 40;
    const laws::Law law{.body = shake};
    for (unsigned seed = 1; seed <= containers; ++seed) {
        const Trial trial = law.attempt({}, seed);
        INFO("seed " << seed << ": " << trial.summary());
        CHECK(trial.holds());
    }
}
