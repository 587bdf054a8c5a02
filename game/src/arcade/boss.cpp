/// The boss is one body. Its hitbox is a tree, and its pictures are a tree of objects of the same shape:
///
///     armour, core, visor
///     left turret, right turret
///     left arm / left forearm / left claw, and the same on the right
///
/// Posed solids have velocity, so its arms bat asteroids about. A part that is shot off becomes a ragdoll.
#include "arcade/pickups.hpp"
#include "arcade/shots.hpp"
#include "arcade/steering.hpp"
#include "arcade/target.hpp"

namespace game {
namespace {

constexpr Vec2 hullMiddle{104, 104}; // Of the hull's picture.

/// A part that turns about the middle of its picture.
struct BossPart {
    std::string name;
    std::string picture;
    Vec2 at; ///< In the pixels of its parent's picture.
    int health = 1;
    std::vector<BossPart> children{};
};

/// `side` is -1 or 1.
std::array<BossPart, 2> jointsOf(const std::string& name, float side) {
    constexpr Vec2 limbEnd{136, 24};
    const BossPart claw{name + " claw", "arcade/boss-claw.png", limbEnd, 12};
    const BossPart forearm{name + " forearm", "arcade/boss-limb.png", limbEnd, 18, {claw}};
    return {{{name + " arm", "arcade/boss-limb.png", hullMiddle + Vec2{-2, 82 * side}, 24, {forearm}},
             {name + " turret", "arcade/boss-turret.png", hullMiddle + Vec2{70, 50 * side}, 16}}};
}

Hitbox hitboxOf(const Arena& arena, const BossPart& joint) {
    std::vector<Hitbox> parts{arena.flesh(joint.picture)};
    for (const BossPart& child : joint.children)
        parts.push_back(hitboxOf(arena, child));
    const Vec2 pivot = arena.stage.engine.assets().texture(joint.picture).size() / 2;
    return group({group(parts).at(-pivot)}).named(joint.name).at(joint.at).priority(1);
}

/// The picture of a joint, or of one inside it. Empty if none has the name.
std::string pictureOf(const BossPart& joint, std::string_view name) {
    std::string picture = joint.name == name ? joint.picture : "";
    for (const BossPart& child : joint.children)
        picture += pictureOf(child, name);
    return picture;
}

/// Blows a joint off the boss, with all that hangs on it. It tumbles among the asteroids, harms nothing and fades.
void breakOff(Arena& arena, Object boss, const BossPart& joint) {
    constexpr float lifetime = 7;
    const RagdollDef wreckage{
        .root = joint.name, .limits = {{degrees(-110), degrees(110)}}, .options = {.role = Role::Solid}};
    for (const LimbObject& limb : boss.get<Collider>().makeRagdoll(wreckage)) {
        auto& collider = limb.object.get<Collider>();
        const Vec2 outwards = normalized(limb.object.position() - boss.position());
        collider.setLayers(layer::wreck).setMask(layer::rock).setRestitution(0.5F);
        collider.setVelocity(collider.velocity() + outwards * 110 + arena.stage.random.vector(20, 70));
        collider.setSpin(collider.spin() + arena.stage.random.angle() / 2);
        const Object picture =
            arena.stage.spawn("wreck", pictureOf(joint, limb.part.name()), {}).setParent(limb.object);
        limb.object.setZ(-1).onUpdate([picture, left = lifetime](Object self, float seconds) mutable {
            left -= seconds;
            picture.get<Sprite>().setColor(Color{130, 130, 150}.faded(std::min(left, 1.0F)));
            if (left <= 0)
                self.destroy();
        });
    }
}

class Boss final : public Component {
public:
    Boss(Object boss, Arena& arena) : Component(boss), m_arena(arena) {
        std::vector<BossPart> joints;
        std::vector<Hitbox> parts{
            arena.flesh("arcade/boss-hull.png").named("armour"), arena.mirror("arcade/boss-visor.png").named("visor"),
            circle(hullMiddle + Vec2{36, 0}, 23).named("core").as(Role::Hurt).layer(layer::foe).priority(2)};
        for (const auto& [name, side] : sides) {
            for (const BossPart& joint : jointsOf(name, side)) {
                joints.push_back(joint);
                parts.push_back(hitboxOf(arena, joint));
            }
        }
        boss.add<Collider>(group(parts))
            .onHurt("core", [](const HitEvent& hit) { hit.target.get<Target>().damage(hit, 2); })
            .onHurt("armour", [&arena](const HitEvent& hit) {
                arena.stage.particles.sparks(hit.point, {.color = palette::steel, .count = 3, .speed = 120});
                arena.stage.play("clink", 0.3F);
            });
        for (const BossPart& joint : joints)
            attach(joint, boss);
        m_visor = arena.stage.spawn("visor", "arcade/boss-visor.png", hullMiddle).setParent(boss);
        moveArms();
    }

private:
    static constexpr std::array<std::pair<const char*, float>, 2> sides{{{"left", -1}, {"right", 1}}};

