// The loops that the peers share. Each peer supplies only its way of holding objects and asking about them.
#pragma once

#include "engines/contender.hpp"

#include <algorithm>

namespace carom::bench {

/// Keeps the nearer of two strikes.
inline void keepNearest(std::optional<Strike>& nearest, Strike other) {
    if (!nearest || other.fraction < nearest->fraction)
        nearest = other;
}

/// The upright rectangle around a circle that is swept by `move`.
inline Rect sweptBounds(Vec2 from, Vec2 move, float radius) {
    const Vec2 to = from + move;
    return {{std::min(from.x, to.x) - radius, std::min(from.y, to.y) - radius},
            {std::max(from.x, to.x) + radius, std::max(from.y, to.y) + radius}};
}

/// A small number in an engine's user-data pointer.
inline void* asUserData(std::size_t number) {
    return reinterpret_cast<void*>(number); // NOLINT(performance-no-int-to-ptr)
}

inline std::size_t fromUserData(const void* data) {
    return reinterpret_cast<std::size_t>(data);
}

/// Turns each step's overlaps into begins. `Fighters` has place(crowd), and forEachOverlap(crowd, visit), which
/// calls visit(hit part, hurt part). A part's number is its fighter's times Scene::parts, plus its own.
template <typename Fighters, typename Scene = Crowd>
class CrowdQueries : public Simulation {
public:
    explicit CrowdQueries(Scene& crowd) : m_crowd(crowd), m_fighters(crowd) {}

    void step() override {
        m_fighters.place(m_crowd);
        m_before.swap(m_now);
        m_now.clear();
        m_fighters.forEachOverlap(m_crowd, [&](std::uint64_t hit, std::uint64_t hurt) {
            if (hit / Scene::parts != hurt / Scene::parts)
                m_now.push_back(hit << 32U | hurt);
        });
        std::ranges::sort(m_now);
        m_begun.clear();
        std::ranges::set_difference(m_now, m_before, std::back_inserter(m_begun));
        m_crowd.begins += m_begun.size();
    }

private:
    Scene& m_crowd;
    Fighters m_fighters;
    std::vector<std::uint64_t> m_before;
    std::vector<std::uint64_t> m_now;
    std::vector<std::uint64_t> m_begun;
};

/// `Ships` has place(fleet), and sweep(from, move), which gives a bullet's first strike.
template <typename Ships>
class BulletQueries : public Simulation {
public:
    template <typename... Arguments>
    explicit BulletQueries(Bullets& scene, Arguments... arguments)
        : m_scene(scene), m_ships(scene.fleet, arguments...) {}

    void step() override {
        m_ships.place(m_scene.fleet);
        for (Bullets::Bullet& bullet : m_scene.bullets)
            m_scene.settle(bullet, m_ships.sweep(bullet.position, bullet.move));
    }

private:
    Bullets& m_scene;
    Ships m_ships;
};

/// `Ships` has place(fleet), and ray(from, move), which gives the first strike.
template <typename Ships>
class RayQueries : public Simulation {
public:
    explicit RayQueries(Rays& scene) : m_scene(scene), m_ships(scene.fleet) {}

    void step() override {
        m_ships.place(m_scene.fleet);
        for (const Rays::Line& line : m_scene.lines)
            if (const std::optional<Strike> strike = m_ships.ray(line.origin, line.move))
                m_scene.record(*strike);
    }

private:
    Rays& m_scene;
    Ships m_ships;
};

} // namespace carom::bench
