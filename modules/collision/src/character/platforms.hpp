/// How the surfaces around a character move.
#pragma once

#include "character/surroundings.hpp"

#include <carom/collision/mover.hpp>

namespace carom::detail {

/// Where a body is now, and its part whose path has this hash.
[[nodiscard]] Landmark landmarkOf(const State& state, std::uint32_t body, std::optional<std::uint64_t> part);

/// A body that may have moved since the character last did, or one part of a body whose parts are posed.
struct Platform {
    PartRef part = nullptr; ///< Null for the whole body.
    Landmark before;
    Landmark now;

    /// How far the material that was at a point of the world has come since.
    [[nodiscard]] Vec2 shiftAt(Point point) const;
    /// How much further it may have come at one point than at another that is 1 px away.
    [[nodiscard]] float turned() const;
};

/// Lists the platforms near a character that is at `at`. One that `known` lacks is taken to have kept its velocity
/// for `seconds`. Other characters are left out, since they never move into this one.
void findPlatforms(const QueryView& view, Surroundings& around, Vec2 at, std::span<const Landmark> known, float seconds,
                   std::vector<Platform>& platforms);

/// px/s at which a block's surface runs along its outline.
[[nodiscard]] Vec2 beltVelocity(const Block& block);
/// px/s of a block's surface at its point, which is counted from `zero`.
[[nodiscard]] Vec2 surfaceVelocity(const State& state, const Block& block, Vec2 zero);

} // namespace carom::detail
