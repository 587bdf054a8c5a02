#include "arcade/autopilot.hpp"

#include "arcade/shots.hpp"
#include "arcade/target.hpp"

namespace game {
namespace {

/// Away from whatever is near, and out of the way of whatever is coming.
Vec2 dodge(const Arena& arena) {
    constexpr float sight = 150;
    const World& world = arena.stage.world();
    const QueryFilter dangers{.layers = layer::foe | layer::rock | layer::mirror | layer::bolt | layer::warp,
                              .roles = Role::Solid};
    Vec2 push;
    for (const BodyPiece& piece : world.pieces(grown({arena.prey, arena.prey}, sight), dangers)) {
        const Separation gap = distance(piece.shape, {}, Circle{arena.prey}, {});
        const float urgency = std::max(0.0F, 1 - gap.distance / sight);
        const Vec2 velocity = world.velocity(piece.body);
        const float closing = std::max(0.0F, dot(velocity, gap.normal));
        const Vec2 aside = normalized(perpendicular(velocity)) * (cross(velocity, gap.normal) < 0 ? -1.0F : 1.0F);
        push += gap.normal * (3 * urgency * urgency * urgency) + aside * (urgency * closing / 45);
    }
    return push;
}

/// To a pick-up if there is one, and otherwise round and round the arena.
Vec2 cruise(const Arena& arena) {
    if (const Object pickup = arena.stage.engine.scene().find("pickup"))
        return normalized(pickup.position() - arena.prey) * 0.8F;
    const Vec2 offset = arena.prey - playfield.center();
    const Vec2 ahead = direction(angleOf({offset.x / 2, offset.y}) + degrees(25));
    return normalized(Vec2{ahead.x * 490, ahead.y * 245} - offset) * 0.5F;
}

/// Of a shot in this direction: 0 if it is wasted, and more the sooner it strikes.
float worth(const Arena& arena, Angle aim) {
    const ShotPath path = traceShot(arena, arena.prey, aim, 1300);
    if (!path.target || path.target->part.is("armour"))
        return 0;
    const bool isRock = path.target->object.name() == "asteroid";
    return (isRock ? 1.0F : 2.0F) / (path.length + 100);
}

/// Keeps its aim unless a straight shot, or one of a few tried at random, is better.
Helm takeAim(Arena& arena) {
    const Angle present = arena.ship.get<Ship>().helm().aim;
    std::vector<Angle> aims{present - degrees(1), present + degrees(1)};
    for (int i = 0; i < 3; ++i)
        aims.push_back(arena.stage.random.angle());
    const std::vector<Object> targets = arena.stage.engine.scene().objectsWith<Target>();
    for (int i = 0; i < 3 && !targets.empty(); ++i)
        aims.push_back(angleOf(targets[arena.stage.random.below(targets.size())].worldPosition() - arena.prey));

    Helm helm{.aim = present};
    float best = worth(arena, present);
    for (const Angle aim : aims) {
        if (const float value = worth(arena, aim); value > best) {
            best = value;
            helm.aim = aim;
        }
    }
    helm.fire = best > 0;
    return helm;
}

} // namespace

Helm autopilot(Arena& arena) {
    Helm helm = takeAim(arena);
    const Vec2 wish = dodge(arena) + cruise(arena);
    helm.thrust = length(wish) > 1 ? normalized(wish) : wish;
    return helm;
}

} // namespace game
