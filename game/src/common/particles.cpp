#include "common/particles.hpp"

#include <algorithm>

namespace game {
namespace {

constexpr std::size_t mostSparks = 1200;

template <typename T>
void age(std::vector<T>& particles, float seconds) {
    for (T& particle : particles) {
        particle.position += particle.velocity * seconds;
        particle.velocity *= 1 - 3 * seconds;
        particle.life -= seconds / particle.seconds;
    }
    std::erase_if(particles, [](const T& particle) { return particle.life <= 0; });
}

} // namespace

void Particles::sparks(Vec2 at, const Sparks& style) {
    for (int i = 0; i < style.count && m_sparks.size() < mostSparks; ++i) {
        m_sparks.push_back({at, style.drift + m_random.vector(0.2F * style.speed, style.speed),
                            mix(style.color, palette::white, m_random.between(0, 0.4F)),
                            style.seconds * m_random.between(0.5F, 1.3F)});
    }
}

void Particles::explosion(Vec2 at, float radius, Color color) {
    sparks(at, {.color = color, .count = static_cast<int>(radius), .speed = 160 + 7 * radius, .seconds = 0.7F});
    ring(at, 2 * radius, color);
    shake(radius / 8);
}

void Particles::ring(Vec2 at, float radius, Color color) {
    m_rings.push_back({{at, {}, color, 0.25F + radius / 600}, radius});
}

void Particles::label(Vec2 at, std::string text, Color color) {
    m_labels.push_back({{at, {0, -90}, color, 1.1F}, std::move(text)});
}

void Particles::shake(float pixels) {
    m_shake = std::max(m_shake, pixels);
}

void Particles::clear() {
    m_sparks.clear();
    m_rings.clear();
    m_labels.clear();
    m_shake = 0;
}

void Particles::update(float seconds) {
    age(m_sparks, seconds);
    age(m_rings, seconds);
    age(m_labels, seconds);
    m_shake = std::max(0.0F, m_shake - (6 * m_shake + 4) * seconds);
    engine().camera().center = engine().bounds().center() + m_random.vector(m_shake, m_shake);
}

void Particles::draw(Canvas& canvas) {
    canvas.setBlend(Blend::Add);
    for (const Particle& spark : m_sparks) {
        const Vec2 tail = spark.velocity * 0.035F + normalized(spark.velocity) * 2;
        canvas.line(spark.position - tail, spark.position, spark.color.faded(1.5F * spark.life), 1 + 1.5F * spark.life);
    }
    for (const Ring& ring : m_rings) {
        const float fade = ring.life * ring.life;
        canvas.glow(ring.position, std::min(ring.radius, 120.0F), ring.color.faded(fade));
        canvas.strokeCircle(ring.position, ring.radius * (1 - 0.8F * fade), ring.color.faded(ring.life), 1 + 3 * fade);
    }
    canvas.setBlend(Blend::Alpha);
    for (const Label& label : m_labels)
        canvas.text(label.text, label.position - Vec2{0, 24}, {20, label.color.faded(3 * label.life), Align::Center});
}

} // namespace game
