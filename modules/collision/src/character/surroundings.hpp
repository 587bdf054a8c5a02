/// The solids around a character, and how far it can go among them. Places are offsets from where its move began.
///
/// A solid stops a move only if the move would go more than a slop deep into it. The move then ends where they just
/// touch. So a character needs no skin, and neither the seam between two tiles nor a corner that it grazes is in its
/// way.
#pragma once

#include "model/tolerances.hpp"
#include "query/query_view.hpp"

namespace carom::detail {

/// How a body can answer a character that meets it.
enum class Mobility : std::uint8_t {
    Fixed = 1,    ///< It is static or kinematic.
    Rider = 2,    ///< It is another character that stands on this one, and will follow it.
    Loose = 4,    ///< It is dynamic.
    Underfoot = 8 ///< It is dynamic, and among Character::underfoot.
};

template <typename... Kinds>
constexpr unsigned mobilities(Kinds... kinds) {
    return (static_cast<unsigned>(kinds) | ...);
}

/// The bodies that the solver will not move out of a character, so that the character has to get out of them.
inline constexpr unsigned unyielding = mobilities(Mobility::Fixed, Mobility::Underfoot);

/// The point of a shape that reaches furthest along a unit vector.
inline Vec2 furthestPoint(const Convex& shape, Vec2 direction) {
    Vec2 best = shape.corner(0);
    for (unsigned i = 1; i < shape.count; ++i)
        best = dot(shape.corner(i), direction) > dot(best, direction) ? shape.corner(i) : best;
    return best + direction * shape.radius;
}

/// A convex piece of the character.
struct OwnPiece {
    Convex shape;
    std::uint32_t layer = 0;
    std::uint32_t mask = 0;
};

/// A convex piece of another body.
struct Obstacle {
    Rect bounds;
    std::uint32_t body = 0;
    Mobility mobility = Mobility::Fixed;
    LeafRef leaf;
    Vec2 side;      ///< The only side from which it blocks; zero if it blocks from all.
    float give = 0; ///< px: how far past that side a character may be and still count as outside.
    Convex shape;
};

/// What a move ran into, or what a character is inside.
struct Block {
    std::uint32_t body = 0;
    Mobility mobility = Mobility::Fixed;
    LeafRef leaf;
    std::uint32_t ownPiece = 0;
    Vec2 point;
    Vec2 normal;        ///< Towards the character.
    float fraction = 0; ///< Of the move, at which they just touch.
    /// px along `normal`. After a sweep, the way out from behind a face that the move only grazed.
    float depth = 0;
    float deepFraction = 0; ///< Of the move, at which it is a slop deep.
};

/// Which obstacles a question is about. The default is all.
struct Sight {
    unsigned mobilities = ~0U;
    bool oneWays = true;
    std::uint32_t onlyBody = none;
    PartRef onlyPart = nullptr;
    std::uint32_t exceptBody = none;
    /// If set, a sweep sees only surfaces whose normal has a dot product of at least 1 with this.
    std::optional<Vec2> facing{};
};

/// A body that gets out of the character's way in this move. Only a plane is left of it, as far on as it has room.
struct Yield {
    Block block;
    float limit = -infinity; ///< The least dot product of the character's place and the block's normal.
};

/// The arrays of one Surroundings, kept from move to move.
struct SurroundingsMemory {
    std::vector<OwnPiece> own;
    std::vector<std::uint32_t> bodies;
    std::vector<Obstacle> obstacles;
    std::vector<Yield> yields;
    std::vector<std::pair<std::uint32_t, float>> extraGive;
};

class Surroundings {
public:
    /// Of a body where it is now.
    Surroundings(const QueryView& view, SurroundingsMemory& memory, std::uint32_t body);
    /// Of no pieces yet, at `zero`. They pass through what `body` does, which may be none.
    Surroundings(const QueryView& view, SurroundingsMemory& memory, std::uint32_t body, Vec2 zero);

    void addPiece(const OwnPiece& piece);
    void addPiecesOf(const Body& body, Vec2 rotation);
    /// Makes the character its body's Solid leaves again, scaled about a point.
    void scaleAbout(Vec2 point, float scale);
    /// Lets the character be further past the one-way pieces of a body. Call it before the first question.
    void widenGive(std::uint32_t body, float extra) { m_memory.extraGive.emplace_back(body, extra); }
    void addYield(const Yield& yield) { m_memory.yields.push_back(yield); }
    /// Makes the slop at least this large.
    void widenSlop(float slop) { m_slop = std::max(m_slop, slop); }

