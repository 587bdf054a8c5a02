#pragma once

#include "broad_phase/box_sieve.hpp"
#include "query/query_view.hpp"

namespace carom::detail {

inline GateProbe probeOf(const Ray& ray) {
    return {{ray.origin, {}, ray.radius + padding(manhattan(ray.origin) + manhattan(ray.move))},
            ray.move,
            length(ray.move)};
}

/// The two least of some fractions that are not negative, and the id of the least. It takes them with no branch.
class Soonest {
public:
    /// As integers, the bits of such floats keep their order.
    void add(std::uint32_t bits, std::uint32_t id) {
        const std::uint64_t order = std::uint64_t{bits} << 32U | id;
        const std::uint64_t least = lesser(m_first, order);
        m_second = lesser(m_second, m_first ^ order ^ least);
        m_first = least;
    }

    [[nodiscard]] std::uint32_t id() const { return static_cast<std::uint32_t>(m_first); }
    [[nodiscard]] float first() const { return std::bit_cast<float>(static_cast<std::uint32_t>(m_first >> 32U)); }
    [[nodiscard]] float second() const { return std::bit_cast<float>(static_cast<std::uint32_t>(m_second >> 32U)); }

private:
    static constexpr std::uint64_t never = std::uint64_t{std::bit_cast<std::uint32_t>(infinity)} << 32U;

    /// Of std::min(), g++ makes a branch around the store.
    static std::uint64_t lesser(std::uint64_t a, std::uint64_t b) { return b ^ ((a ^ b) & (0 - std::uint64_t{a < b})); }

    std::uint64_t m_first = never;
    std::uint64_t m_second = never;
};

/// Finds what each of many rays may meet, and how soon. All rays pass each stage together: bodies, their gates level by
/// level, then leaves. No test waits for another or branches on its outcome, which makes this several times faster
/// than one ray after another. What is left for an exact test is mostly the one leaf that a ray hits.
class RayPacket {
public:
    static constexpr std::uint32_t capacity = BoxIndex::manyProbes;

    struct Candidate {
        std::uint32_t body = 0;
        std::uint32_t leaf = none; ///< None if the whole body is still to be searched.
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

    /// Visits a ray's candidates, the soonest first. The visitor returns the fraction beyond which none matters.
    template <typename Visit>
    void forEachCandidate(std::uint32_t ray, const Visit& visit) const {
        const auto visitClip = [&](const ClipTest& clip) { return visit({m_pairs[clip.probe].b, clip.id}); };
        const auto& [soonest, last] = m_prospects[ray];
        float most = visitClip(m_clips[soonest.id()]);
        for (std::uint32_t i = last; soonest.second() <= most && i != none; i = m_earlier[i]) {
            if (i != soonest.id() && m_clips[i].entry <= most)
                most = visitClip(m_clips[i]);
        }
    }

private:
    /// The fractions of its move between which a ray is within the box of a body.
    struct Passage {
        const Tree* tree = nullptr;
        float entry = 0;
        float exit = 0;
    };

    /// The clips of one ray.
    struct Prospects {
        Soonest soonest;
        std::uint32_t last = none;
    };

    void findBodies(const QueryView& world, const BoxSieve* sieve, std::span<const Ray> rays, const QueryFilter& filter,
                    Traversal& traversal);
    void enterBodies(const State& state, std::span<const Ray> rays);
    void startDescents(const QueryFilter& filter);
    void descendOneLevel(const Kernels& kernels, Traversal& traversal);
    void rankClips();

    std::array<Rect, capacity> m_regions; // Around the rays.
    std::vector<IdPair> m_pairs;          // A ray and a body.
    // By pair. These two only grow.
    std::vector<Passage> m_passages;
    std::vector<GateProbe> m_probes;
    std::vector<GateTest> m_gates;
    std::vector<GateTest> m_innerGates;
    std::vector<ClipTest> m_clips;        // Of leaves, and then of the bodies that were not descended.
    std::vector<ClipTest> m_wholes;       // Those bodies, until the leaves are clipped.
    std::vector<std::uint32_t> m_earlier; // By clip: the one before of the same ray.
    std::array<std::uint64_t, capacity / 64> m_promising{}; // A bit for each ray.
    std::array<Prospects, capacity> m_prospects{};          // Only those of the rays of m_pairs are not blank.
};

} // namespace carom::detail
