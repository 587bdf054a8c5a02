#include "arcade/shots.hpp"

namespace game {
namespace {

constexpr float shotRadius = 4;
constexpr float shotSeconds = 1.9F;
constexpr Vec2 shotHead{30, 10}; // In its picture.

/// A ball that bounces off one set of layers and strikes another. It passes through all else.
BodyDef projectile(Vec2 center, Layers own, Layers bouncesOff, Layers strikes, Vec2 velocity) {
    const Hitbox ball = circle(center, shotRadius).layer(own);
    return {.hitbox = group({ball.as(Role::Solid).mask(bouncesOff), ball.as(Role::Hit).mask(strikes)}),
            .velocity = velocity,
            .mass = 4,
            .friction = 0,
            .restitution = 1,
            .fixedRotation = true,
            .hitRules = {.pierce = false}};
}

Color shotColor(int banks) {
    // Cold colours, never to be taken for a bolt.
    constexpr std::array<Color, Shot::mostBanks + 1> colors{palette::white, palette::mint, palette::blue,
                                                            palette::violet};
    return colors.at(static_cast<std::size_t>(banks));
}

void bank(Stage& stage, const CollisionEvent& touch) {
    int& banks = touch.self.get<Shot>().banks;
    if (banks == Shot::mostBanks)
        return touch.self.destroy();
    ++banks;
    touch.self.setAngle(angleOf(touch.self.get<Collider>().velocity()));
    touch.self.get<Sprite>().setColor(shotColor(banks));
    stage.particles.sparks(touch.point, {.color = palette::mint, .count = 4, .drift = touch.normal * -110});
    stage.particles.ring(touch.point, 16, palette::mint);
    stage.play("bank", 0.25F, 0.8F + 0.2F * static_cast<float>(banks));
}

} // namespace

Object fireShot(Arena& arena, Vec2 from, Angle aim) {
    Stage& stage = arena.stage;
    const Object shot = stage.spawn("shot", "arcade/shot.png", from, aim).setOrigin(shotHead).setZ(2);
    shot.add<Shot>();
    shot.add<Collider>(
            projectile(shotHead, layer::shot, layer::mirror, layer::foe | layer::rock, direction(aim) * Shot::speed))
        .onBegin([&stage](const CollisionEvent& touch) { bank(stage, touch); })
        .onHit([](const HitEvent& hit) { hit.attacker.destroy(); });
    return shot.onUpdate([left = shotSeconds](Object self, float seconds) mutable {
        left -= seconds;
        if (left <= 0)
            self.destroy();
    });
}

Object fireBolt(Arena& arena, Vec2 from, Angle aim) {
    Stage& stage = arena.stage;
    const Object bolt = stage.spawn("bolt", "arcade/bolt.png", from).setScale({1.3F, 1.3F}).setZ(3);
    bolt.add<Bolt>();
    bolt.add<Collider>(
            projectile(bolt.origin(), layer::bolt, layer::rock, layer::ship, direction(aim) * 190 * arena.pace()))
        .onHit([](const HitEvent& hit) { hit.attacker.destroy(); })
        .onBegin([&stage](const CollisionEvent& touch) {
            stage.particles.sparks(touch.point, {.color = palette::orange, .count = 4, .speed = 120});
            touch.self.destroy();
        });
    return bolt;
}

ShotPath traceShot(const Arena& arena, Vec2 from, Angle aim, float range) {
    const QueryFilter obstacles{.layers = layer::mirror | layer::foe | layer::rock, .roles = Role::Solid | Role::Hurt};
    const QueryFilter mirrors{.layers = layer::mirror};
    ShotPath path{.points = {from}};
    Vec2 heading = direction(aim);
    for (int banks = 0; banks <= Shot::mostBanks; ++banks) {
        const Ray ray{from, heading * (range - path.length), shotRadius};
        const std::optional<ObjectHit> hit = arena.stage.collision.cast(ray, obstacles);
        const float distance = hit ? hit->distance : range - path.length;
        path.points.push_back(from + heading * distance);
        path.length += distance;
        if (!hit)
            break;
        // It banks if what it met is a mirror; otherwise it strikes.
        if (!arena.stage.world().overlapAny({Circle{path.points.back(), shotRadius + 0.1F}}, mirrors)) {
            path.target = hit;
            break;
        }
        from = path.points.back() + hit->normal; // Clear of the mirror, or the next cast would end where it starts.
        heading = reflect(heading, hit->normal);
    }
    return path;
}

} // namespace game
