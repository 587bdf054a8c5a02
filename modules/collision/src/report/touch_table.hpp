#pragma once

#include "report/touches.hpp"

namespace carom::detail {

/// Finds most of the last step's touches of a pair of bodies at one look. Each has one place in the table, where a
/// later one may replace it, so a caller needs another way for those that it does not find. Which those are must change
/// only cost.
class TouchTable {
public:
    void start(std::span<TouchRecord> touches) {
        m_touches = touches;
        m_finder = TouchFinder{touches};
        gaps.assign(touches.size(), infinity);
    }

    /// Makes find() look among the touches of these bodies, and returns them.
    std::span<const TouchRecord> turnTo(const std::array<BodyId, 2>& bodies) {
        const std::span<const TouchRecord> own = m_finder.find(bodies);
        const auto first = static_cast<std::size_t>(own.data() - m_touches.data());
        m_own = m_touches.subspan(first, own.size());
        m_ownGaps = gaps.data() + first;
        std::uint8_t place = 0;
        for (const TouchRecord& touch : own)
            m_places[homeOf(touch.partA, touch.partB)] = place++;
        return own;
    }

    /// A place among the pair's touches, or `none` if it is not found or names a material or a cell.
    [[nodiscard]] std::uint32_t find(PartRef partA, PartRef partB) const {
        const std::uint32_t place = m_places[homeOf(partA, partB)];
        if (place >= m_own.size())
            return none;
        const TouchRecord& touch = m_own[place];
        const auto difference = (bitsOf(touch.partA) ^ bitsOf(partA)) | (bitsOf(touch.partB) ^ bitsOf(partB));
        return difference == 0 && (touch.materialA | touch.materialB) == 0 && !touch.cellA && !touch.cellB ? place
                                                                                                           : none;
    }

    /// Two leaves of the touch at this place have ended near each other. The nearest two stand for it.
    void renew(std::uint32_t place, const Ending& ending) {
        TouchRecord& touch = m_own[place];
        float& gap = m_ownGaps[place];
        if (gap < infinity && !(ending.order() < Ending{gap, touch.point, touch.normal}.order())) [[unlikely]]
            return;
        gap = ending.gap;
        touch.point = ending.point;
        touch.normal = ending.normal;
    }

    std::vector<float> gaps; ///< For each touch: the Ending::gap that it was renewed with, or infinity.

private:
    static constexpr unsigned homeBits = 10;

    static std::uint64_t bitsOf(PartRef part) { return std::bit_cast<std::uintptr_t>(part); }
    static std::size_t homeOf(PartRef partA, PartRef partB) {
        return ((bitsOf(partA) << 15U) + bitsOf(partB)) * 0x9E3779B97F4A7C15ULL >> (64 - homeBits);
    }

    std::span<TouchRecord> m_touches;
    TouchFinder m_finder{{}};
    std::span<TouchRecord> m_own;
    float* m_ownGaps = nullptr;
    std::array<std::uint8_t, 1U << homeBits> m_places{}; // Those of earlier pairs do no harm.
};

} // namespace carom::detail
