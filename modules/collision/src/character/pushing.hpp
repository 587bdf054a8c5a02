/// What a character does to the bodies that it pushes and stands on.
#pragma once

#include "character/ground.hpp"

namespace carom::detail {

/// A force that a character puts on a dynamic body throughout the next step.
struct Load {
    std::uint32_t body = 0;
    Vec2 force;
    Vec2 point; ///< In the world.
};

/// A body in a row of bodies that is being pushed.
struct RowMember {
    std::uint32_t body = 0;
    float slack = 0; ///< px: how far the first of the row moves before this one has to.
    bool done = false;
};

/// A row of bodies that push each other.
struct PushedRow {
    /// px that its first body can go. It is infinite if that is as far as was asked, and negative if the bodies are
    /// squeezed into each other.
    float room = infinity;
    float massBehind = 0; ///< Of all but the first.
};

/// Follows the row that starts at `first` for `reach` px along a unit vector. `pusher` is in no one's way.
[[nodiscard]] PushedRow measureRow(const QueryView& view, SurroundingsMemory& memory, std::vector<RowMember>& members,
                                   std::uint32_t pusher, std::uint32_t first, Vec2 direction, float reach);

/// How a character pushes.
struct Effort {
    float speed = 0; ///< px/s at which it wants to go.
    std::optional<float> strength;
    float seconds = 0;
};

/// The force with which a character pushes on a block, along the block's normal. `freeSpeed` is that of PushedBody:
/// it is given for the last move, and set for this one.
[[nodiscard]] Load pushLoad(const State& state, const Block& block, Vec2 zero, float massBehind, const Effort& effort,
                            float& freeSpeed);

/// Where a character bears on a dynamic body under its feet.
struct Foothold {
    std::uint32_t body = 0;
    Vec2 point; ///< In the world.
    float gap = 0;
};

/// Lists the dynamic bodies that are under a character at `at`, or may reach it within `seconds`. `floor` comes first.
void findFootholds(const State& state, Surroundings& around, const Slopes& slopes, Vec2 at, const Block& floor,
                   float seconds, std::vector<Foothold>& footholds);

/// Appends the loads with which a mass that is going down at `sinkSpeed` bears on its footholds, and returns its speed
/// after that.
float bearDown(const State& state, std::span<const Foothold> footholds, Vec2 down, float mass, float sinkSpeed,
               float seconds, std::vector<Load>& loads);

} // namespace carom::detail
