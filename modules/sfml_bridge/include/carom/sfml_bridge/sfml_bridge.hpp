/// The bridge's main header: Carom for a game that has its own SFML window and loop.
#pragma once

#include <carom/sfml_bridge/body_map.hpp>
#include <carom/sfml_bridge/debug_draw.hpp>
#include <carom/sfml_bridge/fitter.hpp>
#include <carom/sfml_bridge/fixed_step.hpp>
#include <carom/sfml_bridge/follow.hpp>

#include <map>

namespace carom {

/// A World whose bodies are attached to the game's objects, of the type `GameObject` or any derived from it.
///
/// A body that is dynamic, or was attached with a velocity or spin, moves its object. Any other follows its object.
/// Both kinds follow the object's origin and scale. The bridge borrows objects as an sf::Sprite borrows its texture, so
/// detach one before it is destroyed or moves in memory. For objects in a std::vector, and for a scene graph, use the
/// pieces that this class joins: Fitter, addBody(), follow(), FixedStep and BodyMap.
template <typename GameObject = sf::Transformable>
class Bridge {
public:
    /// Makes an empty world, which advance() steps.
    explicit Bridge(const WorldSettings& settings = {}, const FixedStepSettings& steps = {})
        : m_world(settings), m_steps(m_world, steps) {}
    Bridge(const Bridge&) = delete;
    Bridge& operator=(const Bridge&) = delete;

    /// For events, queries and all else. Don't step it yourself.
    [[nodiscard]] World& world() { return m_world; }
    /// The same, to read only.
    [[nodiscard]] const World& world() const { return m_world; }
    /// The clock that steps the world, for the poses of bodies between two steps.
    [[nodiscard]] const FixedStep& steps() const { return m_steps; }

    /// Takes an sf::Sprite, an sf::Texture or an sf::Image. See Fitter.
    template <typename Picture>
    [[nodiscard]] Hitbox fit(const Picture& picture, const FitOptions& options = {}) {
        return m_fitter.fit(picture, options);
    }

    /// Makes a body as addBody() does. `node` is what places the object, such as a sprite that it holds.
    BodyId attach(GameObject& object, sf::Transformable& node, const BodyDef& def) {
        const BodyId body = addBody(m_world, node, def);
        m_links.set(body, {&object, &node, def.velocity != Vec2{} || def.spin != Angle{}});
        m_bodies.emplace(&object, body);
        return body;
    }
    /// A short form of the call above, for a body that needs only a hitbox and a type.
    BodyId attach(GameObject& object, sf::Transformable& node, const Hitbox& hitbox,
                  BodyType type = BodyType::Kinematic) {
        return attach(object, node, BodyDef{.type = type, .hitbox = hitbox});
    }
    /// For an object that is an sf::Transformable itself.
    template <std::derived_from<sf::Transformable> Node>
    BodyId attach(Node& object, const BodyDef& def) {
        return attach(object, object, def);
    }
    /// A short form of the call above, for a body that needs only a hitbox and a type.
    template <std::derived_from<sf::Transformable> Node>
    BodyId attach(Node& object, const Hitbox& hitbox, BodyType type = BodyType::Kinematic) {
        return attach(object, object, hitbox, type);
    }

    /// Destroys the object's bodies and forgets it. It is safe while reading events, and safe twice.
    void detach(const GameObject& object) {
        const auto [first, last] = m_bodies.equal_range(&object);
        for (auto entry = first; entry != last; ++entry) {
            const Link* link = m_links.find(entry->second);
            if (link == nullptr || link->object != &object)
                continue; // A rollback has given the handle to another.
            if (m_world.contains(entry->second))
                m_world.destroy(entry->second);
            m_links.remove(entry->second);
        }
        m_bodies.erase(first, last);
    }

    /// Null for a body that is not attached, such as the walls or one that was detached earlier in the step.
    [[nodiscard]] GameObject* objectOf(BodyId body) const {
        const Link* link = m_links.find(body);
        return link != nullptr ? link->object : nullptr;
    }

    /// Puts an object's bodies where it is now, with nothing struck on the way. It also moves those that are dynamic.
    void teleport(const GameObject& object) {
        const auto [first, last] = m_bodies.equal_range(&object);
        for (auto entry = first; entry != last; ++entry)
            if (objectOf(entry->second) == &object && m_world.contains(entry->second))
                follow(m_world, entry->second, *m_links.get(entry->second).node, Arrival::Jump);
    }

    /// As FixedStep::advance. In `afterStep`, objects are exactly where their bodies are; when the call returns, those
    /// that bodies move are between the last two steps, ready to be drawn.
    std::size_t advance(sf::Time elapsed, const FixedStep::Callback& afterStep = {}) {
        const std::size_t count = m_steps.advance(
            elapsed, [&] { followObjects(); },
            [&] {
                forEachLed([&](BodyId body, sf::Transformable& node) { applyPose(node, m_world.pose(body)); });
                if (afterStep)
                    afterStep();
            });
        forEachLed([&](BodyId body, sf::Transformable& node) { m_steps.place(node, body); });
        return count;
    }

private:
    struct Link {
        GameObject* object = nullptr;
        sf::Transformable* node = nullptr;
        bool coasting = false; ///< It was attached with a velocity or spin.
    };

    [[nodiscard]] bool leads(BodyId body, const Link& link) const {
        return link.coasting || m_world.type(body) == BodyType::Dynamic;
    }

    void followObjects() {
        for (const auto& [body, link] : m_links) {
            if (!m_world.contains(body))
                continue;
            if (leads(body, link))
                followScale(m_world, body, *link.node);
            else
                follow(m_world, body, *link.node);
        }
    }

    /// Visits the nodes that their bodies move.
    template <typename Visit>
    void forEachLed(const Visit& visit) const {
        for (const auto& [body, link] : m_links)
            if (m_world.contains(body) && leads(body, link))
                visit(body, *link.node);
    }

    World m_world;
    FixedStep m_steps;
    Fitter m_fitter;
    BodyMap<Link> m_links;
    std::multimap<const GameObject*, BodyId> m_bodies; ///< An object's bodies are in the order in which they came.
};

} // namespace carom