    [[nodiscard]] bool hasPieces() const { return !m_memory.own.empty(); }
    /// Where places are counted from, in the world.
    [[nodiscard]] Vec2 zero() const { return m_zero; }
    /// px: overlaps shallower than this are rounding.
    [[nodiscard]] float slop() const { return m_slop; }
    /// Around the character, where the move began.
    [[nodiscard]] const Rect& bounds() const { return m_bounds; }
    /// A point inside the character, where the move began.
    [[nodiscard]] Vec2 middle() const;
    /// The least of dot(point, axis) over the character.
    [[nodiscard]] float lowest(Vec2 at, Vec2 axis) const;
    [[nodiscard]] std::span<const Yield> yields() const { return m_memory.yields; }
    [[nodiscard]] bool hasYielded(std::uint32_t body) const {
        return std::ranges::any_of(m_memory.yields, [body](const Yield& one) { return one.block.body == body; });
    }
    [[nodiscard]] Convex shapeOf(const Block& block) const;
    /// How far the character would have to go along a unit vector to be wholly beyond a block's obstacle.
    [[nodiscard]] float wayPast(const Block& block, Vec2 at, Vec2 direction) const;

    /// By index, the bodies that the character can meet in a region, and perhaps more. Valid until the next question.
    std::span<const std::uint32_t> bodiesIn(const Rect& region);
    /// Likewise their pieces.
    std::span<const Obstacle> obstaclesIn(const Rect& region);
    [[nodiscard]] Mobility mobilityOf(std::uint32_t body) const;

    /// The first surface in the way of a move.
    [[nodiscard]] std::optional<Block> sweep(Vec2 from, Vec2 move, const Sight& sight = {});
    /// Visits a block for each obstacle that the move would enter if no other stopped it.
    template <typename Visit>
    void forEachBlock(Vec2 from, Vec2 move, const Sight& sight, const Visit& visit) {
        const Rect path = swept({m_bounds.min + from, m_bounds.max + from}, move);
        const Rect deepPath = grown(path, -m_slop / 2); // This leaves out the floor that a character walks along.
        for (const Obstacle& obstacle : obstaclesIn(path)) {
            if (!meet(deepPath, obstacle.bounds) || !sees(sight, obstacle))
                continue;
            for (std::uint32_t own = 0; own < m_memory.own.size(); ++own) {
                const std::optional<Block> block = enter(own, obstacle, from, move);
                if (block && (!sight.facing || dot(block->normal, *sight.facing) >= 1))
                    visit(*block);
            }
        }
    }
    /// Visits a block for each obstacle within `margin` px. Its depth is negative for a gap. One-way pieces count
    /// only from their side, and until the character has passed it.
    template <typename Visit>
    void forEachNear(Vec2 at, float margin, const Sight& sight, const Visit& visit) {
        const Rect area = grown({m_bounds.min + at, m_bounds.max + at}, margin);
        for (const Obstacle& obstacle : obstaclesIn(area)) {
            if (!meet(area, obstacle.bounds) || !sees(sight, obstacle))
                continue;
            for (std::uint32_t own = 0; own < m_memory.own.size(); ++own) {
                if (const std::optional<Block> block = measure(own, obstacle, at, margin))
                    visit(*block);
            }
        }
    }
    /// The deepest overlap of more than a quarter of a slop.
    [[nodiscard]] std::optional<Block> deepest(Vec2 at, const Sight& sight);

private:
    [[nodiscard]] bool sees(const Sight& sight, const Obstacle& obstacle) const;
    void addObstaclesOf(std::uint32_t index);
    [[nodiscard]] std::optional<Block> measure(std::uint32_t own, const Obstacle& obstacle, Vec2 at,
                                               float margin) const;
    [[nodiscard]] std::optional<Block> enter(std::uint32_t own, const Obstacle& obstacle, Vec2 from, Vec2 move) const;
    [[nodiscard]] bool isPassingSurface(Vec2 at, Vec2 point, Vec2 side) const;
    [[nodiscard]] std::optional<Block> firstBlock(Vec2 from, Vec2 move, const Sight& sight);
    [[nodiscard]] std::optional<Block> firstBlockOfLeg(Vec2 from, Vec2 move, const Sight& sight);
    void preferGrazedFace(Block& block, Vec2 from, Vec2 move, const Sight& sight);
    void hideJoint(Block& block, Vec2 from, Vec2 move, const Sight& sight) const;

    const QueryView& m_view;
    SurroundingsMemory& m_memory;
    std::uint32_t m_body;
    const Character* m_character = nullptr;
    Vec2 m_zero;
    Rect m_bounds = emptyRect;
    std::uint32_t m_layers = 0;
    std::uint32_t m_masks = 0;
    float m_slop = 0;
    Rect m_searched = emptyRect; // What SurroundingsMemory::bodies covers.
    Rect m_gathered = emptyRect; // What SurroundingsMemory::obstacles covers.
};

} // namespace carom::detail
