/// Move-and-slide for characters. Units are pixels and seconds.
#pragma once

#include <carom/collision/world.hpp>

#include <array>
#include <utility>

namespace carom {

/// Something that a move ran into or ended on.
struct Surface {
    BodyId body;             ///< Whose surface it is.
    Part part;               ///< Of that body.
    Vec2 point;              ///< Where they touch, in the world.
    Vec2 normal;             ///< Unit length, towards the character.
    Vec2 velocity;           ///< px/s at `point`, with any belt. Add a floor's to a jump to keep a platform's speed.
    MaterialId material = 0; ///< Of the shape at `point`.
    /// If the surface is a tile. Of several flush tiles, it is the one nearest to the character's middle.
    std::optional<Cell> cell{};

    /// Compares every field.
    bool operator==(const Surface&) const = default;
};

/// What a move did.
struct MoveResult {
    Vec2 moved;                     ///< The whole change of position, with any ride on a platform.
    Vec2 velocity;                  ///< The one given, less what surfaces stopped. Build the next move's on it.
    std::optional<Surface> floor;   ///< What it stands on after the move.
    std::optional<Surface> wall;    ///< The last wall that stopped or turned it.
    std::optional<Surface> ceiling; ///< Likewise.
    bool crushed = false;           ///< It is caught between solids, with no room to get out.

    /// Compares every field.
    bool operator==(const MoveResult&) const = default;
};

/// Private to the library.
namespace detail {

/// Where a part of a body near a character was.
struct Landmark {
    BodyId body;
    std::uint64_t part = 0; ///< The hash of its path.
    std::uint64_t form = 0; ///< A hash of the body's scale and frame.
    Pose pose;              ///< Of the body.
    Transform partFrame;    ///< In the body's frame.
};

/// A dynamic body that a character pushed.
struct PushedBody {
    BodyId body;
    bool resists = false; ///< It failed to get out of the way.
    float freeSpeed = 0;  ///< px/s that the character's force would have left it with, had nothing held it back.
};

/// What a character knows from its last move. Unused entries have a null body.
struct MoverMemory {
    BodyId body;
    Vec2 position;
    std::optional<Vec2> freePoint; ///< A point inside the character that was outside every solid.
    float soles = 0;               ///< The height of its lowest point, from `position`.
    float sinkSpeed = 0;           ///< px/s at which its mass is going down, while a dynamic floor takes it up.
    Vec2 belt;                     ///< px/s, of its floor.
    Landmark floor;
    std::array<Landmark, 6> nearby;
    std::array<PushedBody, 4> pushed;
};

} // namespace detail

/// Moves one character. It is a plain value that remembers what was near: for rollback, copy it when you save the
/// World.
class Mover {
public:
    /// With the default settings.
    Mover() = default;
    /// Makes a mover that has not moved yet. Throws Error for a setting that is out of range.
    explicit Mover(const MoverSettings& settings);

    /// Moves a kinematic body by `velocity * seconds` through World::moveTo, without turning it. Its Solid parts slide
    /// along the Solid parts that their layers meet. It first rides its floor and gives way to bodies that moved into
    /// it, so call this once a step, after platforms have moved. World::dropThrough lets it off a one-way floor.
    /// Throws Error if the body is not kinematic or has no Solid part, and for a number past carom::limits.
    MoveResult move(World& world, BodyId body, Vec2 velocity, float seconds = 1.0F / 60);
    /// The result that move() would give. It changes neither the world nor this mover.
    [[nodiscard]] MoveResult tryMove(const World& world, BodyId body, Vec2 velocity, float seconds = 1.0F / 60) const;
    /// Only rides the floor and gives way, and returns how far that moved the body. Call it between a step and
    /// drawing, so that the character is not drawn a step behind a floor that the step moved. It does nothing unless
    /// the last move was of this body, and the body is still kinematic and solid.
    Vec2 catchUp(World& world, BodyId body);

    /// Its settings, as they were last given.
    [[nodiscard]] const MoverSettings& settings() const { return m_settings; }
    /// Unlike making a new mover, this keeps it on its floor. Throws Error for a setting that is out of range.
    void setSettings(const MoverSettings& settings);
    /// The result of the last move.
    [[nodiscard]] const MoveResult& last() const { return m_last; }
    /// Whether the last move ended on a floor.
    [[nodiscard]] bool onFloor() const { return m_last.floor.has_value(); }
    /// Whether a wall stopped or turned the last move.
    [[nodiscard]] bool onWall() const { return m_last.wall.has_value(); }
    /// Whether a ceiling did.
    [[nodiscard]] bool onCeiling() const { return m_last.ceiling.has_value(); }

    /// Its settings and all that it remembers, to be kept beside the bytes of World::toBytes.
    [[nodiscard]] std::vector<std::byte> toBytes() const;
    /// Becomes the mover that gave these bytes. `world` must already have loaded the world that was saved with them.
    /// Bad bytes are an Error, as in World::loadBytes, and change nothing.
    void loadBytes(const World& world, std::span<const std::byte> bytes);

private:
    MoverSettings m_settings;
    MoveResult m_last;
    detail::MoverMemory m_memory;
};

} // namespace carom
