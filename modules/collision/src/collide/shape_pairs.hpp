#pragma once

#include "hitbox/leaf_walk.hpp"
#include "simd/shape_batch.hpp"

namespace carom::detail {

/// Gathers pairs of convex leaves, and measures them a vector at a time.
class ShapePairs {
public:
    /// The most pairs that it takes between two calls of clear().
    static constexpr std::uint32_t capacity = 8 * lanes;

    void clear() { m_counts = {}; }

    /// Returns the place of the result, which is that of proximity() for the leaves where their trees are placed.
    CAROM_INLINE std::uint32_t add(const PlacedTree& a, const LeafRef& first, const PlacedTree& b,
                                   const LeafRef& second, float margin) {
        const unsigned kind = bitIf(std::min(first->shape.count, second->shape.count) > 1);
        const std::uint32_t place = selected(kind != 0, capacity + m_counts.b, m_counts.a);
        m_counts = {m_counts.a + 1 - kind, m_counts.b + kind};
        ShapeBatch& batch = m_batches[place / lanes];
        batch.put(0, place % lanes, first->shape, first.frameOnBody(a.frame), a.extraRadius);
        batch.put(1, place % lanes, second->shape, second.frameOnBody(b.frame), b.extraRadius);
        batch.margin[place % lanes] = margin;
        return place;
    }

    void measure(const Kernels& kernels) {
        for (const Range run : {Range{0, m_counts.a}, Range{capacity, capacity + m_counts.b}}) {
            for (std::uint32_t first = run.begin; first < run.end; first += lanes) {
                ShapeBatch& batch = m_batches[first / lanes];
                const std::uint32_t count = std::min(run.end - first, lanes);
                for (ShapeBatch::Side& side : batch.sides)
                    std::ranges::fill(std::span{side.shapes}.subspan(count), side.shapes[0]);
                kernels.measureShapes(batch, count);
            }
        }
    }

    /// After measure().
    [[nodiscard]] Proximity resultAt(std::uint32_t place) const {
        return m_batches[place / lanes].resultOf(place % lanes);
    }

private:
    IdPair m_counts{}; // Of the pairs with a disc, which fill the first half of the batches, and of the others.
    std::array<ShapeBatch, 2 * capacity / lanes> m_batches{};
};

} // namespace carom::detail
