#include "encounter.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace carom::validation {
namespace {

bool mayCollide(const BodyPiece& a, const BodyPiece& b) {
    return a.layer.meets(b.mask) && b.layer.meets(a.mask);
}

float gapBetween(const Rect& a, const Rect& b) {
    return std::max({a.min.x - b.max.x, b.min.x - a.max.x, a.min.y - b.max.y, b.min.y - a.max.y});
}

std::vector<BodyPiece> moved(std::vector<BodyPiece> pieces, Pose move) {
    if (move != Pose{})
        for (BodyPiece& piece : pieces)
            piece.shape = placed(piece.shape, move);
    return pieces;
}

/// Visits the pairs that are no further apart than `range`, which the visitor may lower.
template <typename Visit>
void forEachWithin(std::span<const BodyPiece> piecesA, std::span<const BodyPiece> piecesB, const float& range,
                   const Visit& visit) {
    std::vector<Rect> boxes;
    for (const BodyPiece& b : piecesB)
        boxes.push_back(bounds(b.shape));
    for (const BodyPiece& a : piecesA) {
        const Rect box = bounds(a.shape);
        for (std::size_t i = 0; i < piecesB.size(); ++i) {
            const BodyPiece& b = piecesB[i];
            if (!mayCollide(a, b) || gapBetween(box, boxes[i]) > range)
                continue;
            if (const Separation separation = distance(a.shape, {}, b.shape, {}); separation.distance <= range)
                visit(PiecePair{a, b, separation});
        }
    }
}

} // namespace

float overlapAlong(const Shape& a, const Shape& b, Vec2 normal) {
    const Pose upright{{}, -angleOf(normal)};
    return bounds(a, upright).max.x - bounds(b, upright).min.x;
}

bool couldBeNormal(const Shape& a, const Shape& b, Vec2 normal, float slack) {
    return overlapAlong(a, b, normal) <= slack - distance(a, {}, b, {}).distance;
}

Angle angleBetween(Vec2 a, Vec2 b) {
    return angleOf({dot(a, b), std::abs(cross(a, b))});
}

Encounter::Encounter(const Moment& start, BodyPair pair, float margin)
    : m_start(start), m_pair(pair), m_margin(margin), m_piecesA(piecesNear(start[pair.first], start[pair.second])),
      m_piecesB(piecesNear(start[pair.second], start[pair.first])) {}

std::vector<BodyPiece> Encounter::piecesNear(const BodyState& body, const BodyState& other) const {
    const World& world = m_start.world();
    if (body.isDynamic()) {
        std::vector<BodyPiece> pieces = world.pieces(body.id);
        std::erase_if(pieces, [](const BodyPiece& piece) { return !hasAny(piece.role, Role::Solid); });
        return pieces;
    }
    const float range = body.travel(m_start.seconds()) + other.travel(m_start.seconds()) + m_margin;
    return world.pieces(withinLimits(grown(other.bounds, range)),
                        {.roles = Role::Solid, .accept = [&](BodyId id, Part) { return id == body.id; }});
}

std::optional<PiecePair> Encounter::closest(Pose moveA, Pose moveB) const {
    std::optional<PiecePair> closest;
    float range = std::numeric_limits<float>::infinity();
    forEachWithin(moved(m_piecesA, moveA), moved(m_piecesB, moveB), range, [&](const PiecePair& pair) {
        closest = pair;
        range = pair.separation.distance;
    });
    return closest;
}

std::optional<PiecePair> Encounter::closestAfter(float seconds) const {
    return closest(m_start[m_pair.first].flight(seconds), m_start[m_pair.second].flight(seconds));
}

std::vector<PiecePair> Encounter::touching() const {
    std::vector<PiecePair> pairs;
    forEachWithin(m_piecesA, m_piecesB, m_margin, [&](const PiecePair& pair) { pairs.push_back(pair); });
    return pairs;
}

bool Encounter::hasOneWay() const {
    const auto isOneWay = [](const BodyPiece& piece) { return piece.oneWay.has_value(); };
    return std::ranges::any_of(m_piecesA, isOneWay) || std::ranges::any_of(m_piecesB, isOneWay);
}

} // namespace carom::validation
