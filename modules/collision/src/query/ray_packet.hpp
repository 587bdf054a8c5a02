#pragma once

#include "broad_phase/box_sieve.hpp"
#include "query/query_view.hpp"

namespace carom::detail {

/// The box around a ray. The bounds of bodies have the padding for rounding.
inline Rect boundsOf(const Ray& ray) {
    const Vec2 end = ray.origin + ray.move;
    return grown({lower(ray.origin, end), upper(ray.origin, end)}, ray.radius);
}

inline GateProbe probeOf(const Ray& ray) {
    return {{ray.origin, {}, ray.radius + padding(manhattan(ray.origin) + manhattan(ray.move))},
            ray.move,
            length(ray.move)};
}

/// Finds what each of many rays may meet, and how soon. All rays pass each stage together: bodies, their gates level by
/// level, then leaves. No test waits for another or branches on its outcome, which makes this several times faster
/// than one ray after another. What is left for an exact test is mostly the one leaf that a ray hits.
class RayPacket {
public:
    static constexpr std::uint32_t capacity = BoxIndex::manyProbes;

    struct Candidate {
        float entry = 0; ///< The ray meets it no sooner than at this fraction of its move.
        std::uint32_t body = 0;
        std::uint32_t leaf = none; ///< None if the whole body is still to be searched.
        std::uint32_t ray = 0;
        std::uint32_t next = none; ///< Of the same ray.
    };

    RayPacket();

    /// `sieve` is null, or holds every body of the world.
    void trace(const QueryView& world, const BoxSieve* sieve, std::span<const Ray> rays, const QueryFilter& filter,
               Traversal& traversal);

    /// Visits the place of each ray that has a candidate, in order.
    template <typename Visit>
    void forEachPromising(const Visit& visit) const {
        for (std::uint32_t word = 0; word < m_promising.size(); ++word)
            for (std::uint64_t bits = m_promising[word]; bits != 0; bits &= bits - 1)
                visit(64 * word + static_cast<std::uint32_t>(std::countr_zero(bits)));
    }

    /// Visits a ray's candidates, the soonest first.
    template <typename Visit>
    void forEachCandidate(std::uint32_t ray, const Visit& visit) {
        const std::span candidates = m_candidates;
        const auto soonest = static_cast<std::uint32_t>(m_soonest[ray]);
        visit(candidates[soonest]);
        candidates[soonest].entry = infinity;
        for (std::uint32_t i = m_first[ray]; i != none; i = candidates[i].next)
            visit(candidates[i]);
    }

private:
    /// The fractions of its move between which a ray is within the box of a body.
    struct Passage {
        const Tree* tree = nullptr;
        float entry = 0;
        float exit = 0;
    };

    void findBodies(const QueryView& world, const BoxSieve* sieve, std::span<const Ray> rays, const QueryFilter& filter,
                    Traversal& traversal);
    void enterBodies(const State& state, std::span<const Ray> rays);
    void startDescents(const QueryFilter& filter);
    void descendOneLevel(const Kernels& kernels, Traversal& traversal);
    void clipLeaves(const Kernels& kernels);
    void linkCandidates();

    std::vector<IdPair> m_pairs; // A ray and a body.
    // By pair. These two only grow.
    std::vector<Passage> m_passages;
    std::vector<GateProbe> m_probes;
    std::vector<GateTest> m_gates;
    std::vector<GateTest> m_innerGates;
    std::vector<ClipTest> m_clips;
    std::vector<Candidate> m_candidates;
    std::array<std::uint64_t, capacity / 64> m_promising{}; // A bit for each ray.
    std::array<std::uint32_t, capacity> m_first{};
    std::array<std::uint64_t, capacity> m_soonest{}; // The bits of its entry, and then its place.
};

} // namespace carom::detail
