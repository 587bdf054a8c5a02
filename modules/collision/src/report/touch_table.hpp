#pragma once

#include "model/hash_chains.hpp"
#include "report/touches.hpp"

namespace carom::detail {

/// Of two leaves that were measured from `zero` where the step ended.
inline Ending endingOf(const BoxPair& measured, const Point& zero) {
    return {measured.distance, (zero + measured.contact.position).rounded(), measured.contact.rotation};
}

/// Some of the last step's touches, which a scan looks up by their bodies and parts and brings up to date.
class TouchTable {
public:
    void reserve(std::size_t touches) {
        gaps.reserve(touches);
        m_chains.reserve(touches, bucketsFor(touches));
    }

    void start(std::span<TouchRecord> touches) {
        m_touches = touches;
        m_isHashed = false;
        gaps.assign(touches.size(), infinity);
    }

    /// Must come between start() and the two calls that look touches up.
    void hash() {
        if (std::exchange(m_isHashed, true))
            return;
        m_first = m_touches.empty() ? &noTouch : m_touches.data();
        m_chains.rebuild(bucketsFor(m_touches.size()), m_touches.size(), [first = m_first](std::size_t place) {
            const TouchRecord& touch = first[place];
            return hashOf(hashOf({touch.a, touch.b}), touch.partA, touch.partB);
        });
    }

    static std::uint64_t hashOf(const std::array<BodyId, 2>& bodies) {
        return hashedWith(0, keyOf({bodies[1].index, bodies[0].index}));
    }

    struct Found {
        std::uint32_t place = 0; ///< In all().
        unsigned exists = 0;     ///< 1 or 0.
    };

    /// The touch of two parts, if it has this stamp. `ofBodies` is their hashOf(). No branch depends on the result.
    [[nodiscard]] CAROM_INLINE Found find(const std::array<BodyId, 2>& bodies, std::uint64_t ofBodies, PartRef partA,
                                          PartRef partB, TouchStamp stamp) const {
        std::uint64_t difference = 0;
        const std::uint32_t place = m_chains.find(hashOf(ofBodies, partA, partB), [&](std::uint32_t candidate) {
            const TouchRecord& touch = m_first[candidate];
            difference = differenceOf(touch, bodies, partA, partB) |
                         (static_cast<std::uint32_t>(touch.stamp) ^ static_cast<std::uint32_t>(stamp));
            return difference == 0;
        });
        return {place, bitIf(difference == 0)};
    }

    [[nodiscard]] bool has(const std::array<BodyId, 2>& bodies, TouchKind kind, PartRef partA, PartRef partB) const {
        const auto fits = [&](std::uint32_t place) {
            return differenceOf(m_first[place], bodies, partA, partB) == 0 && m_first[place].kind == kind;
        };
        return fits(m_chains.find(hashOf(hashOf(bodies), partA, partB), fits));
    }

    [[nodiscard]] std::span<const TouchRecord> all() const { return m_touches; }

    /// Two leaves of a touch have ended near each other. The nearest two stand for it.
    CAROM_INLINE void renew(std::size_t place, const Ending& ending) {
        TouchRecord& touch = m_touches[place];
        float& gap = gaps[place];
        if (gap < infinity && (ending.gap > gap || !isNearer(ending, gap, touch))) [[unlikely]]
            return;
        gap = ending.gap;
        touch.point = ending.point;
        touch.normal = ending.normal;
    }

    std::vector<float> gaps; ///< For each touch: the Ending::gap that it was renewed with, or infinity.

private:
    static constexpr TouchRecord noTouch{}; // Its bodies are null, so it matches no other.

    CAROM_NOINLINE static bool isNearer(Ending ending, float gap, const TouchRecord& touch) {
        return nearnessOf(ending, touch) < nearnessOf(gap, touch);
    }

    static std::size_t bucketsFor(std::size_t touches) { return std::bit_ceil(8 * touches + 2); }
    static std::uint64_t hashOf(std::uint64_t ofBodies, PartRef partA, PartRef partB) {
        return hashedWith(ofBodies, (wordOf(partA) << 15U) + wordOf(partB));
    }
    CAROM_INLINE static std::uint64_t differenceOf(const TouchRecord& touch, const std::array<BodyId, 2>& bodies,
                                                   PartRef partA, PartRef partB) {
        return (wordOf(touch.a) ^ wordOf(bodies[0])) | (wordOf(touch.b) ^ wordOf(bodies[1])) |
               (wordOf(touch.partA) ^ wordOf(partA)) | (wordOf(touch.partB) ^ wordOf(partB));
    }

    std::span<TouchRecord> m_touches;
    const TouchRecord* m_first = &noTouch; // Stands in for place 0 if there are no touches.
    HashChains m_chains;
    bool m_isHashed = false;
};

} // namespace carom::detail
