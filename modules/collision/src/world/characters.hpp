/// What a world does for the characters in it.
#pragma once

#include "character/move.hpp"
#include "world/core.hpp"

#include <mutex>

namespace carom::detail {

/// The world's arrays for moves. Trial moves may run on several threads at once.
struct SharedMoveMemory {
    std::mutex mutex;
    MoveMemory memory;
};

/// Lends the shared arrays or, while another thread has them, new ones.
class MoveMemoryLoan {
public:
    explicit MoveMemoryLoan(SharedMoveMemory& shared) : m_shared(shared), m_lock(shared.mutex, std::try_to_lock) {
        if (m_lock)
            shared.memory.makeRoom();
    }

    [[nodiscard]] MoveMemory& memory() { return m_lock ? m_shared.memory : m_own; }

private:
    SharedMoveMemory& m_shared;
    std::unique_lock<std::mutex> m_lock;
    MoveMemory m_own;
};

/// Keeps what a move found for the next step. Call it before the body is driven to the end of the move.
void noteCharacter(State& state, const Character& character);

/// While it lives, a solver sees the characters as it should: past their unseen moves, and apart from what is under
/// their feet. Reports see the whole of each move, and every contact.
class CharactersInSolver {
public:
    explicit CharactersInSolver(Core& core);
    CharactersInSolver(const CharactersInSolver&) = delete;
    CharactersInSolver& operator=(const CharactersInSolver&) = delete;
    ~CharactersInSolver();

private:
    Core& m_core;
};

/// Forgets the characters that are gone, or that no Mover moves any more.
void ageCharacters(State& state, float seconds);

} // namespace carom::detail
