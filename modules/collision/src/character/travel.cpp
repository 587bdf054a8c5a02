/// A character's own part of a move: through the air, or along the floor and up its steps.
#include "character/move.hpp"

namespace carom::detail {

void Move::dropThrough() {
    const std::optional<Block> under = lookDown(0);
    if (!under || !under->leaf->isOneWay())
        return;
    float give = 0;
    for (const Obstacle& obstacle : m_around.obstaclesIn({under->point, under->point}))
        give = std::max(give, obstacle.body == under->body ? obstacle.give : 0);
    advance(-m_slopes.up * (tolerance::oneWayDepth + 2 * give), {.oneWays = false});
    m_footing.reset();
}

void Move::travel(Vec2 velocity) {
    m_result.velocity = velocity;
    const bool rising = m_slopes.heightOf(velocity) > 0;
    if (m_footing && !rising) {
        walk(m_seconds);
        return;
    }
    m_belt = {};
    const float secondsLeft = fly(m_seconds);
    if (m_floor && !rising) {
        walk(secondsLeft);
    } else if (!rising || m_floor) {
        m_footing.reset();
        settle(0, 0);
    }
}

// In the air

Move::Deflection Move::deflect(Vec2 velocity, Vec2 normal) const {
    const Vec2 across = m_slopes.level(velocity);
    const Vec2 upright = velocity - across;
    if (dot(velocity, normal) >= 0)
        return {velocity, velocity};
    if (m_slopes.isWalkable(normal))
        return {m_slopes.over(across, normal), velocity};
    if (m_slopes.heightOf(normal) <= 0 || dot(across, normal) > 0)
        return {alongSurface(velocity, normal), alongSurface(velocity, normal)};
    // Pushing at a steep slope neither climbs it nor slows a fall.
    const Vec2 tangent = perpendicular(normal);
    const float rise = m_slopes.heightOf(upright);
    return {rise > 0 ? tangent * (rise / m_slopes.heightOf(tangent)) : alongSurface(upright, normal), upright};
}

/// Returns the seconds that are left when it lands.
float Move::fly(float seconds) {
    const Vec2 wanted = m_result.velocity;
    Vec2 way = wanted;
    Vec2 lastNormal;
    bool nudged = false;
    for (int turn = 0; turn < tolerance::moverTurns; ++turn) {
        const std::optional<Block> block = advance(way * seconds);
        if (!block)
            break;
        const bool stuck = length(way) * seconds * block->fraction < m_around.slop();
        seconds *= 1 - block->fraction;
        if (!nudged && slipPast(*block, way * seconds)) {
            nudged = true;
            continue;
        }
        bool pushing = false;
        if (m_slopes.isWalkable(block->normal)) {
            standOn(*block);
            if (m_slopes.heightOf(wanted) <= 0) {
                m_result.velocity = m_slopes.level(wanted);
                return seconds;
            }
        } else {
            pushing = noteStop(*block);
        }
        const Deflection next = deflect(wanted, block->normal);
        if (stuck && dot(next.way, lastNormal) < -tolerance::moverParallel * length(next.way)) {
            wedge(*block, m_slopes.heightOf(wanted) < 0);
            break;
        }
        way = next.way;
        m_result.velocity = pushing ? m_slopes.level(wanted) + (next.kept - m_slopes.level(next.kept)) : next.kept;
        lastNormal = block->normal;
    }
    return 0;
}

/// Two walls that hold up a falling character are a floor, or it could never jump out.
void Move::wedge(Block block, bool falling) {
    m_result.velocity = {};
    // It stands no higher than its soles, wherever the wall touches it.
    block.point += m_slopes.up * (m_around.lowest(m_result.moved, m_slopes.up) - m_slopes.heightOf(block.point));
    if (falling)
        standOn(block);
}

/// Corner correction: shifts the character across its way, if a little of that lets it go on.
bool Move::slipPast(const Block& corner, Vec2 move) {
    const bool bumpsHead = m_slopes.heightOf(move) > 0 && m_slopes.heightOf(corner.normal) < 0;
    if (m_settings.cornerCorrection == 0 || (m_slopes.hasUp() && !bumpsHead))
        return false;
    const Vec2 ahead = m_slopes.hasUp() ? move - m_slopes.level(move) : move;
    const Vec2 right = perpendicular(unitOr(ahead, {}));
    if (right == Vec2{})
        return false;
    const std::optional<float> toRight = nudgePast(corner, right, ahead);
    const std::optional<float> toLeft = nudgePast(corner, -right, ahead);
    if (!toRight && !toLeft)
        return false;
    m_result.moved += right * (toRight.value_or(infinity) <= toLeft.value_or(infinity) ? *toRight : -*toLeft);
    return true;
}

/// How far the character has to go to one side to clear a block and the pieces flush with it.
std::optional<float> Move::nudgePast(Block block, Vec2 side, Vec2 ahead) {
    if (!m_slopes.hasUp() && dot(side, m_wanted) < -tolerance::moverParallel * length(m_wanted))
        return std::nullopt;
    float nudge = 0;
    for (int turn = 0; turn < tolerance::moverTurns; ++turn) {
        const Vec2 from = m_result.moved + side * nudge;
        const float more = m_around.wayPast(block, from, side);
        nudge += more;
        if (more <= 0 || nudge > m_settings.cornerCorrection + m_around.slop() || m_around.sweep(from, side * more))
            break;
        // What is gained must be worth the nudge.
        const Vec2 onward = unitOr(ahead, {}) * std::max(length(ahead), nudge);
        const std::optional<Block> next = m_around.sweep(from + side * more, onward);
        if (!next)
            return nudge;
        block = *next;
    }
    return std::nullopt;
}

// On the floor

/// Goes in legs over which no floor can fall away by more than the snap distance, so speed does not make it fly off.
void Move::walk(float seconds) {
    const Vec2 fall = m_result.velocity - m_slopes.level(m_result.velocity);
    const Vec2 start = m_result.moved;
    const std::optional<Block> landing = m_floor;
    m_result.velocity -= fall;
    const Vec2 move = (m_result.velocity + m_slopes.level(m_belt)) * seconds;
    const bool snaps = m_settings.snapDistance > 0;
    const float longest = std::max(m_settings.snapDistance / m_slopes.steepestGrade(), tolerance::moverShortestLeg);
    const int legs = snaps ? 1 + static_cast<int>(std::min(length(move) / longest, tolerance::moverMostLegs - 1)) : 1;
    bool grounded = false;
    bool goesOn = true;
    for (int leg = 0; leg < legs && goesOn; ++leg) {
        const Vec2 from = m_result.moved;
        goesOn = followFloor(move / static_cast<float>(legs));
        const float run = length(m_slopes.level(m_result.moved - from));
        grounded = settle(std::max(m_settings.snapDistance, length(fall) * seconds), snaps ? run : 0);
    }
    if (grounded)
        return;
    if (landing && length(m_slopes.level(m_result.moved - start)) < m_around.slop()) {
        standOn(*landing);
        return;
    }
    const Vec2 across = std::exchange(m_result.velocity, fall);
    fly(seconds);
    m_result.velocity += across;
}

/// Returns false if a wall stopped it.
bool Move::followFloor(Vec2 left) {
    const float run = length(left);
    Vec2 normal = m_slopes.up;
    bool ducked = false; // Since it last made headway.
    for (int turn = 0; turn < tolerance::moverTurns && left != Vec2{}; ++turn) {
        const std::optional<Block> block = advance(m_slopes.over(left, normal));
        if (!block)
            break;
        ducked = ducked && length(left) * block->fraction < m_around.slop();
        left *= 1 - block->fraction;
        normal = m_slopes.up;
        if (m_slopes.isWalkable(block->normal)) {
            standOn(*block);
            normal = block->normal;
        } else if (const std::optional<float> done = stepUp(*block, left)) {
            left *= 1 - *done;
        } else if (slideToFloor(*block, run) && m_slopes.heightOf(block->normal) < tolerance::moverParallel) {
            continue; // From lower down, it may pass beneath.
        } else if (m_slopes.isWalkable(-block->normal) && !std::exchange(ducked, true)) {
            normal = block->normal;
        } else {
            if (!noteStop(*block) && dot(m_result.velocity, block->normal) < 0)
                m_result.velocity = {};
            return false;
        }
    }
    return true;
}

/// Above a floor that falls away, a level move meets a wall some way up. Returns whether it went down to the floor.
bool Move::slideToFloor(const Block& wall, float run) {
    if (m_settings.snapDistance == 0)
        return false;
    const Vec2 tangent = perpendicular(wall.normal);
    const Vec2 down = m_slopes.heightOf(wall.normal) > 0 ? tangent / -m_slopes.heightOf(tangent) : -m_slopes.up;
    const Vec2 slide = down * (m_settings.snapDistance + run * m_slopes.steepestGrade());
    const std::optional<Block> floor = m_around.sweep(m_result.moved, slide);
    if (!floor || !m_slopes.isWalkable(floor->normal) || length(slide) * floor->fraction <= m_around.slop())
        return false;
    m_result.moved += slide * floor->fraction;
    standOn(*floor);
    return true;
}

/// If a steep block is part of a step that the character may mount, the greatest height at which it may stand there.
std::optional<float> Move::ledgeLimit(const Block& block) {
    if (!m_footing)
        return std::nullopt;
    const float base = std::max(*m_footing, m_around.lowest(m_result.moved, m_slopes.up));
    if (levelsOutBy(m_around, m_slopes, block, base + m_settings.stepHeight))
        return base + m_settings.stepHeight;
    if (m_settings.stepHeight == 0)
        return std::nullopt;
    // On a rising floor, a round character meets a step while its feet are still well below the foot of it.
    const float near = tolerance::moverGrazeSlops * m_around.slop();
    const Vec2 before = block.point + unitOr(m_slopes.level(block.normal), {}) * (near / 2);
    const std::optional<float> foot = floorBelow(m_around, m_slopes, before, m_settings.stepHeight + near);
    if (foot && *foot > base && levelsOutBy(m_around, m_slopes, block, *foot + m_settings.stepHeight))
        return *foot + m_settings.stepHeight;
    return std::nullopt;
}

/// Goes up, on and down. Returns the fraction of `move` that this made, or stays put.
std::optional<float> Move::stepUp(const Block& riser, Vec2 move) {
    const std::optional<float> highest = ledgeLimit(riser);
    if (!highest || move == Vec2{})
        return std::nullopt;
    const float near = tolerance::moverGrazeSlops * m_around.slop();
    const Vec2 start = m_result.moved;
    advance(m_slopes.up * (*highest - m_around.lowest(start, m_slopes.up)));
    const Vec2 raised = m_result.moved;
    const Vec2 down = start - raised;
    // The whole move may overshoot a narrow tread. The least must get further than a graze onto it.
    for (const float way : {std::max(length(move), 2 * near), 2 * near}) {
        m_result.moved = raised;
        const std::optional<Block> ahead = advance(unitOr(move, {}) * way);
        const float done = way * (ahead ? ahead->fraction : 1);
        if (done <= near)
            break;
        const std::optional<Block> tread = m_around.sweep(m_result.moved, down);
        const bool holds =
            !tread || (m_slopes.isWalkable(tread->normal) ? m_slopes.heightOf(tread->point) <= *highest + near
                                                          : levelsOutBy(m_around, m_slopes, *tread, *highest));
        if (holds) {
            m_result.moved += down * (tread ? tread->fraction : 1);
            if (tread)
                standOn(*tread);
            return std::min(done / length(move), 1.F);
        }
    }
    m_result.moved = start;
    return std::nullopt;
}

/// What is below the character, and of two surfaces that bear it together the floor. Its depth is the way down to it.
std::optional<Block> Move::lookDown(float reach) {
    const float near = tolerance::moverGrazeSlops * m_around.slop();
    const Vec2 down = -m_slopes.up * (reach + 4 * near);
    std::optional<Block> block = m_around.sweep(m_result.moved, down);
    if (!block)
        return block;
    const float way = length(down) * block->fraction;
    if (!m_slopes.isWalkable(block->normal)) {
        const Vec2 further = -m_slopes.up * (way + 4 * near);
        const std::optional<Block> floor = m_around.sweep(m_result.moved, further, m_slopes.floors());
        if (floor && length(further) * floor->fraction <= way + near)
            block = floor;
    }
    block->depth = way;
    return block;
}

/// Goes down to a floor within `reach`, and further by as much as a slope falls over `run`.
bool Move::settle(float reach, float run) {
    m_result.floor.reset();
    m_floor.reset();
    const std::optional<Block> under = lookDown(reach + run * m_slopes.steepestGrade());
    if (!under ||
        under->depth > reach + run * std::max(m_grade, m_slopes.gradeOf(under->normal)) + 2 * m_around.slop() ||
        !(m_slopes.isWalkable(under->normal) || ledgeLimit(*under)))
        return false;
    if (under->depth > m_around.slop() / 4)
        m_result.moved -= m_slopes.up * under->depth;
    standOn(*under);
    return true;
}

void Move::standAt(Vec2 point, Vec2 normal) {
    m_footing = m_slopes.heightOf(point);
    m_grade = std::max(m_grade, m_slopes.gradeOf(normal));
}

/// A round character meets the edge of a step at a steep angle, but stands on it as a box would: level.
void Move::standOn(Block block) {
    standAt(block.point, block.normal);
    if (!m_slopes.isWalkable(block.normal))
        block.normal = m_slopes.up;
    m_floor = block;
    m_result.floor = surfaceOf(block);
}

} // namespace carom::detail
