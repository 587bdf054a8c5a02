#include "arcade/waves.hpp"

namespace game {
namespace {

constexpr float bannerSeconds = 3.5F;
constexpr float warpSeconds = 1.1F;
constexpr int wavesPerBoss = 5;

struct Bumper {};

bool hasBoss(int wave) {
    return wave % wavesPerBoss == 0;
}

Object spawnBoulder(Arena& arena, Vec2 position) {
    return spawnAsteroid(arena, 2, position, arena.stage.random.vector(45, 75) * arena.pace());
}

/// It drifts towards the boss, whose arms bat it about.
Object spawnBattedRock(Arena& arena, Vec2 position) {
    return spawnAsteroid(arena, 1, position, normalized(playfield.center() - position) * 90);
}

std::string_view hintFor(int wave) {
    constexpr std::array hints{"Shots bank off mint walls. Each bank hits harder and scores more.",
                               "A warden hides behind its mirror. Hit it off a wall.",
                               "A ram is armoured in front. Let it pass, then shoot its engine.",
                               "Shoot through the gaps in a sentry's ring."};
    if (hasBoss(wave))
        return "Break its claws and turrets, and the core lies open.";
    return wave < wavesPerBoss ? hints.at(static_cast<std::size_t>(wave - 1)) : "";
}

bool isFree(const Arena& arena, Vec2 spot, float radius) {
    return !arena.stage.world().overlapAny({Circle{spot, radius}}, {.roles = Role::Solid});
}

} // namespace

Waves::Waves(Arena& arena) : m_arena(arena) {
    start(arena.stage.firstWave);
}

void Waves::start(int wave) {
    m_arena.wave = wave;
    m_age = 0;
    m_nextAt = 0.8F;
    m_arena.stage.play("wave", 0.7F, hasBoss(wave) ? 0.6F : 1);
    placeBumpers();
    if (hasBoss(wave)) {
        m_waiting = {spawnBattedRock, spawnBattedRock, spawnBattedRock, spawnBoss};
        m_nextAt = 1.5F;
        return;
    }
    const auto add = [this](Spawner spawn, int count) {
        for (int i = 0; i < count; ++i) {
            const auto place = static_cast<std::ptrdiff_t>(m_arena.stage.random.below(m_waiting.size() + 1));
            m_waiting.insert(m_waiting.begin() + place, spawn);
        }
    };
    add(spawnDart, 2 + 2 * wave);
    add(spawnWarden, (wave + 2) / 4 + (wave == 2 ? 1 : 0));
    add(spawnRam, (wave + 1) / 4 + (wave == 3 ? 1 : 0));
    add(spawnSentry, wave / 4 + (wave == 4 ? 1 : 0));
    m_waiting.insert(m_waiting.end(), wave < wavesPerBoss ? 3 : 4, spawnBoulder);
}

void Waves::placeBumpers() {
    Stage& stage = m_arena.stage;
    for (const Object bumper : stage.engine.scene().objectsWith<Bumper>())
        bumper.destroy();
    if (hasBoss(m_arena.wave))
        return;
    constexpr std::array<Vec2, 4> layouts{{{440, 170}, {330, 0}, {0, 160}, {260, 130}}};
    const Vec2 corner = layouts.at(static_cast<std::size_t>(m_arena.wave) % layouts.size());
    for (const Vec2 offset : {corner, -corner, Vec2{corner.x, -corner.y}, Vec2{-corner.x, corner.y}}) {
        if (!isFree(m_arena, playfield.center() + offset, 30))
            continue;
        const Object bumper = stage.spawn("bumper", "arcade/bumper.png", playfield.center() + offset).setZ(-1);
        bumper.add<Bumper>();
        // On the rocks' layer too, so that it gives cover from bolts.
        bumper.add<Collider>(circle(bumper.origin(), 28).layer(layer::mirror | layer::rock), BodyType::Static);
        stage.particles.ring(bumper.position(), 60, palette::mint);
    }
}

void Waves::update(float seconds) {
    m_age += seconds;
    const Scene& scene = m_arena.stage.engine.scene();
    if (!m_waiting.empty()) {
        if (m_age >= m_nextAt)
            sendNext();
    } else if (m_arena.ship && scene.objectsWith<Hostile>().empty() && !scene.find("warp")) {
        m_arena.score += 100 * static_cast<std::uint64_t>(m_arena.wave);
        start(m_arena.wave + 1);
    }
}

void Waves::sendNext() {
    const Spawner spawn = m_waiting.back();
    if (spawn == spawnBoss) {
        warpIn(spawn, playfield.center(), 210);
    } else {
        const Vec2 spot = m_arena.stage.random.inside(playfield, 70);
        if (length(spot - m_arena.prey) < 300 || !isFree(m_arena, spot, 66))
            return; // The next step tries another.
        warpIn(spawn, spot, spawn == spawnBoulder ? 58.0F : 42.0F);
    }
    m_waiting.pop_back();
    m_nextAt = m_age + (spawn == spawnBoulder ? 0.25F : 1.1F) / m_arena.pace();
}

void Waves::warpIn(Spawner spawn, Vec2 position, float radius) {
    struct Countdown {
        float left;
    };
    const float total = warpSeconds + radius / 150;
    const Object warp = m_arena.stage.engine.scene().spawn("warp", position);
    warp.add<Countdown>(total);
    // It keeps the spot clear, so that nothing is born inside something else.
    warp.add<Collider>(circle(radius).layer(layer::warp).mask(layer::foe | layer::rock), BodyType::Static);
    warp.onUpdate([&arena = m_arena, spawn, radius](Object self, float seconds) {
        float& left = self.get<Countdown>().left;
        left -= seconds;
        if (left <= 0) {
            arena.stage.particles.ring(self.position(), 1.5F * radius, palette::red);
            spawn(arena, self.position());
            self.destroy();
        }
    });
    warp.onDraw([warp, radius, total](Canvas& canvas, const Transform&) {
        const float ready = 1 - warp.get<Countdown>().left / total;
        canvas.fillCircle(warp.position(), radius * ready, palette::red.faded(0.18F));
        canvas.strokeCircle(warp.position(), radius, palette::red.faded(0.3F + ready), 2);
    });
}

void Waves::drawBanner(Canvas& canvas) const {
    const float opacity = 2 * (bannerSeconds - m_age);
    if (opacity <= 0)
        return;
    const bool boss = hasBoss(m_arena.wave);
    canvas.text(boss ? "THE BREAKER" : "WAVE " + std::to_string(m_arena.wave), {640, 96},
                {56, (boss ? palette::red : palette::white).faded(opacity), Align::Center});
    canvas.text(hintFor(m_arena.wave), {640, 156}, {22, palette::mint.faded(opacity), Align::Center});
}

} // namespace game
