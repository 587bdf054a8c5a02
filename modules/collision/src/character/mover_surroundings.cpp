#include "character/mover_surroundings.hpp"

#include <algorithm>
#include <cmath>

namespace carom::detail {
namespace {

constexpr float leastSlop = 0.01F;      // px.
constexpr float slopPerPixel = 4.0e-7F; // Of the distance from the origin: a few steps between floats.
constexpr float oneWayCosine = 0.5F;    // A one-way piece blocks within 60 degrees of its side.
constexpr float longestLeg = 256;       // px: a longer sweep goes in legs, so as not to gather all between its ends.
constexpr int newtonSteps = 24;

Rect shifted(const Rect& rect, Vec2 offset) {
    return {rect.min + offset, rect.max + offset};
}

Rect joined(const Rect& a, const Rect& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y)},
            {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y)}};
}

Rect grown(const Rect& rect, float margin) {
    return {rect.min - Vec2{margin, margin}, rect.max + Vec2{margin, margin}};
}

Vec2 withinLimits(Vec2 point) {
    return {std::clamp(point.x, -limits::coordinate, limits::coordinate),
            std::clamp(point.y, -limits::coordinate, limits::coordinate)};
}

bool near(const Rect& a, const Rect& b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

bool meet(const BodyPiece& a, const BodyPiece& b) {
    return a.mask.meets(b.layer) && b.mask.meets(a.layer);
}

Separation separation(const BodyPiece& solid, Vec2 at, const Obstacle& obstacle) {
    return distance(solid.shape, {at}, obstacle.piece.shape, {});
}

bool faces(const Obstacle& obstacle, const Separation& gap) {
    return !obstacle.side || -dot(gap.normal, *obstacle.side) >= oneWayCosine;
}

bool hasPassed(const Obstacle& obstacle, const Separation& gap) {
    return obstacle.side && gap.distance < -obstacle.give;
}

struct Entry {
    float deep = 0;     // The fraction of the move at which it is a slop deep.
    float touching = 0; // The one at which it just touches.
    Separation gap;
};

// The signed distance is convex along a straight move, so Newton's method nears its root from before and never passes.
std::optional<Entry> enter(const BodyPiece& solid, Vec2 from, Vec2 move, const Obstacle& obstacle, float slop) {
    Separation gap = separation(solid, from, obstacle);
    if (hasPassed(obstacle, gap)) {
        return std::nullopt;
    }
    const float level = std::min(-slop, gap.distance - slop / 2);
    float fraction = 0;
    for (int step = 0;; ++step) {
        const float closing = dot(move, gap.normal);
        const float left = gap.distance - level;
        if (closing <= 0) {
            return std::nullopt;
        }
        if (left < slop / 4 || step == newtonSteps) {
            const Entry entry{fraction + left / closing, std::max(0.0F, fraction + gap.distance / closing), gap};
            return faces(obstacle, gap) ? std::optional{entry} : std::nullopt;
        }
        fraction += left / closing;
        if (fraction > 1) {
            return std::nullopt;
        }
        gap = separation(solid, from + move * fraction, obstacle);
    }
}

} // namespace

Vec2 Neighbour::shiftAt(Vec2 point) const {
    const Vec2 arm = point - before.position;
    return (pose.position - before.position) + (rotated(arm, pose.angle - before.angle) - arm);
}

Surroundings::Surroundings(const World& world, BodyId character, const BodyPoses& known, float seconds,
                           std::optional<Vec2> shovedBelow)
    : m_world(world), m_character(character), m_known(known), m_seconds(seconds), m_shovedBelow(shovedBelow),
      m_solids(world.pieces(character)) {
    std::erase_if(m_solids, [](const BodyPiece& piece) { return !hasAny(piece.role, Role::Solid); });
    if (m_solids.empty()) {
        throw Error("body \"" + world.name(character) + "\": a mover needs a Solid part");
    }
    m_bounds = carom::bounds(m_solids.front().shape);
    for (const BodyPiece& solid : m_solids) {
        m_bounds = joined(m_bounds, carom::bounds(solid.shape));
    }
    m_slop = leastSlop + slopPerPixel * std::max({-m_bounds.min.x, -m_bounds.min.y, m_bounds.max.x, m_bounds.max.y});
}

float Surroundings::lowest(Vec2 at, Vec2 axis) const {
    float least = std::numeric_limits<float>::infinity();
    for (const BodyPiece& solid : m_solids) {
        least = std::min(least, carom::bounds(solid.shape, {{}, -angleOf(axis)}).min.x);
    }
    return least + dot(at, axis);
}

Neighbour Surroundings::neighbourOf(BodyId body) const {
    Neighbour neighbour{body, m_world.type(body), m_world.pose(body)};
    const auto known = std::ranges::find(m_known, body, &BodyPoses::value_type::first);
    neighbour.before =
        known != m_known.end()
            ? known->second
            : Pose{neighbour.pose.position - m_world.velocityAt(body, neighbour.pose.position) * m_seconds,
                   neighbour.pose.angle - m_world.spin(body) * m_seconds};
    return neighbour;
}

