// Rollback: a Session runs a Fight ahead of the inputs that it has, and corrects it when they come.
#pragma once

#include "examples/netplay/fight.hpp"

#include <algorithm>

namespace carom::netplay {

inline constexpr std::uint64_t mostLag = 8; ///< Steps by which an input may be late.

class Session {
public:
    /// The fight must stand at a step before which every input is known.
    explicit Session(Fight& fight) : m_fight(fight), m_first(fight.match.step) {}

    /// Gives a player's input for the first step for which there is none yet.
    void receive(std::size_t player, Buttons held) {
        const std::uint64_t step = m_first + m_known[player].size();
        m_known[player].push_back(held);
        if (step < now() && frameOf(step).used[player] != held)
            m_firstWrong = std::min(m_firstWrong.value_or(step), step);
    }

    /// Goes back to the first step that ran on a wrong guess, and runs all steps from there again.
    void correct() {
        if (!m_firstWrong)
            return;
        const std::uint64_t present = now();
        rewindTo(*std::exchange(m_firstWrong, std::nullopt));
        deepestRollback = std::max(deepestRollback, present - now());
        ++rollbacks;
        while (now() < present)
            runStep();
    }

    /// False if the next step would leave an input more than `mostLag` steps behind. The game must then wait.
    [[nodiscard]] bool canAdvance() const { return now() <= confirmed() + mostLag; }

    void advance() {
        correct();
        runStep();
    }

    /// Calls `use(fight)` with the fight as it was before the first guess, where all peers agree.
    template <typename Use>
    void withConfirmed(const Use& use) {
        correct();
        const std::uint64_t present = now();
        if (confirmed() < present)
            rewindTo(confirmed());
        use(m_fight);
        while (now() < present)
            runStep();
    }

    [[nodiscard]] std::uint64_t now() const { return m_fight.match.step; }
    /// The first step for which an input is missing.
    [[nodiscard]] std::uint64_t confirmed() const { return m_first + std::min(m_known[0].size(), m_known[1].size()); }

    /// Where an input is missing, the guess is that the player still holds the same buttons.
    [[nodiscard]] Inputs inputsAt(std::uint64_t step) const {
        Inputs inputs{};
        for (std::size_t player = 0; player < 2; ++player) {
            if (const std::vector<Buttons>& known = m_known[player]; !known.empty())
                inputs[player] = known[std::min<std::size_t>(step - m_first, known.size() - 1)];
        }
        return inputs;
    }

    std::uint64_t rollbacks = 0;
    std::uint64_t deepestRollback = 0;

private:
    /// The fight as it was before a step, and the inputs with which that step ran.
    struct Frame {
        Snapshot world;
        std::array<Mover, 2> movers;
        Match match;
        Inputs used{};
    };

    Frame& frameOf(std::uint64_t step) { return m_frames[step % m_frames.size()]; }

    void runStep() {
        Frame& frame = frameOf(now());
        m_fight.world.save(frame.world);
        frame.movers = m_fight.movers;
        frame.match = m_fight.match;
        frame.used = inputsAt(now());
        m_fight.step(frame.used);
    }

    void rewindTo(std::uint64_t step) {
        const Frame& frame = frameOf(step);
        m_fight.world.restore(frame.world);
        m_fight.movers = frame.movers;
        m_fight.match = frame.match;
    }

    Fight& m_fight;
    std::uint64_t m_first;
    std::array<std::vector<Buttons>, 2> m_known; // For each player, from step m_first on.
    std::array<Frame, mostLag + 1> m_frames;
    std::optional<std::uint64_t> m_firstWrong;
};

} // namespace carom::netplay
