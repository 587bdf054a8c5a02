#pragma once

#include "broad_phase/box_sieve.hpp"
#include "query/query_view.hpp"
#include "simd/ray_passage.hpp"

namespace carom::detail {

inline GateProbe probeOf(const Ray& ray) {
    return {{ray.origin, {}, ray.radius + padding(manhattan(ray.origin) + manhattan(ray.move))},
            ray.move,
            length(ray.move)};
}

/// The prospects of one ray: a chain through a list, with the soonest picked out. It takes them with no branch.
class Prospects {
public:
    /// Returns the place of the one before, or none.
    std::uint32_t add(float entry, std::uint32_t place) {
        // As integers, the bits of floats that are not negative keep their order.
        const std::uint64_t order = std::uint64_t{std::bit_cast<std::uint32_t>(entry)} << 32U | place;
        const std::uint64_t least = lesser(m_first, order);
        m_second = lesser(m_second, m_first ^ order ^ least);
        m_first = least;
        return std::exchange(m_last, place);
    }

    [[nodiscard]] std::uint32_t last() const { return m_last; }
    [[nodiscard]] std::uint32_t soonest() const { return static_cast<std::uint32_t>(m_first); }
    [[nodiscard]] float firstEntry() const { return entryOf(m_first); }
    [[nodiscard]] float secondEntry() const { return entryOf(m_second); }

private:
    static constexpr std::uint64_t never = std::uint64_t{std::bit_cast<std::uint32_t>(infinity)} << 32U;

    /// Of std::min(), g++ makes a branch around the store.
    static std::uint64_t lesser(std::uint64_t a, std::uint64_t b) { return b ^ ((a ^ b) & (0 - std::uint64_t{a < b})); }
    static float entryOf(std::uint64_t order) { return std::bit_cast<float>(static_cast<std::uint32_t>(order >> 32U)); }

    std::uint64_t m_first = never;
    std::uint64_t m_second = never;
    std::uint32_t m_last = none;
};

/// Finds what each of many rays may meet, and how soon. All rays pass each stage together: bodies, their gates level by
/// level, then leaves. No test waits for another or branches on its outcome, which makes this several times faster
/// than one ray after another. What is left for an exact test is mostly the one leaf that a ray hits.
class RayPacket {
public:
    static constexpr std::uint32_t capacity = BoxIndex::manyProbes;

    RayPacket();

    /// `sieve` is null, or holds every body of the world.
    void trace(const QueryView& world, const BoxSieve* sieve, std::span<const Ray> rays, const QueryFilter& filter,
               Traversal& traversal);

    /// Visits the place of each ray that has a prospect, in order.
    template <typename Visit>
    void forEachPromising(const Visit& visit) const {
        for (std::uint32_t word = 0; word < m_promising.size(); ++word)
            for (std::uint64_t bits = m_promising[word]; bits != 0;)
                visit(64 * word + takeLowestBit(bits));
    }

    /// Visits a ray's prospects, the soonest first. The visitor returns the fraction beyond which none matters.
    template <typename Visit>
    void forEachProspect(std::uint32_t ray, const Visit& visit) const {
        const Prospects& prospects = m_prospects[ray];
        const std::vector<Prospect>& list = m_trace.prospects;
        float most = visit(list[prospects.soonest()]);
        for (std::uint32_t i = prospects.last(); prospects.secondEntry() <= most && i != none; i = m_earlier[i]) {
            if (i != prospects.soonest() && list[i].entry <= most)
                most = visit(list[i]);
        }
    }

private:
    void findBodies(const QueryView& world, const BoxSieve* sieve, std::span<const Ray> rays, const QueryFilter& filter,
                    Traversal& traversal);
    void enterBodies(const State& state, std::span<const Ray> rays);
    /// Makes a whole body a prospect, if the ray crosses the box around its parts.
    void deferBody(const RayPassage& ray, const Extent& all);
    void rankProspects();

    std::array<Rect, capacity> m_regions; // Around the rays.
    std::vector<IdPair> m_pairs;          // A ray and a body.
    std::vector<RayPassage> m_passages;
    RayTrace m_trace;
    std::vector<std::uint32_t> m_earlier;                   // By prospect: the one before of the same ray.
    std::array<std::uint64_t, capacity / 64> m_promising{}; // A bit for each ray.
    std::array<Prospects, capacity> m_prospects{};          // Only those of the rays of m_pairs are not blank.
};

} // namespace carom::detail
