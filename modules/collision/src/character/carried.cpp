/// What other bodies do to a character: carry it, push it aside, and leave it too little room.
#include "character/move.hpp"

namespace carom::detail {
namespace {

constexpr Sight twoWaySolids{.mobilities = unyielding, .oneWays = false};

} // namespace

void Move::keepUp() {
    const std::optional<Platform> floor = riddenFloor();
    const float size = length(m_around.bounds().size());
    findPlatforms(m_view, m_around, {}, m_known.body == m_character.body ? m_known.nearby : std::span<const Landmark>{},
                  m_seconds, m_memory.platforms);
    // A turning piece comes further at one end of the character than at the other.
    for (const Platform& platform : m_memory.platforms) {
        if (const float turned = platform.turned(); turned > 0 && !(floor && floor->now.body == platform.now.body))
            m_around.widenGive(platform.now.body.index, turned * size);
    }
    if (const Character* before = m_state.characterOf(m_body)) {
        for (const BodyId id : before->underfoot) {
            if (const Body* body = id && m_state.contains(id) ? &m_state.bodies[id.index] : nullptr)
                m_around.widenGive(id.index, (length(body->velocity) + std::abs(body->spin) * body->lever) * m_seconds);
        }
    }
    if (floor) {
        if (const float turned = floor->turned(); turned > 0)
            m_around.widenGive(floor->now.body.index, turned * size);
        ride(floor->shiftAt(Point::at(m_last.floor->point + m_nudge)), floor->now.body.index);
    }
    m_cause = Cause::Pressure;
    for (const Platform& platform : m_memory.platforms) {
        const bool isRidden = floor && floor->now.body == platform.now.body &&
                              (platform.part == nullptr || platform.part->key == floor->now.part);
        if (!isRidden)
            giveWayTo(platform);
    }
    const Vec2 carried = m_result.moved;
    if (floor)
        keepSolesOnFloor();
    getFree();
    if (floor) {
        standAt(m_last.floor->point - m_known.position + carried, m_last.floor->normal);
        m_belt = m_known.belt;
    }
}

/// The floor of the last move, unless the game has put it or the character somewhere else altogether.
std::optional<Platform> Move::riddenFloor() const {
    if (!m_continues || !m_last.floor || !m_slopes.hasUp() || !m_state.contains(m_known.floor.body))
        return std::nullopt;
    const Body& body = m_state.bodies[m_known.floor.body.index];
    const Platform floor{nullptr, m_known.floor, landmarkOf(m_state, m_known.floor.body.index, m_known.floor.part)};
    const float speed = length(body.velocity) + std::abs(body.spin) * length(body.localCenter);
    const float way = length(floor.now.pose.position - floor.before.pose.position);
    const bool jumped = body.drive != Drive::Pending && way > tolerance::moverNearby + 2 * m_seconds * speed;
    return jumped || body.disabled ? std::nullopt : std::optional{floor};
}

void Move::ride(Vec2 shift, std::uint32_t floor) {
    const Sight others{.exceptBody = floor};
    for (int turn = 0; turn < tolerance::moverTurns && shift != Vec2{}; ++turn) {
        const std::optional<Block> block = advance(shift, others);
        if (!block || (turn > 0 && length(shift) * block->fraction < m_around.slop()))
            return;
        shift *= 1 - block->fraction;
        // Being carried into a steep slope no more climbs it than walking does.
        const bool steep = m_slopes.heightOf(block->normal) > 0 && !m_slopes.isWalkable(block->normal);
        shift = steep ? m_slopes.up * std::max(m_slopes.heightOf(shift), 0.F) : alongSurface(shift, block->normal);
    }
}

/// Sweeps the character's path as the platform saw it.
void Move::giveWayTo(const Platform& platform) {
    const Vec2 shift = platform.shiftAt(Point::at(m_around.zero()) + m_around.bounds().center());
    if (shift == Vec2{})
        return;
    const std::uint32_t body = platform.now.body.index;
    const Vec2 path = m_result.moved - shift;
    if (const auto block = m_around.sweep(shift, path, {.onlyBody = body, .onlyPart = platform.part})) {
        const float way = block->depth - dot(path * (1 - block->fraction), block->normal);
        shove(block->normal * std::max(way, 0.F), {.exceptBody = body});
    }
}

/// Gets as far in the direction of `move` as it is long, sliding along a surface that is in the way.
void Move::shove(Vec2 move, const Sight& sight) {
    const std::optional<Block> block = advance(move, sight);
    if (!block)
        return;
    const Vec2 left = move * (1 - block->fraction);
    const Vec2 along = unitOr(alongSurface(left, block->normal), {});
    const float gain = dot(along, unitOr(left, {}));
    const float furthest = std::max(tolerance::moverSqueezeRatio * length(left), tolerance::moverShallow);
    if (length(left) < gain * furthest)
        advance(along * (length(left) / gain), sight);
}

/// Something that the geometry does not show, such as a locked axis, may hold a body that the character shoved.
void Move::backOutOfPushed() {
    for (const PushedBody& pushed : m_known.pushed) {
        if (!m_continues || !pushed.body || !m_state.contains(pushed.body))
            continue;
        const std::optional<Block> inside = m_around.deepest(m_result.moved, {.onlyBody = pushed.body.index});
        if (inside && inside->depth > tolerance::moverShallow) {
            notePushed({pushed.body, true});
            shove(inside->normal * inside->depth, {.exceptBody = pushed.body.index});
        }
    }
}

/// A standing character that has grown downwards rises by as much, unless the game has already raised it.
void Move::keepSolesOnFloor() {
    const float growth = m_known.soles - m_around.lowest({}, m_slopes.up);
    const float rise = std::min(growth, growth - m_slopes.heightOf(m_nudge));
    if (rise <= m_around.slop())
        return;
    m_result.moved += m_slopes.up * rise;
    m_nudge += m_slopes.up * rise;
}

/// A point in the character that is known to be on the right side of every solid.
std::optional<Vec2> Move::findFreePoint() {
    const auto isFree = [&](Vec2 point) { return !isBuried(m_around, m_result.moved + point); };
    if (m_continues && m_known.freePoint) {
        const Vec2 point = *m_known.freePoint - m_known.position - m_nudge;
        // A change of shape can leave that point outside the character, and put its middle beyond a wall.
        const bool counts =
            m_around.bounds().contains(point) ||
            (m_nudge == Vec2{} && isWalledOff(m_around, m_result.moved + point, m_around.middle() - point));
        if (counts && isFree(point))
            return point;
    }
    const Vec2 middle = m_around.middle();
    const float near = tolerance::moverGrazeSlops * m_around.slop();
    const Vec2 soles = m_slopes.level(middle) + m_slopes.up * (m_around.lowest({}, m_slopes.up) + near);
    if (m_slopes.hasUp() && floorBelow(m_around, m_slopes, m_result.moved + soles, 2 * near))
        return soles;
    return isFree(middle) ? std::optional{middle} : std::nullopt;
}

void Move::getFree() {
    const std::optional<Block> inside = m_around.deepest(m_result.moved, {.mobilities = unyielding});
    if (!inside)
        return;
    const Vec2 start = m_result.moved;
    const auto attempt = [&](bool (Move::*way)()) {
        const bool free = (this->*way)();
        m_result.moved = free ? m_result.moved : start;
        return free;
    };
    if ((inside->depth <= tolerance::moverShallow || inside->leaf->isOneWay()) && attempt(&Move::pushOut))
        return;
    m_freePoint = findFreePoint();
    if (m_freePoint) {
        m_result.crushed = !attempt(&Move::growOut);
        return;
    }
    // What has crushed the character must not then spit it out on its far side.
    const bool stillCrushed = m_continues && m_last.crushed && m_nudge == Vec2{};
    const bool mayDig = m_state.bodies[inside->body].type == BodyType::Static;
    m_result.crushed = stillCrushed || !(attempt(&Move::pushOut) || (mayDig && attempt(&Move::digOut)));
}

/// Takes the shortest way out of one piece after another, which is right while the overlaps are shallow.
bool Move::pushOut() {
    for (int turn = 0; turn < tolerance::moverTurns; ++turn) {
        const std::optional<Block> inside = m_around.deepest(m_result.moved, {.mobilities = unyielding});
        if (!inside)
            return true;
        const Vec2 before = m_result.moved;
        // Going straight up out of a floor keeps a character from creeping down it.
        const bool rises =
            m_slopes.isWalkable(inside->normal) && inside->depth <= m_around.slop() * tolerance::moverGrazeSlops;
        shove((rises ? m_slopes.up / m_slopes.heightOf(inside->normal) : inside->normal) * inside->depth);
        if (m_result.moved == before)
            break;
    }
    const std::optional<Block> inside = m_around.deepest(m_result.moved, twoWaySolids);
    return !inside || inside->depth <= tolerance::moverGrazeSlops * m_around.slop();
}

/// The shortest way out of a deep overlap can lead through a roof, or from one tile into the next. So the character is
/// shrunk to a point that is free, and grown back in shallow stages. It has to stay around that point.
bool Move::growOut() {
    const Vec2 start = m_result.moved;
    bool free = true;
    for (float scale = tolerance::moverSmallestScale; free && scale < 1;) {
        scale = std::min(scale * tolerance::moverGrowth, 1.F);
        m_around.scaleAbout(*m_freePoint, scale);
        free = pushOut();
    }
    m_around.scaleAbout({}, 1);
    return free && grown(m_around.bounds(), tolerance::moverShallow).contains(*m_freePoint + start - m_result.moved);
}

/// For a character that is wholly buried: looks for room within its own size.
bool Move::digOut() {
    const Vec2 up = m_slopes.hasUp() ? m_slopes.up : Vec2{0, -1};
    for (const float share : {0.125F, 0.25F, 0.5F, 1.F}) {
        for (const Vec2 way : {up, perpendicular(up), -perpendicular(up), -up}) {
            const Vec2 hop = way * (share * length(m_around.bounds().size()));
            if (!m_around.deepest(m_result.moved + hop, twoWaySolids)) {
                m_result.moved += hop;
                advance(-hop);
                return true;
            }
        }
    }
    return false;
}

/// A crushed character moves as the largest copy of itself that fits, and neither jumps nor falls.
void Move::crawl(Vec2 velocity) {
    m_result.velocity = m_slopes.level(velocity);
    for (float scale = 1; m_freePoint && scale > tolerance::moverSmallestScale;) {
        scale /= tolerance::moverGrowth;
        m_around.scaleAbout(*m_freePoint, scale);
        if (!m_around.deepest(m_result.moved, twoWaySolids)) {
            fly(m_seconds);
            break;
        }
    }
    m_around.scaleAbout({}, 1);
    m_result.floor.reset();
    m_floor.reset();
    const Vec2 down = -m_slopes.up * (4 * tolerance::moverGrazeSlops * m_around.slop());
    if (const std::optional<Block> floor = m_around.sweep(m_result.moved, down, m_slopes.floors()))
        standOn(*floor);
}

} // namespace carom::detail
