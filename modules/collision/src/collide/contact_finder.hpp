#pragma once

#include "model/paths.hpp"
#include "model/runtime.hpp"

namespace carom::detail {

/// Brings State::contacts up to date: each pair of leaves whose verdict is to rest gets a lasting contact.
class ContactFinder {
public:
    ContactFinder(State& state, const Paths& paths, Runtime& runtime)
        : m_state(state), m_paths(paths), m_runtime(runtime), m_chunks(runtime.workers.mostShares()) {}

    /// The sleeping bodies that the other of their pair will come near. Some may be listed twice.
    std::span<const std::uint32_t> approachedSleepers(std::span<const IdPair> pairs);
    void update(std::span<const IdPair> pairs);

    /// For each pair: see BodyPair::clearance.
    [[nodiscard]] std::span<const float> clearances() const { return m_clearances; }

private:
    struct ChunkData {
        ContactSet output;
        Traversal traversal;
        std::uint32_t firstPair = 0; // Where its output goes in the whole.
        std::uint32_t firstContact = 0;
    };

    void join(std::uint32_t chunks);

    State& m_state;
    const Paths& m_paths;
    Runtime& m_runtime;
    std::vector<Apart<ChunkData>> m_chunks;
    std::vector<float> m_clearances;
    std::vector<std::uint32_t> m_sleepers;
};

/// Whether the game's predicate has to be asked about any of these pairs, which keeps their work on one thread.
inline bool needsVeto(const State& state, const ContactVeto& veto, std::span<const IdPair> pairs) {
    return veto.predicate && std::ranges::any_of(pairs, [&](IdPair pair) {
               return veto.concerns(state.bodies[pair.a], state.bodies[pair.b]);
           });
}

/// A chunk of sorted pairs, moved so that one body's pairs stay together.
inline Range wholeBodies(std::span<const IdPair> pairs, Chunk chunk) {
    const auto aligned = [&](std::uint32_t i) {
        while (i > 0 && i < pairs.size() && pairs[i].a == pairs[i - 1].a)
            ++i;
        return i;
    };
    return {aligned(chunk.of(pairs.size()).begin), aligned(chunk.of(pairs.size()).end)};
}

/// The run of sorted pairs, from `first` on, that have the same first body.
inline std::span<const IdPair> pairsOfOneBody(std::span<const IdPair> pairs, std::size_t first) {
    std::size_t end = first + 1;
    while (end < pairs.size() && pairs[end].a == pairs[first].a)
        ++end;
    return pairs.subspan(first, end - first);
}

} // namespace carom::detail
