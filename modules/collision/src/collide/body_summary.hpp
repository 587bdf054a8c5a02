#pragma once

#include "collide/materials.hpp"
#include "simd/pair_batch.hpp"

namespace carom::detail {

/// Fills it in place: copying a record that has just been written stalls the processor.
inline void summarise(const Body& body, const Motion& motion, BodySummary& summary) {
    using Fact = BodySummary;
    // The pair finder has already kept apart the active bodies of one collision group.
    const unsigned settled = body.slot != none ? refusal::group | refusal::groupTag : 0;
    const bool isSpecial = (body.refusals & ~settled) != 0 || body.filtersContacts || body.isAsleep();
    static constexpr std::array ofSupport{0U, Fact::held, Fact::held | Fact::piled};
    const Tree& tree = *body.tree;
    summary.center = body.center;
    summary.rotation = body.rotation;
    summary.velocity = motion.velocity;
    summary.spin = std::abs(motion.spin);
    summary.acceleration = manhattan(motion.acceleration);
    summary.lever = body.lever;
    summary.reach = reachOf(body);
    summary.radius = tree.solid.radius + body.extraRadius;
    summary.facts = (body.isDynamic() ? Fact::dynamic : 0) | ofSupport[static_cast<std::size_t>(body.support)] |
                    (mostRestitutionOf(body) > 0 ? Fact::bouncy : 0) |
                    (body.isChanged() || body.stride > 0 ? Fact::changed : 0) | (tree.oneWay ? Fact::oneWay : 0) |
                    (tree.hasOneSolid() && !body.isFresh() && body.stride == 0 ? Fact::lone : 0) |
                    (body.disc && !tree.hasMaterials ? Fact::plainDisc : 0) | (isSpecial ? Fact::special : 0);
    summary.slot = body.slot;
}

} // namespace carom::detail
