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
    /// Whether the last result pairs the body in this slot with that partner.
    [[nodiscard]] bool contains(std::uint32_t slot, std::uint32_t partner) const {
        return slot + 1 < m_starts.size() &&
               std::ranges::binary_search(m_pairs.begin() + m_starts[slot], m_pairs.begin() + m_starts[slot + 1],
                                          partner, {}, &IdPair::b);
    }

private:
    /// What one thread needs for its run of the slots.
    struct Share {
        std::vector<IdPair> own;
        std::vector<IdPair> byPartner;
        std::vector<std::uint32_t> partnerStarts;
        bool repeats = false;
    };

    /// Sets Share::own. Returns how many pairs belong to earlier slots.
    std::uint32_t pick(std::span<const std::span<const IdPair>> lists, Range slots, Share& share) const;
    static std::span<const IdPair> sortByPartner(std::span<const IdPair> pairs, std::uint32_t bodies, Share& share);
    void deal(std::span<const IdPair> pairs, Range slots, std::uint32_t first);
    void dropRepeats();

    const Workers& m_workers;
    std::vector<Apart<Share>> m_shares;
    std::vector<std::uint32_t> m_starts; // Of each slot's run in m_pairs, and the end of the last.
    std::vector<IdPair> m_pairs;
};

} // namespace carom::detail