    void attach(const BossPart& joint, Object parent) {
        const Object picture = m_arena.stage.spawn(joint.name, joint.picture, joint.at).setParent(parent);
        m_pictures[joint.name] = picture;
        makeBreakable(m_arena, object(), joint.name, picture,
                      {.health = joint.health * (m_arena.wave + 5) / 10, .points = 300, .radius = 42},
                      [&arena = m_arena, boss = object(), joint] { breakOff(arena, boss, joint); });
        for (const BossPart& child : joint.children)
            attach(child, picture);
    }

    void update(float seconds) override {
        m_time += seconds * m_arena.pace();
        fly(seconds);
        moveArms();
        aimTurrets(m_turretGun.due(seconds * m_arena.pace(), 1.5F));
        if (m_visor && !isArmed())
            dropVisor();
        if (!m_visor && m_coreGun.due(seconds * m_arena.pace(), 1.9F))
            fireFan();
        if (m_hangar.due(seconds, 9))
            spawnDart(m_arena, clamped(object().transform().apply(hullMiddle - Vec2{125, 0}), grown(playfield, -30)));
    }

    /// A wave between -1 and 1.
    [[nodiscard]] float sway(float period) const { return direction(degrees(360 * m_time / period)).y; }

    /// It is kinematic, so it sweeps aside whatever is in its way.
    void fly(float seconds) {
        const Angle turn = (angleOf(m_arena.prey - object().position()) - object().angle()).wrapped();
        object().rotate(std::clamp(turn, degrees(-28), degrees(28)) * seconds);
        object().setPosition(playfield.center() + Vec2{250 * sway(26), 45 * sway(13)});
    }

    /// Turns a part and its picture together, unless it has been shot off.
    void bend(const std::string& joint, Angle angle) {
        if (const Object picture = m_pictures.at(joint)) {
            picture.setAngle(angle);
            auto& collider = object().get<Collider>();
            // It warps in with its arms already bent.
            m_time > 0 ? collider.setPartPose(joint, {.angle = angle}) : collider.teleportPart(joint, {.angle = angle});
        }
    }

    void moveArms() {
        for (const auto& [name, side] : sides) {
            const float reach = sway(4.5F) * side;
            bend(name + std::string{" arm"}, degrees(side * (62 + 24 * reach)));
            bend(name + std::string{" forearm"}, degrees(side * (-46 + 18 * reach)));
            bend(name + std::string{" claw"}, degrees(side * (-22 + 20 * sway(1.5F))));
        }
    }

    void aimTurrets(bool fire) {
        for (const std::string name : {"left turret", "right turret"}) {
            const Object turret = m_pictures.at(name);
            if (!turret)
                continue;
            const Angle aim = angleOf(m_arena.prey - turret.worldPosition());
            bend(name, aim - object().angle());
            if (fire) {
                fireBolt(m_arena, turret.worldPosition() + direction(aim) * 30, aim);
                m_arena.stage.play("bolt", 0.4F);
            }
        }
    }

    [[nodiscard]] bool isArmed() const {
        return std::ranges::any_of(std::array{"left turret", "right turret", "left claw", "right claw"},
                                   [this](const char* name) { return m_pictures.at(name).alive(); });
    }

    [[nodiscard]] Vec2 core() const { return object().transform().apply(hullMiddle + Vec2{60, 0}); }

    void dropVisor() {
        object().get<Collider>().setPartEnabled("visor", false);
        m_visor.destroy();
        m_arena.stage.particles.explosion(core(), 60, palette::mint);
        m_arena.stage.particles.label(core(), "CORE EXPOSED", palette::gold);
        m_arena.stage.play("blast", 0.8F, 1.4F);
    }

    void fireFan() {
        for (int i = -3; i <= 3; ++i)
            fireBolt(m_arena, core(), object().angle() + degrees(21 * i) + degrees(10 * sway(5)));
        m_arena.stage.play("bolt", 0.7F, 0.6F);
    }

    Arena& m_arena;
    std::map<std::string, Object> m_pictures; ///< By part.
    Object m_visor;
    float m_time = 0;
    Timer m_turretGun{2};
    Timer m_coreGun{1};
    Timer m_hangar{6};
};

} // namespace

Object spawnBoss(Arena& arena, Vec2 position) {
    const Object boss = arena.stage.spawn("boss", "arcade/boss-hull.png", position, angleOf(arena.prey - position));
    boss.add<Hostile>();
    boss.add<Target>(arena, Toughness{.health = 40 + 8 * arena.wave, .points = 5000, .radius = 170}, [&arena, boss] {
        ++arena.bossesBeaten;
        spawnPickup(arena, boss.position(), Power::Life);
    });
    boss.add<Boss>(arena);
    return boss;
}

} // namespace game
