#pragma once

#include "geometry/math.hpp"

#include <utility>

namespace carom::detail {

/// All the bits of a handle or a pointer, for hashing it or comparing it with no branch.
template <typename T>
std::uint64_t wordOf(T value) {
    if constexpr (std::is_pointer_v<T>)
        return std::bit_cast<std::uintptr_t>(value);
    else
        return std::bit_cast<std::uint64_t>(value);
}

/// Folds one more word into a hash. The high bits of the result are the well-mixed ones.
inline std::uint64_t hashedWith(std::uint64_t hash, std::uint64_t word) {
    return (hash + word) * 0x9E3779B97F4A7C15ULL;
}

/// A hash table over the items of a list that is kept elsewhere, with a chain of places for each bucket. Every chain
/// leads to place 0, so the head of any chain can be compared with no branch, and the list must not be empty.
class HashChains {
public:
    void reserve(std::size_t items, std::size_t buckets) {
        m_next.reserve(items);
        m_heads.reserve(buckets);
    }
    /// Files the first `count` places of the list. `buckets` is a power of two above 1.
    template <typename HashOf>
    CAROM_INLINE void rebuild(std::size_t buckets, std::size_t count, const HashOf& hashOf) {
        m_heads.assign(buckets, 0);
        m_next.resize(std::max<std::size_t>(count, 1));
        const auto shift = m_shift = static_cast<unsigned>(std::countl_zero(std::uint64_t{buckets - 1}));
        const std::span heads = m_heads;
        const std::span next = m_next;
        for (std::uint32_t place = 1; place < count; ++place)
            next[place] = std::exchange(heads[hashOf(place) >> shift], place);
    }
    /// Files the next place of the list.
    CAROM_INLINE void add(std::uint64_t hash) {
        const std::uint32_t earlier = std::exchange(m_heads[hash >> m_shift], countOf(m_next));
        m_next.push_back(earlier);
    }

    [[nodiscard]] std::size_t buckets() const { return m_heads.size(); }
    /// The latest place in the chain of this hash.
    [[nodiscard]] const std::uint32_t& headOf(std::uint64_t hash) const { return m_heads[hash >> m_shift]; }

    /// Goes along a chain from `place`, and returns the first place whose `differenceOf` is 0, or else 0. The last call
    /// of that is for the place returned.
    template <typename DifferenceOf>
    [[nodiscard]] CAROM_INLINE std::size_t find(std::size_t place, const DifferenceOf& differenceOf) const {
        while (std::min<std::uint64_t>(differenceOf(place), place) != 0) [[unlikely]]
            place = m_next[place];
        return place;
    }

private:
    std::vector<std::uint32_t> m_heads;
    std::vector<std::uint32_t> m_next; // By place.
    unsigned m_shift = 0;              // A hash that is shifted right by this is a bucket.
};

} // namespace carom::detail
