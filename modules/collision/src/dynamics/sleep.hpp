#pragma once

#include "dynamics/contact_graph.hpp"

namespace carom::detail {

/// Puts islands to sleep, with their contacts.
class IslandSleeper {
public:
    /// So that the step in which a pile first comes to rest, or first wakes, allocates nothing.
    void makeRoom(State& state);
    /// Takes each island all of whose bodies are `candidates`, unless something that moves touches it.
    void putToSleep(State& state, const ContactGraph& graph, std::span<const std::uint32_t> candidates);

private:
    struct Tally {
        std::uint32_t candidates = 0;
        std::uint32_t island = none; // In State::islands.
    };

    void countCandidates(const State& state, const ContactGraph& graph, std::span<const std::uint32_t> candidates);

    std::vector<Tally> m_tallies; // By island.
};

} // namespace carom::detail
