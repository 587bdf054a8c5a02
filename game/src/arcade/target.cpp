#include "arcade/target.hpp"

#include "arcade/shots.hpp"

namespace game {

Target::Target(Object object, Arena& arena, const Toughness& toughness, std::function<void()> onDestroyed)
    : Component(object), m_arena(arena), m_toughness(toughness), m_onDestroyed(std::move(onDestroyed)),
      m_health(toughness.health) {}

void Target::damage(const HitEvent& hit, int factor) {
    const int banks = hit.attacker.get<Shot>().banks;
    const bool critical = factor > 1;
    m_health -= (1 + banks) * factor;
    m_flash = 1;
    m_arena.stage.particles.sparks(hit.point, {.color = critical ? palette::gold : m_toughness.color,
                                               .count = critical ? 16 : 6,
                                               .drift = hit.normal * -120});
    m_arena.stage.play("hit", 0.5F, critical ? 1.5F : 1);
    if (m_health <= 0)
        explode(banks);
}

void Target::explode(int banks) {
    Stage& stage = m_arena.stage;
    const Vec2 at = object().worldPosition();
    const int points = m_toughness.points * (1 + banks);
    m_arena.score += static_cast<std::uint64_t>(points);
    m_arena.bankedKills += banks > 0 ? 1 : 0;
    stage.particles.explosion(at, m_toughness.radius, m_toughness.color);
    stage.particles.label(at, std::to_string(points) + (banks > 0 ? " BANK x" + std::to_string(1 + banks) : ""),
                          banks > 0 ? palette::gold : palette::white);
    stage.play(m_toughness.radius > 50 ? "blast" : "burst", 0.7F);
    if (m_onDestroyed)
        m_onDestroyed();
    object().destroy();
}

void Target::update(float seconds) {
    m_flash = std::max(0.0F, m_flash - 6 * seconds);
    object().get<Sprite>().setColor(mix(Color{}, palette::orange, m_flash));
}

void makeBreakable(Arena& arena, Object owner, const std::string& part, Object picture, const Toughness& toughness,
                   std::function<void()> breakOff) {
    if (!breakOff)
        breakOff = [owner, part] { owner.get<Collider>().setPartEnabled(part, false); };
    picture.add<Target>(arena, toughness, std::move(breakOff));
    owner.get<Collider>().onHurt(part, [picture, part](const HitEvent& hit) {
        // The handler also hears of the parts inside this one, which have their own health.
        if (picture.alive() && hit.part.name() == part)
            picture.get<Target>().damage(hit);
    });
}

} // namespace game
