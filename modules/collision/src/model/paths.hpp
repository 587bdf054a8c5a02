/// How the active bodies move within one step. The solver or a backend writes it, and the reports read it.
#pragma once

#include "model/state.hpp"

namespace carom::detail {

/// A corner in an active body's path.
struct Corner {
    std::uint32_t slot = 0;
    float time = 0; ///< Seconds into the step.
    Vec2 offset;
    float turned = 0;
};

/// A push between two solid parts that is not a lasting contact of our solver: an impact, or a backend's contact.
struct ContactImpulse {
    IdPair bodies;
    PartRef partA = nullptr;
    PartRef partB = nullptr;
    Vec2 point;
    Vec2 normal;
    float time = 0; ///< Within the step, 0 to 1.
    float impulse = 0;
    float speed = 0; ///< px/s at which the two closed along the normal, just before.
    MaterialId materialA = 0;
    MaterialId materialB = 0;
    bool lasting = false; ///< It is a blow on a lasting contact, whose total includes its impulse.
};

/// What contacts have done to an active body so far in this step.
struct Reaction {
    /// Its true velocity less that of its Motion. A path is a mean over the step, and may hold a push out of an
    /// overlap, which is no speed.
    Vec2 velocity;
    float spin = 0;
    Support support = Support::Free;
};

struct Paths {
    float seconds = 0;               ///< Of this step.
    std::vector<Motion> motions;     ///< By slot.
    std::vector<Reaction> reactions; ///< By slot.
    std::vector<Corner> corners;     ///< Only while State::seekers is above 0.
    std::vector<Range> cornersOf;    ///< By slot, once the corners are sorted.
    std::vector<ContactImpulse> pushes;

    [[nodiscard]] const Motion& motionOf(const Body& body) const {
        static constexpr Motion still;
        return body.slot != none ? motions[body.slot] : still;
    }
    [[nodiscard]] Reaction reactionOf(const Body& body) const {
        return body.slot != none ? reactions[body.slot] : Reaction{};
    }
};

/// Where pairs are few among many bodies, each is a miss in the cache. The motions' places are known only later.
inline void prefetchPair(const State& state, const Paths& paths, IdPair forBodies, IdPair forMotions) {
    for (const auto side : {&IdPair::a, &IdPair::b}) {
        fetch(state.bodies[forBodies.*side]);
        fetch(paths.motionOf(state.bodies[forMotions.*side]));
    }
}

} // namespace carom::detail
