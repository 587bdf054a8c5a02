#pragma once

#include "collide/materials.hpp"

namespace carom::detail {

/// What every pair that a body is in needs to know of it, gathered from its Body, its tree and its Motion into one line
/// of the cache.
struct alignas(64) BodySummary {
    BodySummary() = default;
    BodySummary(const Body& body, const Motion& motion)
        : center(body.center), rotation(body.rotation), velocity(motion.velocity), spin(std::abs(motion.spin)),
          acceleration(manhattan(motion.acceleration)), lever(body.lever), reach(reachOf(body)),
          radius(body.tree->solid.radius + body.extraRadius), slot(body.slot),
          facts(static_cast<std::uint16_t>(
              (body.isDynamic() ? dynamic : 0) | (body.support != Support::Free ? held : 0) |
              (body.support == Support::Piled ? piled : 0) | (mostRestitutionOf(body) > 0 ? bouncy : 0) |
              (body.isChanged() || body.stride > 0 ? changed : 0) | (body.tree->oneWay ? oneWay : 0) |
              (body.tree->isLone() ? lone : 0) | (body.disc && !body.tree->hasMaterials ? plainDisc : 0) |
              (isSpecial(body) ? special : 0))) {}

    // The bits of `facts`.
    static constexpr unsigned dynamic = 1;
    static constexpr unsigned held = 2; ///< Its Support is not Free.
    static constexpr unsigned piled = 4;
    static constexpr unsigned bouncy = 8;
    static constexpr unsigned changed = 16; ///< The game has edited or posed it.
    static constexpr unsigned oneWay = 32;
    static constexpr unsigned special = 64;    ///< It is asleep, or may refuse some pairs or contacts.
    static constexpr unsigned lone = 128;      ///< It has one leaf.
    static constexpr unsigned plainDisc = 256; ///< It is a disc with the body's own material.

    /// The pair finder has already kept apart the active bodies of one collision group.
    [[nodiscard]] static bool isSpecial(const Body& body) {
        const unsigned settled = body.slot != none ? refusal::group | refusal::groupTag : 0;
        return (body.refusals & ~settled) != 0 || body.filtersContacts || body.isAsleep();
    }

    [[nodiscard]] bool is(unsigned any) const { return (facts & any) != 0; }

    Point center;
    Vec2 rotation;
    Vec2 velocity;
    float spin = 0;         ///< Never negative.
    float acceleration = 0; ///< At least the length of the Motion's.
    float lever = 0;
    float reach = 0;  ///< See reachOf().
    float radius = 0; ///< Of a circle around its solids.
    std::uint32_t slot = none;
    std::uint32_t stamp = 0; ///< Tells the step that it was made for.
    std::uint16_t facts = 0;
};

} // namespace carom::detail
