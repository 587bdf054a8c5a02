#pragma once

#include "report/touches.hpp"

namespace carom::detail {

/// Finds most of the last step's touches at one look. Each has one place in the table, where a later one may replace
/// it, so a caller needs another way for those that it does not find. Which those are must change only cost.
class TouchTable {
public:
    /// Each gets an Ending that is not near.
    void fill(std::span<const TouchRecord> touches) {
        m_touches = touches;
        endings.assign(touches.size(), {});
        for (std::size_t i = 0; i < std::min(touches.size(), m_places.size()); ++i) {
            const TouchRecord& touch = touches[i];
            m_places[homeOf({touch.a, touch.b}, touch.partA, touch.partB)] = static_cast<std::uint16_t>(i);
        }
    }

    /// Null if it is not found, or names a material or a cell.
    [[nodiscard]] const TouchRecord* find(const std::array<BodyId, 2>& bodies, PartRef partA, PartRef partB) const {
        if (m_touches.empty())
            return nullptr;
        const TouchRecord& touch =
            m_touches[std::min<std::size_t>(m_places[homeOf(bodies, partA, partB)], m_touches.size() - 1)];
        const std::uint64_t difference = (bitsOf(touch.a) ^ bitsOf(bodies[0])) | (bitsOf(touch.b) ^ bitsOf(bodies[1])) |
                                         (bitsOf(touch.partA) ^ bitsOf(partA)) | (bitsOf(touch.partB) ^ bitsOf(partB));
        return difference == 0 && isPlain(touch) ? &touch : nullptr;
    }

    [[nodiscard]] Ending& endingOf(const TouchRecord& touch) {
        return endings[static_cast<std::size_t>(&touch - m_touches.data())];
    }

    std::vector<Ending> endings; ///< For each touch: the nearest of its leaves that needed no Sighting.

private:
    static constexpr unsigned homeBits = 12;

    static bool isPlain(const TouchRecord& touch) {
        return (touch.materialA | touch.materialB) == 0 && !touch.cellA && !touch.cellB;
    }
    static std::uint64_t bitsOf(BodyId body) { return std::bit_cast<std::uint64_t>(body); }
    static std::uint64_t bitsOf(PartRef part) { return std::bit_cast<std::uintptr_t>(part); }
    static std::size_t homeOf(const std::array<BodyId, 2>& bodies, PartRef partA, PartRef partB) {
        const std::uint64_t sum =
            (bitsOf(partA) << 15U) + bitsOf(partB) + std::rotl(keyOf({bodies[0].index, bodies[1].index}), 22);
        return sum * 0x9E3779B97F4A7C15ULL >> (64 - homeBits);
    }

    std::span<const TouchRecord> m_touches;
    std::array<std::uint16_t, 1U << homeBits> m_places{}; // Those of earlier lists do no harm.
};

} // namespace carom::detail