void Surroundings::gather(const Rect& needed) {
    if (m_gathered && m_gathered->contains(needed.min) && m_gathered->contains(needed.max)) {
        return;
    }
    m_gathered = grown(needed, nearby / 2);
    m_neighbours.clear();
    m_obstacles.clear();
    const BodyId owner = m_world.hitRules(m_character).owner;
    const Rect region{withinLimits(m_gathered->min), withinLimits(m_gathered->max)};
    for (const BodyPiece& piece : m_world.pieces(region, {.roles = Role::Solid, .ignore = m_character})) {
        if (piece.body == owner || m_world.hitRules(piece.body).owner == m_character) {
            continue;
        }
        if (m_neighbours.empty() || m_neighbours.back().body != piece.body) {
            m_neighbours.push_back(neighbourOf(piece.body));
        }
        const Neighbour& neighbour = m_neighbours.back();
        const bool shoved = neighbour.type == BodyType::Dynamic && !piece.oneWay;
        // A turning piece comes further at one end of the character than at the other.
        const float turn = std::abs((neighbour.pose.angle - neighbour.before.angle).wrapped().asRadians());
        m_obstacles.push_back({piece, carom::bounds(piece.shape), neighbour.type, shoved ? m_shovedBelow : piece.oneWay,
                               3 * m_slop + turn * length(m_bounds.size())});
    }
}

std::vector<Neighbour> Surroundings::neighbours(Vec2 at) {
    gather(grown(shifted(m_bounds, at), nearby / 2));
    return m_neighbours;
}

std::optional<Block> Surroundings::sweep(Vec2 from, Vec2 move, const Filter& sees) {
    const int legs = 1 + static_cast<int>(length(move) / longestLeg);
    const float share = 1 / static_cast<float>(legs);
    for (int leg = 0; leg < legs; ++leg) {
        const float begin = static_cast<float>(leg) * share;
        if (auto block = sweepLeg(from + move * begin, move * share, sees)) {
            block->fraction = std::min(1.0F, begin + block->fraction * share);
            return block;
        }
    }
    return std::nullopt;
}

// Of two tiles that a move reaches together, it is first a slop deep in the one whose face is really in its way.
std::optional<Block> Surroundings::sweepLeg(Vec2 from, Vec2 move, const Filter& sees) {
    const Rect path = joined(shifted(m_bounds, from), shifted(m_bounds, from + move));
    gather(path);
    std::optional<Block> first;
    float firstDeep = std::numeric_limits<float>::infinity();
    for (const Obstacle& obstacle : m_obstacles) {
        if (!near(path, obstacle.bounds) || (sees && !sees(obstacle))) {
            continue;
        }
        for (const BodyPiece& solid : m_solids) {
            const auto entry = meet(solid, obstacle.piece) ? enter(solid, from, move, obstacle, m_slop) : std::nullopt;
            if (entry && entry->deep < firstDeep &&
                !(obstacle.side &&
                  isPassingSurface(from + move * entry->touching, entry->gap.pointB, *obstacle.side))) {
                firstDeep = entry->deep;
                first = Block{obstacle, entry->gap.pointB, -entry->gap.normal, entry->touching};
            }
        }
    }
    return first;
}

// A round character that is partway through a one-way tile must not catch on the corner of the next.
bool Surroundings::isPassingSurface(Vec2 at, Vec2 point, Vec2 side) const {
    const auto isInside = [&](const Obstacle& obstacle) {
        return obstacle.side && distance(Circle{point}, {}, obstacle.piece.shape, {}).distance <= obstacle.give &&
               std::ranges::any_of(m_solids, [&](const BodyPiece& solid) {
                   return hasPassed(obstacle, separation(solid, at, obstacle));
               });
    };
    return dot(point, side) > lowest(at, side) + 3 * m_slop && std::ranges::any_of(m_obstacles, isInside);
}

std::optional<Block> Surroundings::deepest(Vec2 at, const Filter& sees) {
    const Rect area = shifted(m_bounds, at);
    gather(area);
    std::optional<Block> deepest;
    for (const Obstacle& obstacle : m_obstacles) {
        if (obstacle.type == BodyType::Dynamic || !near(area, obstacle.bounds) || (sees && !sees(obstacle))) {
            continue;
        }
        for (const BodyPiece& solid : m_solids) {
            const Separation gap = separation(solid, at, obstacle);
            if (-gap.distance > (deepest ? deepest->depth : m_slop / 4) && meet(solid, obstacle.piece) &&
                faces(obstacle, gap) && !hasPassed(obstacle, gap)) {
                deepest = Block{obstacle, gap.pointB, -gap.normal, 0, -gap.distance};
            }
        }
    }
    return deepest;
}

bool Surroundings::isBuried(Vec2 point) const {
    return std::ranges::any_of(m_obstacles, [&](const Obstacle& obstacle) {
        return !obstacle.side && overlaps(Circle{point}, {}, obstacle.piece.shape, {}) &&
               std::ranges::any_of(m_solids, [&](const BodyPiece& solid) { return meet(solid, obstacle.piece); });
    });
}

} // namespace carom::detail
