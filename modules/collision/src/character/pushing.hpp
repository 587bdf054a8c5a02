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
    float room = infinity; ///< px that its first body can go. Infinite if that is as far as was asked.
    float massBehind = 0;  ///< Of all but the first.
};

/// Follows the row that starts at `first` for `reach` px along a unit vector. `pusher` is in no one's way.
[[nodiscard]] PushedRow measureRow(const QueryView& view, SurroundingsMemory& memory, std::vector<RowMember>& members,
                                   std::uint32_t pusher, std::uint32_t first, Vec2 direction, float reach);

/// The force with which a character that wants to go at `speed` pushes on a block, along the block's normal.
[[nodiscard]] Load pushLoad(const State& state, const Block& block, Vec2 zero, float speed, float massBehind,
                            std::optional<float> strength, float seconds);

/// The nearest point of a dynamic body under a character's feet.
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
