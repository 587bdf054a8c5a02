#include "character/ground.hpp"

namespace carom::detail {
namespace {

bool isWithin(const Obstacle& obstacle, Vec2 point, float reach) {
    return grown(obstacle.bounds, reach).contains(point) &&
           proximity(Convex::disc(point, 0), obstacle.shape).distance <= reach;
}

/// A one-way piece is in no one's way where it rises steeply from the side that it blocks from.
bool blocksAlong(const Obstacle& obstacle, Vec2 rise) {
    return obstacle.side == Vec2{} || std::abs(cross(rise, obstacle.side)) >= tolerance::oneWayFacing * length(rise);
}

bool isWall(const Obstacle& obstacle) {
    return obstacle.side == Vec2{} && (mobilities(obstacle.mobility) & unyielding) != 0;
}

} // namespace

Slopes::Slopes(const MoverSettings& settings) : up(unitOr(settings.up, {})) {
    constexpr Angle allowance = degrees(tolerance::moverSlopeAllowance);
    steepest = direction(std::min(settings.maxSlope + allowance, degrees(90) - allowance));
}

/// The steep side of a convex piece ends at its furthest point along the normal of the steepest floor. This climbs
/// from one such point to the next, for as long as another piece goes on from there.
bool levelsOutBy(Surroundings& around, const Slopes& slopes, const Block& block, float highest) {
    const float near = tolerance::moverGrazeSlops * around.slop();
    const Vec2 normal = slopes.up * slopes.steepest.x + unitOr(slopes.level(block.normal), {}) * slopes.steepest.y;
    Vec2 point = block.point;
    while (slopes.heightOf(point) <= highest + near) {
        Vec2 crest = point;
        for (const Obstacle& obstacle : around.obstaclesIn(grown({point, point}, near))) {
            if (!isWithin(obstacle, point, near))
                continue;
            const Vec2 top = furthestPoint(obstacle.shape, normal);
            if (slopes.heightOf(top - crest) > near && dot(top - point, normal) > 0 &&
                blocksAlong(obstacle, top - point))
                crest = top;
        }
        if (crest == point)
            return true;
        point = crest;
    }
    return false;
}

std::optional<float> floorBelow(Surroundings& around, const Slopes& slopes, Vec2 point, float reach) {
    const Vec2 down = -slopes.up * reach;
    std::optional<CastResult> first;
    for (const Obstacle& obstacle : around.obstaclesIn(swept({point, point}, down))) {
        if (const auto hit = castDisc(point, 0, down, obstacle.shape);
            hit && (!first || hit->fraction < first->fraction))
            first = hit;
    }
    if (!first || first->fraction == 0 || !slopes.isWalkable(first->normal))
        return std::nullopt;
    return slopes.heightOf(first->point);
}

bool isBuried(Surroundings& around, Vec2 point) {
    return std::ranges::any_of(around.obstaclesIn({point, point}), [&](const Obstacle& obstacle) {
        return isWall(obstacle) && isWithin(obstacle, point, 0);
    });
}

bool isWalledOff(Surroundings& around, Vec2 from, Vec2 move) {
    return std::ranges::any_of(around.obstaclesIn(swept({from, from}, move)), [&](const Obstacle& obstacle) {
        return isWall(obstacle) && castDisc(from, 0, move, obstacle.shape);
    });
}

} // namespace carom::detail
