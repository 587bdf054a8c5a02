/// Moving a character's pieces against the obstacles around it.
#include "character/surroundings.hpp"

namespace carom::detail {
namespace {

/// px. A longer sweep goes in legs, so as not to gather all that lies between its ends. It changes only cost.
constexpr float longestSweepLeg = 256;
constexpr int mostNewtonSteps = 24;

Convex translated(Convex shape, Vec2 offset) {
    for (unsigned i = 0; i < Convex::capacity; ++i) {
        shape.x[i] += offset.x;
        shape.y[i] += offset.y;
    }
    return shape;
}

bool layersMeet(const OwnPiece& piece, const Obstacle& obstacle) {
    return (piece.layer & obstacle.leaf->mask) != 0 && (piece.mask & obstacle.leaf->layer) != 0;
}

bool blocksFrom(const Obstacle& obstacle, Vec2 normal) {
    return obstacle.side == Vec2{} || dot(normal, obstacle.side) >= tolerance::oneWayFacing;
}

bool hasPassed(const Obstacle& obstacle, const Proximity& near) {
    return obstacle.side != Vec2{} && near.distance < -obstacle.give;
}

Block blockOf(std::uint32_t own, const Obstacle& obstacle, const Proximity& near) {
    return {obstacle.body, obstacle.mobility, obstacle.leaf, own, near.middle() + near.normal * (near.distance / 2),
            -near.normal};
}

/// How far a shape at a place is behind the plane that touches an obstacle and has this normal.
float depthBehind(const Convex& shape, Vec2 at, const Convex& obstacle, Vec2 normal) {
    return obstacle.extent(normal) + shape.extent(-normal) - dot(at, normal);
}

/// Visits the normal of each face of either shape that the first is no more than `graze` px behind.
template <typename Visit>
void forEachGrazedFace(const Convex& shape, Vec2 at, const Convex& obstacle, float graze, const Visit& visit) {
    const auto offer = [&](Vec2 normal) {
        if (depthBehind(shape, at, obstacle, normal) <= graze)
            visit(normal);
    };
    for (unsigned i = 0; i < obstacle.edges(); ++i)
        offer(obstacle.normal(i));
    for (unsigned i = 0; i < shape.edges(); ++i)
        offer(-shape.normal(i));
}

/// The point of a shape that has a normal, unless that is the normal of a whole face.
std::optional<Vec2> cornerFacing(const Convex& shape, Vec2 normal) {
    for (unsigned i = 0; i < shape.edges(); ++i) {
        if (manhattan(shape.normal(i) - normal) < tolerance::moverParallel)
            return std::nullopt;
    }
    return furthestPoint(shape, normal);
}

/// True if a face passes within `near` px of a point, and goes on from there to the side that `normal` points to.
bool sticksOut(const Convex& shape, unsigned face, Vec2 point, Vec2 normal, float near) {
    const Vec2 along = perpendicular(shape.normal(face));
    const float rise = dot(along, normal);
    const float behind = dot(point - shape.corner(face), along);
    const float ahead = dot(shape.corner(shape.next(face)) - point, along);
    return std::abs(rise) > tolerance::moverParallel && (rise > 0 ? ahead : behind) > near &&
           std::min(ahead, behind) >= -near &&
           std::abs(dot(point - shape.corner(face), shape.normal(face)) - shape.radius) <= near;
}

/// The signed distance is convex along a straight move, so Newton's method nears its root from before and never passes.
std::optional<Block> findEntry(std::uint32_t own, const Convex& shape, const Obstacle& obstacle, Vec2 from, Vec2 move,
                               float slop) {
    Proximity near = proximity(translated(shape, from), obstacle.shape, manhattan(move));
    if (near.distance == infinity || hasPassed(obstacle, near))
        return std::nullopt;
    const float level = std::min(-slop, near.distance - slop / 2);
    float fraction = 0;
    float touch = 0; // Each tangent meets zero no later than the distance does.
    for (int step = 0;; ++step) {
        const float closing = dot(move, near.normal);
        const float left = near.distance - level;
        if (closing <= 0 || fraction + left / closing > 1)
            return std::nullopt;
        touch = std::max(touch, fraction + near.distance / closing);
        if (left < slop / 4 || step == mostNewtonSteps) {
            Block block = blockOf(own, obstacle, near);
            block.fraction = std::min(touch, 1.F);
            block.deepFraction = fraction + left / closing;
            return block;
        }
        fraction += left / closing;
        near = proximity(translated(shape, from + move * fraction), obstacle.shape);
    }
}

} // namespace

std::optional<Block> Surroundings::measure(std::uint32_t own, const Obstacle& obstacle, Vec2 at, float margin) const {
    if (!layersMeet(m_memory.own[own], obstacle))
        return std::nullopt;
    const Proximity near = proximity(translated(m_memory.own[own].shape, at), obstacle.shape, std::max(margin, 0.F));
    if (near.distance > margin || hasPassed(obstacle, near) || !blocksFrom(obstacle, -near.normal))
        return std::nullopt;
    Block block = blockOf(own, obstacle, near);
    block.depth = -near.distance;
    return block;
}

std::optional<Block> Surroundings::deepest(Vec2 at, const Sight& sight) {
    std::optional<Block> found;
    forEachNear(at, -m_slop / 4, sight, [&](const Block& block) {
        if (!found || block.depth > found->depth)
            found = block;
    });
    return found;
}

std::optional<Block> Surroundings::enter(std::uint32_t own, const Obstacle& obstacle, Vec2 from, Vec2 move) const {
    if (!layersMeet(m_memory.own[own], obstacle))
        return std::nullopt;
    const Convex& shape = m_memory.own[own].shape;
    std::optional<Block> block = findEntry(own, shape, obstacle, from, move, m_slop);
    if (!block || obstacle.side == Vec2{})
        return block;
    const Vec2 at = from + move * block->fraction;
    if (!blocksFrom(obstacle, block->normal)) {
        // At a joint in a one-way slope, a move can enter the next piece by its end and not by its top.
        const float graze = tolerance::moverGrazeSlops * m_slop;
        forEachGrazedFace(shape, from + move * block->deepFraction, obstacle.shape, graze, [&](Vec2 normal) {
            if (blocksFrom(obstacle, normal) && dot(normal, move) < 0) {
                block->normal = normal;
                block->depth = std::max(0.F, depthBehind(shape, at, obstacle.shape, normal));
            }
        });
    }
    if (!blocksFrom(obstacle, block->normal) || isPassingSurface(at, block->point, obstacle.side))
        return std::nullopt;
    return block;
}

/// A round character that is partway through a one-way tile must not catch on the corner of the next.
bool Surroundings::isPassingSurface(Vec2 at, Vec2 point, Vec2 side) const {
    const auto isPassing = [&](const Obstacle& obstacle) {
        return obstacle.side != Vec2{} && proximity(Convex::disc(point, 0), obstacle.shape).distance <= obstacle.give &&
               std::ranges::any_of(m_memory.own, [&](const OwnPiece& piece) {
                   return hasPassed(obstacle, proximity(translated(piece.shape, at), obstacle.shape));
               });
    };
    return dot(point, side) > lowest(at, side) + tolerance::moverOneWaySlops * m_slop &&
           std::ranges::any_of(m_memory.obstacles, isPassing);
}

/// Of two tiles that a move reaches together, it is first a slop deep in the one whose face is really in its way.
/// If their faces are flush, the one nearest to the character's middle is taken.
std::optional<Block> Surroundings::firstBlockOfLeg(Vec2 from, Vec2 move, const Sight& sight) {
    std::optional<Block> first;
    const auto comesFirst = [&](const Block& block) {
        const float lead = (block.deepFraction - first->deepFraction) * dot(move, block.normal);
        if (std::abs(lead) > m_slop / 4 || dot(block.normal, first->normal) < 1 - tolerance::moverParallel)
            return block.deepFraction < first->deepFraction;
        const Vec2 center = m_bounds.center() + from + move * block.fraction;
        return std::abs(cross(block.normal, block.point - center)) <
               std::abs(cross(block.normal, first->point - center));
    };
    const auto offer = [&](const Block& block) {
        if (!first || comesFirst(block))
            first = block;
    };
    forEachBlock(from, move, sight, offer);
    for (const Yield& yield : m_memory.yields) {
        const float closing = -dot(move, yield.block.normal);
        const float room = dot(from, yield.block.normal) - yield.limit;
        if (closing > 0 && closing > room + m_slop && !sight.facing && sight.onlyBody == none) {
            Block block = yield.block;
            block.fraction = std::max(room, 0.F) / closing;
            block.deepFraction = block.fraction;
            offer(block);
        }
    }
    return first;
}

std::optional<Block> Surroundings::firstBlock(Vec2 from, Vec2 move, const Sight& sight) {
    const int legs = 1 + static_cast<int>(length(move) / longestSweepLeg);
    const float share = 1 / static_cast<float>(legs);
    for (int leg = 0; leg < legs; ++leg) {
        const float begin = static_cast<float>(leg) * share;
        if (std::optional<Block> block = firstBlockOfLeg(from + move * begin, move * share, sight)) {
            block->fraction = std::min(1.F, begin + block->fraction * share);
            block->deepFraction = begin + block->deepFraction * share;
            return block;
        }
    }
    return std::nullopt;
}

/// A move that enters a piece right at a corner may have met a face that is no surface at all, such as the end of one
/// segment of a slope. The corner's other face is taken if it hinders the move less, and the way along it is clear.
void Surroundings::preferGrazedFace(Block& block, Vec2 from, Vec2 move, const Sight& sight) {
    const Convex& shape = m_memory.own[block.ownPiece].shape;
    const Convex obstacle = shapeOf(block);
    const Vec2 heading = unitOr(move, {});
    const float graze = tolerance::moverGrazeSlops * m_slop;
    Vec2 best = block.normal;
    forEachGrazedFace(shape, from + move * block.deepFraction, obstacle, graze, [&](Vec2 normal) {
        if (dot(normal - best, heading) > tolerance::moverParallel)
            best = normal;
    });
    if (best == block.normal)
        return;
    const Vec2 at = from + move * block.fraction;
    const float lift = std::max(0.F, depthBehind(shape, at, obstacle, best));
    const Vec2 along = unitOr(heading - best * std::min(dot(heading, best), 0.F), {});
    if (lift > graze || firstBlock(at, best * lift, sight) || firstBlock(at + best * lift, along * (4 * graze), sight))
        return;
    block.normal = best;
    block.depth = lift;
}

/// Where two pieces join, the corner of one offers normals that the surface as a whole does not have. Such a normal
/// gives itself away: the next piece sticks out of the plane that it stands for. That piece's face is then taken.
void Surroundings::hideJoint(Block& block, Vec2 from, Vec2 move, const Sight& sight) const {
    const OwnPiece& own = m_memory.own[block.ownPiece];
    const Vec2 at = from + move * block.fraction;
    const Vec2 normal = block.normal;
    const float graze = tolerance::moverGrazeSlops * m_slop;
    const Vec2 joint = cornerFacing(shapeOf(block), normal).value_or(block.point);
    float likeness = -infinity;
    for (const Obstacle& next : m_memory.obstacles) {
        if (!grown(next.bounds, graze).contains(joint) || !sees(sight, next) || !layersMeet(own, next))
            continue;
        for (unsigned i = 0; i < next.shape.edges(); ++i) {
            const Vec2 face = next.shape.normal(i);
            if (dot(face, move) >= -tolerance::moverParallel * manhattan(move) || dot(face, normal) <= likeness ||
                !sticksOut(next.shape, i, joint, normal, graze) || !blocksFrom(next, face))
                continue;
            if (const float depth = depthBehind(own.shape, at, next.shape, face); depth <= graze) {
                likeness = dot(face, normal);
                block.normal = face;
                block.depth = std::max(depth, 0.F);
            }
        }
    }
}

std::optional<Block> Surroundings::sweep(Vec2 from, Vec2 move, const Sight& sight) {
    std::optional<Block> block = move != Vec2{} ? firstBlock(from, move, sight) : std::nullopt;
    if (block && !sight.facing) {
        preferGrazedFace(*block, from, move, sight);
        hideJoint(*block, from, move, sight);
    }
    return block;
}

} // namespace carom::detail
