#pragma once

#include "model/hash_chains.hpp"
#include "report/cells.hpp"
#include "report/touches.hpp"

namespace carom::detail {

/// Of all coordinates in the scan of two bodies: the smaller one's pivot.
inline const Point& zeroOf(const Body& a, const Body& b) {
    return (a.tree->all.radius <= b.tree->all.radius ? a : b).center;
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

    /// Must come between start() and the calls that look touches up.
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

    /// The place at which to start looking for the touch of two parts. `ofBodies` is the hashOf() their bodies.
    [[nodiscard]] CAROM_INLINE std::uint32_t guess(std::uint64_t ofBodies, PartRef partA, PartRef partB) const {
        return m_chains.headOf(hashOf(ofBodies, partA, partB));
    }

    /// Returns 1 if two parts have a touch with this stamp, and else 0. `place` goes from their guess() to that touch.
    /// No branch depends on the result.
    [[nodiscard]] CAROM_INLINE unsigned find(std::uint32_t& place, const std::array<BodyId, 2>& bodies, PartRef partA,
                                             PartRef partB, TouchStamp stamp) const {
        std::uint64_t difference = 0;
        place = static_cast<std::uint32_t>(m_chains.find(place, [&](std::size_t candidate) {
            const TouchRecord& touch = m_first[candidate];
            difference = differenceOf(touch, bodies, partA, partB) |
                         (static_cast<std::uint32_t>(touch.stamp) ^ static_cast<std::uint32_t>(stamp));
            return difference;
        }));
        return bitIf(difference == 0);
    }

    [[nodiscard]] bool has(const std::array<BodyId, 2>& bodies, TouchKind kind, PartRef partA, PartRef partB) const {
        const auto misfitOf = [&](std::size_t place) {
            return differenceOf(m_first[place], bodies, partA, partB) | bitIf(m_first[place].kind != kind);
        };
        return misfitOf(m_chains.find(guess(hashOf(bodies), partA, partB), misfitOf)) == 0;
    }

    [[nodiscard]] std::span<const TouchRecord> all() const { return m_touches; }

    /// Two leaves of a touch, which were measured from `zero`, have ended near each other. The nearest two stand for
    /// it.
    CAROM_INLINE void renew(std::size_t place, const BoxPair& measured, const Point& zero) {
        if (gaps[place] < infinity && (measured.distance > gaps[place] || !isNearer(place, measured, zero)))
            [[unlikely]]
            return;
        gaps[place] = measured.distance;
        m_touches[place].point = (zero + measured.contact.position).rounded();
        m_touches[place].normal = measured.contact.rotation;
    }

    /// The same where the touch may get other materials or cells. It then gets `stamp` too.
    CAROM_NOINLINE void renewSurfaces(std::size_t place, const BoxPair& measured, const Body& a, const Body& b,
                                      const std::array<LeafRef, 2>& leaves, TouchStamp stamp) {
        const auto fill = [&](TouchRecord& touch) {
            touch.point = (zeroOf(a, b) + measured.contact.position).rounded();
            touch.normal = measured.contact.rotation;
            touch.stamp = stamp;
            setSurfaces(touch, a, b, leaves);
        };
        if (gaps[place] < infinity) {
            TouchRecord rival;
            fill(rival);
            if (nearnessOf(gaps[place], m_touches[place]) <= nearnessOf(measured.distance, rival))
                return;
        }
        gaps[place] = measured.distance;
        fill(m_touches[place]);
    }

    std::vector<float> gaps; ///< For each touch: the Ending::gap that it was renewed with, or infinity.

private:
    static constexpr TouchRecord noTouch{}; // Its bodies are null, so it matches no other.

    [[nodiscard]] CAROM_NOINLINE bool isNearer(std::size_t place, const BoxPair& measured, const Point& zero) const {
        const Ending ending{measured.distance, (zero + measured.contact.position).rounded(), measured.contact.rotation};
        return nearnessOf(ending, m_touches[place]) < nearnessOf(gaps[place], m_touches[place]);
    }

    static std::size_t bucketsFor(std::size_t touches) { return std::bit_ceil(8 * touches + 2); }
    static std::uint64_t hashOf(std::uint64_t ofBodies, PartRef partA, PartRef partB) {
        return hashedWith(ofBodies, (wordOf(partA) << 15U) + wordOf(partB));
    }

    std::span<TouchRecord> m_touches;
    const TouchRecord* m_first = &noTouch; // Stands in for place 0 if there are no touches.
    HashChains m_chains;
    bool m_isHashed = false;
};

} // namespace carom::detail
