#include "world/characters.hpp"

namespace carom::detail {

void noteCharacter(State& state, const Character& character) {
    Body& body = state.bodies[character.body.index];
    std::uint32_t& place = state.details[character.body.index].character;
    if (place == none) {
        place = countOf(state.characters);
        state.characters.emplace_back();
    }
    Character& known = state.characters[place];
    // A backend has to be told that the body's contacts need filtering.
    body.redefined = body.redefined || (character.underfoot[0] && !known.underfoot[0]);
    const Vec2 unseen = body.drive == Drive::Pending ? known.unseenMove : Vec2{};
    known = character;
    known.unseenMove += unseen;
}

CharactersInSolver::CharactersInSolver(Core& core) : m_core(core) {
    State& state = core.state;
    for (Character& character : state.characters) {
        if (!state.contains(character.body))
            continue;
        Body& body = state.bodies[character.body.index];
        if (character.underfoot[0] && body.type == BodyType::Kinematic)
            body.refusals |= refusal::underfoot;
        if (body.drive != Drive::Pending) {
            character.unseenMove = {};
        } else if (character.unseenMove != Vec2{}) {
            Point& from = state.driveEnds[character.body.index].origin;
            from = from + character.unseenMove;
            body.mark(Change::Replaced);
        }
    }
}

CharactersInSolver::~CharactersInSolver() {
    State& state = m_core.state;
    for (Character& character : state.characters) {
        if (!state.contains(character.body))
            continue;
        Body& body = state.bodies[character.body.index];
        body.refusals &= static_cast<std::uint8_t>(~refusal::underfoot);
        if (character.unseenMove == Vec2{})
            continue;
        Point& from = state.driveEnds[character.body.index].origin;
        if (body.drive != Drive::Arriving) {
            from = from + -character.unseenMove; // The backend threw, and the step is given up.
            continue;
        }
        body.center = body.center + -std::exchange(character.unseenMove, {});
        body.velocity = (from - body.center) / m_core.seconds;
        m_core.motions[body.slot] = {.velocity = body.velocity, .spin = body.spin};
    }
}

void ageCharacters(State& state, float seconds) {
    std::uint32_t kept = 0;
    for (Character& character : state.characters) {
        if (!state.contains(character.body))
            continue;
        const bool stays = character.secondsLeft > 0;
        state.details[character.body.index].character = stays ? kept : none;
        character.secondsLeft -= seconds;
        if (stays)
            state.characters[kept++] = character;
    }
    state.characters.resize(kept);
}

} // namespace carom::detail
