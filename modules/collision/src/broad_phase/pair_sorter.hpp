#pragma once

#include "simd/workers.hpp"

namespace carom::detail {

/// Makes one sorted list, without repeats, of the pairs that several threads have found.
class PairSorter {
public:
    explicit PairSorter(const Workers& workers) : m_workers(workers), m_shares(workers.mostChunks()) {}

    /// Each pair has a slot of `active` and a body below `bodies`. The result has the slot's body in place of the slot.
    std::span<const IdPair> sort(std::span<const std::span<const IdPair>> lists, std::span<const std::uint32_t> active,
                                 std::uint32_t bodies);
    /// Whether the last result has this pair, whose first body is in `slot`. `active` must have been in order.
    [[nodiscard]] bool contains(std::uint32_t slot, IdPair bodies) const {
        const std::size_t bucket = slot >> m_shift;
        return bucket + 1 < m_starts.size() &&
               std::ranges::binary_search(m_pairs.begin() + m_starts[bucket], m_pairs.begin() + m_starts[bucket + 1],
                                          keyOf(bodies), {}, keyOf);
    }

private:
    /// What one thread needs for its run of the buckets.
    struct Share {
        std::vector<IdPair> own;
        std::vector<IdPair> byPartner;
        std::vector<std::uint32_t> partnerStarts;
        bool repeats = false;
    };

    /// Sets Share::own. Returns how many pairs belong to earlier buckets.
    std::uint32_t pick(std::span<const std::span<const IdPair>> lists, Range buckets, Share& share) const;
    static std::span<const IdPair> byFallingPartner(std::span<const IdPair> pairs, std::uint32_t bodies, Share& share);
    void deal(std::span<const IdPair> pairs, Range buckets, std::uint32_t first);
    void dropRepeats();

    const Workers& m_workers;
    std::vector<Apart<Share>> m_shares;
    unsigned m_shift = 0;                // A slot's bucket is given by its bits from this one up.
    std::vector<std::uint32_t> m_starts; // Of each bucket's run in m_pairs, and the end of the last.
    std::vector<IdPair> m_pairs;
};

} // namespace carom::detail
