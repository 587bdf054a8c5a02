/// Move-and-slide for characters. Units are pixels and seconds.
#pragma once

#include <carom/collision/world.hpp>

#include <utility>

namespace carom {

struct MoverSettings {
    /// Against gravity, of any length. Zero for a game seen from above, in which every surface is a wall.
    Vec2 up{0, -1};
    Angle maxSlope = degrees(45); ///< The steepest floor, from 0 to below 90 degrees. Anything steeper is a wall.
    float stepHeight = 0;         ///< px: the highest ledge that it walks onto.
    float snapDistance = 4;       ///< px: how far it follows a floor that falls away, unless it is moving up.
    /// If true, dynamic bodies stop it only as floors, and the next step shoves the others aside.
    bool pushes = false;

    bool operator==(const MoverSettings&) const = default;
};

/// Something that a move ran into or ended on.
struct Surface {
    BodyId body;
    Part part;
    Vec2 point;
    Vec2 normal;   ///< Unit length, towards the character.
    Vec2 velocity; ///< px/s at `point`, with any belt. Add a floor's to a jump to keep a platform's speed.
    MaterialId material = 0;

    bool operator==(const Surface&) const = default;
};

struct MoveResult {
    Vec2 moved;                     ///< The whole change of position, with any ride on a platform.
    Vec2 velocity;                  ///< The one given, less what surfaces stopped. Build the next move's on it.
    std::optional<Surface> floor;   ///< What it stands on after the move.
    std::optional<Surface> wall;    ///< The last wall that stopped or turned it.
    std::optional<Surface> ceiling; ///< Likewise.
    bool crushed = false;           ///< It is caught between solids, with no room to get out.

    bool operator==(const MoveResult&) const = default;
};

/// Moves one character. It is a plain value that remembers what was near: for rollback, copy it when you save the
/// World.
class Mover {
public:
    Mover() = default;
    /// Throws Error for a setting that is out of range.
    explicit Mover(const MoverSettings& settings);

    /// Moves a kinematic body by `velocity * seconds` through World::moveTo, without turning it. Its Solid parts slide
    /// along the Solid parts that their layers meet. It first rides its floor and gives way to bodies that moved into
    /// it, so call this once a step, after platforms have moved. World::dropThrough lets it off a one-way floor.
    /// Throws Error if the body is not kinematic or has no Solid part, and for a number past carom::limits.
    MoveResult move(World& world, BodyId body, Vec2 velocity, float seconds = 1.0F / 60);

    [[nodiscard]] const MoverSettings& settings() const { return m_settings; }
    /// The result of the last move.
    [[nodiscard]] const MoveResult& last() const { return m_last; }
    [[nodiscard]] bool onFloor() const { return m_last.floor.has_value(); }
    [[nodiscard]] bool onWall() const { return m_last.wall.has_value(); }
    [[nodiscard]] bool onCeiling() const { return m_last.ceiling.has_value(); }

private:
    MoverSettings m_settings;
    MoveResult m_last;
    Vec2 m_position;                               // Where the last move ended.
    std::vector<std::pair<BodyId, Pose>> m_nearby; // Where the bodies around it were then.
};

} // namespace carom
