// The solids around a character, and how far it can go among them. Places are offsets from where its move began.
//
// A solid stops a move only if the move would go more than a slop deep into it. The move then ends where they just
// touch. So a character needs no skin, and neither the seam between two tiles nor a corner that it grazes is in its
// way.
#pragma once

#include <carom/collision/mover.hpp>

namespace carom::detail {

using BodyPoses = std::vector<std::pair<BodyId, Pose>>;

/// A body near the character.
struct Neighbour {
    BodyId body;
    BodyType type = BodyType::Static;
    Pose pose;
    Pose before; ///< At the character's last move.

    /// How far the material that was at `point` has come since.
    [[nodiscard]] Vec2 shiftAt(Vec2 point) const;
};

struct Obstacle {
    BodyPiece piece;
    Rect bounds;
    BodyType type = BodyType::Static;
    std::optional<Vec2> side; ///< If set, the only side from which it blocks.
    float give = 0;           ///< px: how far past that side a character may be and still count as outside.
};

/// What a move ran into, or what a character is inside.
struct Block {
    Obstacle obstacle;
    Vec2 point;
    Vec2 normal;        ///< Towards the character.
    float fraction = 0; ///< Of the move.
    float depth = 0;    ///< Of the overlap.
};

class Surroundings {
public:
    using Filter = std::function<bool(const Obstacle&)>;

    /// px: bodies this close are remembered from move to move.
    static constexpr float nearby = 32;

    /// `known` must outlive this. Bodies that it lacks are taken to have kept their velocity for `seconds`.
    /// With a `shovedBelow`, dynamic bodies block from that side only.
    Surroundings(const World& world, BodyId character, const BodyPoses& known, float seconds,
                 std::optional<Vec2> shovedBelow);

    /// px: overlaps shallower than this are rounding.
    [[nodiscard]] float slop() const { return m_slop; }
    /// Around the character's Solid parts, where the move began.
    [[nodiscard]] const Rect& bounds() const { return m_bounds; }
    /// The least of dot(point, axis) over the character.
    [[nodiscard]] float lowest(Vec2 at, Vec2 axis) const;

    [[nodiscard]] std::vector<Neighbour> neighbours(Vec2 at);
    [[nodiscard]] std::optional<Block> sweep(Vec2 from, Vec2 move, const Filter& sees = {});
    /// Leaves out dynamic bodies, which the solver moves away, and one-way pieces that the character has passed.
    [[nodiscard]] std::optional<Block> deepest(Vec2 at, const Filter& sees = {});
    /// True if a point of the world is inside a piece that blocks from all sides.
    [[nodiscard]] bool isBuried(Vec2 point) const;

private:
    void gather(const Rect& needed);
    [[nodiscard]] Neighbour neighbourOf(BodyId body) const;
    [[nodiscard]] std::optional<Block> sweepLeg(Vec2 from, Vec2 move, const Filter& sees);
    [[nodiscard]] bool isPassingSurface(Vec2 at, Vec2 point, Vec2 side) const;

    const World& m_world;
    BodyId m_character;
    const BodyPoses& m_known;
    float m_seconds;
    std::optional<Vec2> m_shovedBelow;
    std::vector<BodyPiece> m_solids; // The character's own.
    Rect m_bounds;
    float m_slop = 0;
    std::optional<Rect> m_gathered;
    std::vector<Neighbour> m_neighbours;
    std::vector<Obstacle> m_obstacles;
};

} // namespace carom::detail
