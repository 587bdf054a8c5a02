/// Mover's calls, and World's tests of whether a body fits.
#include "world/world_data.hpp"

namespace carom {
namespace {

using namespace detail;

template <typename Check>
void checkForMover(const Check& check) {
    try {
        check();
    } catch (const Error& error) {
        throw Error(std::string{"mover: "} + error.what());
    }
}

bool isCharacter(const Body& body) {
    return body.type == BodyType::Kinematic && !body.tree->solid.empty();
}

std::uint32_t checkedCharacter(const State& state, BodyId id, Vec2 velocity, float seconds) {
    const std::uint32_t index = indexOf(state, id);
    checkForMover([&] {
        checkVector("the velocity", velocity, limits::speed);
        checkRange("the seconds", seconds, 0, limits::stepSeconds);
    });
    if (const Body& body = state.bodies[index]; !isCharacter(body))
        throw Error(labelOf(state, index) + ": a mover needs a " +
                    (body.type != BodyType::Kinematic ? "kinematic body" : "Solid part"));
    return index;
}

/// Makes a move's outcome so. If it throws, nothing has changed.
void carryOut(World& world, State& state, Move& move, std::span<const Load> loads, MoverMemory& known) {
    checkChangeable(state);
    MoverMemory after = known;
    move.remember(after);
    onBody(state, after.body, [&](std::uint32_t) { checkPose({after.position, {}}); });
    noteCharacter(state, move.character());
    world.moveTo(after.body, after.position);
    for (const Load& load : loads)
        world.applyForce(state.idOf(load.body), load.force, load.point);
    known = after;
}

/// Dynamic bodies rest a little way inside each other, and that must count as room.
bool hasRoom(const State& state, Surroundings& around, std::uint32_t body) {
    const bool isDynamic = body != none && state.bodies[body].isDynamic();
    bool room = true;
    if (around.hasPieces()) {
        around.forEachNear({}, -tolerance::moverGrazeSlops * around.slop(), {.oneWays = false},
                           [&](const Block& block) {
                               room = room && (isDynamic || state.bodies[block.body].isDynamic()) &&
                                      block.depth <= tolerance::contactMargin;
                           });
    }
    return room;
}

void addSolids(Surroundings& around, const Hitbox& hitbox, const Transform& map, Angle angle) {
    for (const Piece& piece : hitbox.pieces(0, map)) {
        if (hasAny(piece.role, Role::Solid))
            around.addPiece(
                {Convex::of(piece.shape).placed(Frame::of({{}, angle})), piece.layer.bits(), piece.mask.bits()});
    }
}

} // namespace

Mover::Mover(const MoverSettings& settings) {
    setSettings(settings);
}

void Mover::setSettings(const MoverSettings& settings) {
    checkForMover([&] {
        checkVector("up", settings.up);
        if (!(settings.maxSlope >= Angle{} && settings.maxSlope < degrees(90)))
            throw Error("maxSlope must be from 0 to below 90 degrees");
        checkRange("stepHeight", settings.stepHeight, 0, limits::coordinate);
        checkRange("snapDistance", settings.snapDistance, 0, limits::coordinate);
        checkRange("mass", settings.mass, 0, limits::largestMass);
        checkRange("strength", settings.strength.value_or(0), 0, limits::force);
        checkRange("cornerCorrection", settings.cornerCorrection, 0, limits::coordinate);
    });
    if (settings.up != m_settings.up)
        m_memory = {};
    m_settings = settings;
}

MoveResult Mover::move(World& world, BodyId body, Vec2 velocity, float seconds) {
    World::Data& data = *world.m_data;
    const std::uint32_t index = checkedCharacter(data.state, body, velocity, seconds);
    const QueryView view = data.queryView();
    MoveMemoryLoan loan{data.moveMemory};
    Move move{view, loan.memory(), index, m_settings, m_last, m_memory, seconds};
    move.make(velocity);
    carryOut(world, data.state, move, loan.memory().loads, m_memory);
    return m_last = move.result();
}

MoveResult Mover::tryMove(const World& world, BodyId body, Vec2 velocity, float seconds) const {
    World::Data& data = *world.m_data;
    const std::uint32_t index = checkedCharacter(data.state, body, velocity, seconds);
    const QueryView view = data.queryView();
    MoveMemoryLoan loan{data.moveMemory};
    Move move{view, loan.memory(), index, m_settings, m_last, m_memory, seconds};
    move.make(velocity);
    return move.result();
}

Vec2 Mover::catchUp(World& world, BodyId body) {
    World::Data& data = *world.m_data;
    const std::uint32_t index = indexOf(data.state, body);
    if (body != m_memory.body || !isCharacter(data.state.bodies[index]))
        return {};
    const bool onStillFloor = !m_last.floor || !data.state.contains(m_last.floor->body) ||
                              world.pose(m_last.floor->body) == m_memory.floor.pose;
    if (onStillFloor && !m_memory.nearby[0].body)
        return {};
    const QueryView view = data.queryView();
    MoveMemoryLoan loan{data.moveMemory};
    Move move{view, loan.memory(), index, m_settings, m_last, m_memory, data.state.lastStep};
    move.catchUp();
    carryOut(world, data.state, move, {}, m_memory);
    const Vec2 earlier = std::exchange(m_last, move.result()).moved;
    m_last.moved += earlier;
    return move.result().moved;
}

bool World::fits(const Hitbox& hitbox, Pose pose) const {
    checkPose(pose);
    const QueryView view = m_data->queryView();
    MoveMemoryLoan loan{m_data->moveMemory};
    Surroundings around{view, loan.memory().character, none, pose.position};
    addSolids(around, hitbox, {}, pose.angle);
    return hasRoom(view.state, around, none);
}

bool World::fitsAt(BodyId body, Pose pose) const {
    return onBody(m_data->state, body, [&](std::uint32_t index) {
        checkPose(pose);
        const QueryView view = m_data->queryView();
        MoveMemoryLoan loan{m_data->moveMemory};
        Surroundings around{view, loan.memory().character, index, pose.position};
        around.addPiecesOf(view.state.bodies[index], Frame::of(pose).rotation);
        return hasRoom(view.state, around, index);
    });
}

bool World::fitsWith(BodyId body, const Hitbox& hitbox, std::optional<Pose> pose) const {
    return onBody(m_data->state, body, [&](std::uint32_t index) {
        const Pose place = pose.value_or(m_data->state.bodies[index].pose());
        checkPose(place);
        const QueryView view = m_data->queryView();
        MoveMemoryLoan loan{m_data->moveMemory};
        Surroundings around{view, loan.memory().character, index, place.position};
        addSolids(around, hitbox, hitboxTransform(body), place.angle);
        return hasRoom(view.state, around, index);
    });
}

} // namespace carom
