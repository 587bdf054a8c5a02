/// The stages of a move, and its dealings with the bodies that it can push.
#include "character/move.hpp"

namespace carom::detail {

void MoveMemory::makeRoom() {
    if (loads.capacity() > 0)
        return;
    const auto reserve = [](std::size_t count, auto&... arrays) { (arrays.reserve(count), ...); };
    for (SurroundingsMemory* around : {&character, &pushed}) {
        reserve(256, around->bodies, around->obstacles);
        reserve(32, around->own, around->yields, around->extraGive);
    }
    reserve(64, platforms, row, footholds, loads);
}

Move::Move(const QueryView& view, MoveMemory& memory, std::uint32_t body, const MoverSettings& settings,
           const MoveResult& last, const MoverMemory& known, float seconds)
    : m_view(view), m_state(view.state), m_memory(memory), m_body(body), m_settings(settings), m_last(last),
      m_known(known), m_seconds(seconds), m_slopes(settings), m_around(view, memory.character, body),
      m_nudge(m_around.zero() - known.position),
      m_continues(known.body == m_state.idOf(body) && length(m_nudge) <= tolerance::moverNearby) {
    memory.loads.clear();
    m_character.body = m_state.idOf(body);
    m_character.secondsLeft = seconds;
}

void Move::make(Vec2 velocity) {
    m_wanted = velocity;
    keepUp();
    backOutOfPushed();
    const auto pushedSoFar = [&] {
        return std::ranges::count(m_around.yields(), Mobility::Loose,
                                  [](const Yield& yield) { return yield.block.mobility; });
    };
    const auto pushedBefore = pushedSoFar();
    m_forceful = pushedBefore > 0 ? m_result.moved : Vec2{};
    const bool stood = m_footing.has_value();
    m_cause = Cause::Own;
    if (m_result.crushed) {
        crawl(velocity);
    } else {
        if (m_state.bodies[m_body].dropping)
            dropThrough();
        travel(velocity);
    }
    if (pushedSoFar() > pushedBefore)
        m_forceful = m_result.moved;
    bearOnFloor(stood ? m_known.sinkSpeed : std::max(-m_slopes.heightOf(velocity), 0.F));
    hideBlows();
}

void Move::catchUp() {
    keepUp();
    m_result = {m_result.moved, m_last.velocity, m_last.floor, m_last.wall, m_last.ceiling, m_result.crushed};
    if (!m_footing)
        m_result.floor.reset();
    if (m_result.floor)
        m_result.floor->point += m_nudge + m_result.moved;
    if (const Character* before = m_state.characterOf(m_body))
        m_character = *before;
    m_character.unseenMove = {};
    m_sinkSpeed = m_known.sinkSpeed;
    m_pushed = m_known.pushed;
    m_forceful = m_around.yields().empty() ? Vec2{} : m_result.moved;
    hideBlows();
}

void Move::remember(MoverMemory& known) {
    if (m_floor) {
        known.floor = landmarkOf(m_state, m_floor->body, m_floor->leaf->part->key);
        known.belt = beltVelocity(*m_floor);
    } else if (m_result.floor) {
        known.floor = landmarkOf(m_state, known.floor.body.index, known.floor.part);
    }
    findPlatforms(m_view, m_around, m_result.moved, {}, 0, m_memory.platforms);
    for (std::size_t i = 0; i < known.nearby.size(); ++i) {
        if (i < m_memory.platforms.size())
            known.nearby[i] = m_memory.platforms[i].now;
        else
            known.nearby[i].body = {};
    }
    known.body = m_character.body;
    known.position = m_around.zero() + m_result.moved;
    known.freePoint = m_result.crushed ? m_freePoint : m_around.middle();
    if (known.freePoint)
        *known.freePoint += known.position;
    known.soles = m_around.lowest({}, m_slopes.up);
    known.sinkSpeed = m_sinkSpeed;
    known.pushed = m_pushed;
}

/// Moves until something is in the way. The block's fraction is that of the whole move.
std::optional<Block> Move::advance(Vec2 move, const Sight& sight) {
    float left = 1;
    for (int turn = 1;; ++turn) {
        std::optional<Block> block = m_around.sweep(m_result.moved, move * left, sight);
        m_result.moved += move * (block ? left * block->fraction : left);
        if (!block)
            return block;
        m_result.moved += block->normal * block->depth;
        left *= 1 - block->fraction;
        block->fraction = 1 - left;
        const bool grazed = block->depth > 0 && dot(move, block->normal) >= -tolerance::moverParallel * length(move);
        if (turn == tolerance::moverTurns || (!grazed && !makeWay(*block, move * left)))
            return block;
    }
}

bool Move::mayPush(const Block& block) const {
    return block.mobility == Mobility::Loose && !m_slopes.isBeneath(block.normal);
}

PushedRow Move::rowBehind(const Block& block, float reach) {
    return measureRow(m_view, m_memory.pushed, m_memory.row, m_body, block.body, -block.normal, reach);
}

/// Lets the character go on into a body that will be out of its way after the step, as far as that body has room.
/// A rider follows of its own accord. A dynamic body is shoved by the solver, as by any kinematic body, which would
/// tear at a joint and knows no limit of strength: those cases are left to pushOn().
bool Move::makeWay(const Block& block, Vec2 move) {
    const bool shoves = m_settings.pushes && !m_settings.strength && !m_state.joints.holds(block.body);
    const bool isForced = m_cause == Cause::Pressure || (m_cause == Cause::Ride && m_slopes.isBeneath(-block.normal));
    const bool yields =
        block.mobility == Mobility::Rider || (mayPush(block) && !resists(block.body) && (shoves || isForced));
    if (!yields || m_around.hasYielded(block.body))
        return false;
    const float overlap = std::max(m_around.wayPast(block, m_result.moved, block.normal), 0.F);
    const float reach = overlap + length(move) + length(m_wanted) * m_seconds;
    const float room = rowBehind(block, reach).room - overlap;
    if (room <= m_around.slop())
        return false;
    Yield yield{block, dot(m_result.moved, block.normal) - room};
    yield.block.depth = 0;
    m_around.addYield(yield);
    if (block.mobility == Mobility::Loose)
        notePushed({m_state.idOf(block.body)});
    return true;
}

/// Leans on a dynamic body that stopped the character. Returns false if it may not, or the body has no room.
bool Move::pushOn(const Block& block) {
    const Vec2 pace =
        m_footing && m_last.floor ? m_slopes.over(m_slopes.level(m_wanted + m_belt), m_last.floor->normal) : m_wanted;
    const float speed = -dot(pace, block.normal);
    if (!m_settings.pushes || !mayPush(block) || m_around.hasYielded(block.body) || speed <= 0 || m_seconds == 0 ||
        m_settings.strength == 0.F)
        return false;
    if (std::ranges::find(m_memory.loads, block.body, &Load::body) != m_memory.loads.end())
        return true;
    PushedBody pushed{m_state.idOf(block.body), resists(block.body)};
    const PushedRow row = rowBehind(block, speed * m_seconds + tolerance::contactMargin);
    const float ride = m_footing && m_last.floor ? -dot(m_last.floor->velocity - m_belt, block.normal) : 0;
    if (row.room > m_around.slop() && speed + ride > 0) {
        const auto before = std::ranges::find(m_known.pushed, pushed.body, &PushedBody::body);
        pushed.freeSpeed = m_continues && before != m_known.pushed.end() ? before->freeSpeed : 0;
        const Effort effort{speed + ride, m_settings.strength, m_seconds};
        m_memory.loads.push_back(pushLoad(m_state, block, m_around.zero(), row.massBehind, effort, pushed.freeSpeed));
    }
    notePushed(pushed);
    // Nothing pushes a kinematic body back, so a row that it has squeezed against a wall would stay so.
    if (row.room < -m_around.slop())
        advance(m_slopes.level(block.normal) * std::min(-row.room, speed * m_seconds + tolerance::moverShallow));
    return row.room > m_around.slop();
}

void Move::notePushed(const PushedBody& pushed) {
    const auto place =
        std::ranges::find_if(m_pushed, [&](const PushedBody& one) { return !one.body || one.body == pushed.body; });
    if (place != m_pushed.end())
        *place = pushed;
}

bool Move::resists(std::uint32_t body) const {
    const auto says = [&](const PushedBody& one) { return one.resists && one.body == m_state.idOf(body); };
    return m_continues && (std::ranges::any_of(m_known.pushed, says) || std::ranges::any_of(m_pushed, says));
}

void Move::bearOnFloor(float fallSpeed) {
    if (!m_floor)
        return;
    m_character.floor = m_state.idOf(m_floor->body);
    if (!m_state.bodies[m_floor->body].isDynamic())
        return;
    findFootholds(m_state, m_around, m_slopes, m_result.moved, *m_floor, m_seconds, m_memory.footholds);
    const std::span footholds =
        std::span{m_memory.footholds}.first(std::min(m_memory.footholds.size(), m_character.underfoot.size()));
    for (std::size_t i = 0; i < footholds.size(); ++i)
        m_character.underfoot[i] = m_state.idOf(footholds[i].body);
    if (m_settings.mass == 0 || m_seconds == 0)
        return;
    const float gravity = std::max(-m_slopes.heightOf(m_state.gravity) * m_state.bodies[m_body].gravityScale, 0.F);
    m_sinkSpeed = bearDown(m_state, footholds, -m_slopes.up, m_settings.mass, fallSpeed + gravity * m_seconds,
                           m_seconds, m_memory.loads);
}

/// The solver moves a kinematic body in a straight line at a steady speed, and would give that speed to a dynamic body
/// at the end of the line. So a move that leads up to one is hidden from it.
void Move::hideBlows() {
    const Vec2 gentle = m_result.moved - m_forceful;
    const Rect path = swept({m_around.bounds().min + m_forceful, m_around.bounds().max + m_forceful}, gentle);
    const bool isNearLoose = length(gentle) > tolerance::moverNearby ||
                             std::ranges::any_of(m_around.bodiesIn(swept(path, gentle)),
                                                 [&](std::uint32_t body) { return m_state.bodies[body].isDynamic(); });
    const Sight loose{.mobilities = mobilities(Mobility::Loose, Mobility::Underfoot),
                      .exceptBody = m_character.floor ? m_character.floor.index : none};
    if (isNearLoose && m_around.sweep(m_forceful, gentle * 2, loose))
        m_character.unseenMove = gentle;
}

Surface Move::surfaceOf(const Block& block) const {
    return {m_state.idOf(block.body),
            Part{block.leaf->part},
            m_around.zero() + block.point,
            block.normal,
            surfaceVelocity(m_state, block, m_around.zero()),
            block.leaf->materialId(),
            m_state.bodies[block.body].tree->cellOf(block.leaf)};
}

/// Returns true if the character is pushing what stopped it, and so keeps its velocity.
bool Move::noteStop(const Block& block) {
    (m_slopes.isWalkable(-block.normal) ? m_result.ceiling : m_result.wall) = surfaceOf(block);
    return pushOn(block);
}

} // namespace carom::detail
