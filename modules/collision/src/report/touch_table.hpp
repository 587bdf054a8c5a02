#pragma once

#include "report/touches.hpp"

namespace carom::detail {

/// Of two leaves that were measured from `zero` where the step ended.
inline Ending endingOf(const BoxPair& measured, const Point& zero) {
    return {measured.distance, (zero + measured.contact.position).rounded(), measured.contact.rotation};
}

/// Finds most of the last step's touches of a pair of bodies at one look. Each has one place in the table, where a
/// later one may replace it, so a caller needs another way for those that it does not find. Which those are must change
/// only cost.
class TouchTable {
public:
    /// The touches of one pair of bodies. Its find() works until the next call of of().
    class OfPair {
    public:
        [[nodiscard]] std::span<const TouchRecord> all() const { return m_touches; }

        /// The place of a touch with these parts and this stamp, or `none`.
        [[nodiscard]] CAROM_INLINE std::size_t find(PartRef partA, PartRef partB, TouchStamp stamp) const {
            const std::size_t place = m_places[homeOf(partA, partB)];
            if (place >= m_touches.size())
                return none;
            const TouchRecord& touch = m_touches[place];
            return touch.partA == partA && touch.partB == partB && touch.stamp == stamp ? place : none;
        }

        CAROM_INLINE void renew(std::size_t place, const Ending& ending) const {
            TouchTable::renew(m_touches[place], m_gaps[place], ending);
        }

    private:
        friend TouchTable;

        std::span<TouchRecord> m_touches;
        float* m_gaps = nullptr;
        const std::uint16_t* m_places = nullptr;
    };

    void start(std::span<TouchRecord> touches) {
        m_touches = touches;
        m_finder = TouchFinder{touches};
        gaps.assign(touches.size(), infinity);
    }

    [[nodiscard]] CAROM_INLINE OfPair of(const std::array<BodyId, 2>& bodies) {
        std::uint16_t place = 0;
        const std::span<const TouchRecord> own = m_finder.find(
            bodies, [&](const TouchRecord& touch) { m_places[homeOf(touch.partA, touch.partB)] = place++; });
        const auto first = static_cast<std::size_t>(own.data() - m_touches.data());
        OfPair pair;
        pair.m_touches = m_touches.subspan(first, own.size());
        pair.m_gaps = gaps.data() + first;
        pair.m_places = m_places.data();
        return pair;
    }

    [[nodiscard]] std::span<const TouchRecord> all() const { return m_touches; }

    /// For one of all().
    CAROM_INLINE void renew(const TouchRecord& touch, const Ending& ending) {
        const auto place = static_cast<std::size_t>(&touch - m_touches.data());
        renew(m_touches[place], gaps[place], ending);
    }

    std::vector<float> gaps; ///< For each touch: the Ending::gap that it was renewed with, or infinity.

private:
    static constexpr unsigned homeBits = 10;

    /// Two leaves of a touch have ended near each other. The nearest two stand for it.
    CAROM_INLINE static void renew(TouchRecord& touch, float& gap, const Ending& ending) {
        if (gap < infinity && !(ending.order() < Ending{gap, touch.point, touch.normal}.order())) [[unlikely]]
            return;
        gap = ending.gap;
        touch.point = ending.point;
        touch.normal = ending.normal;
    }

    static std::uint64_t bitsOf(PartRef part) { return std::bit_cast<std::uintptr_t>(part); }
    static std::size_t homeOf(PartRef partA, PartRef partB) {
        return ((bitsOf(partA) << 15U) + bitsOf(partB)) * 0x9E3779B97F4A7C15ULL >> (64 - homeBits);
    }

    std::span<TouchRecord> m_touches;
    TouchFinder m_finder{{}};
    std::array<std::uint16_t, 1U << homeBits> m_places{}; // Those of earlier pairs do no harm.
};

} // namespace carom::detail
