#pragma once

#include "collide/pair_updater.hpp"

namespace carom::detail {

/// Brings State::contacts up to date: each pair of leaves whose verdict is to rest gets a lasting contact.
class ContactFinder {
public:
    ContactFinder(State& state, const Paths& paths, Runtime& runtime)
        : m_state(state), m_paths(paths), m_runtime(runtime), m_chunks(runtime.workers.mostChunks()) {}

    /// The sleeping bodies that the other of their pair will come near. Some may be listed twice.
    std::span<const std::uint32_t> approachedSleepers(std::span<const IdPair> pairs);
    /// Impulses that were kept are scaled to substeps of `substep` seconds. `resting` may name bodies that are not
    /// active and likely to be in many pairs, which changes only cost.
    void update(std::span<const IdPair> pairs, std::span<const std::uint32_t> resting, float substep);

    [[nodiscard]] std::span<const ContactEdge> edges() const { return m_lists.edges; }
    /// A list for each chunk of the pairs. No body is the first of a pair in two of them.
    [[nodiscard]] std::span<const std::span<const NearMiss>> nearMisses() const { return m_nearMisses; }

private:
    struct ChunkData {
        Range pairs;
        PairRound round;
        PairResults output;
        Traversal traversal;
        IdPair places{}; // Of its first pair and its first contact in the whole.
    };

    void summariseAll(std::span<const std::uint32_t> resting);
    void startChunks(std::span<const IdPair> pairs, std::uint32_t chunks, float substep);
    void join(std::uint32_t chunks);

    State& m_state;
    const Paths& m_paths;
    Runtime& m_runtime;
    std::vector<Apart<ChunkData>> m_chunks;
    std::vector<BodySummary> m_summaries; // By body.
    std::uint32_t m_stamp = 0;
    PairLists m_lists; // Its pairs and contacts trade places with those of the State.
    std::vector<std::span<const NearMiss>> m_nearMisses;
    std::vector<std::uint32_t> m_sleepers;
};

/// Whether the game's predicate has to be asked about any of these pairs, which keeps their work on one thread.
inline bool needsVeto(const State& state, const ContactVeto& veto, std::span<const IdPair> pairs) {
    return veto.predicate && std::ranges::any_of(pairs, [&](IdPair pair) {
               return veto.concerns(state.bodies[pair.a], state.bodies[pair.b]);
           });
}

} // namespace carom::detail
