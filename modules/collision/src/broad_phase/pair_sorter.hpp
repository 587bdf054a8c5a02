#pragma once

#include "simd/workers.hpp"

namespace carom::detail {

/// Which body of a pair comes first.
enum class PairOrder : std::uint8_t { AsFound, LowerFirst };

/// Makes one sorted list, without repeats, of the pairs that several threads have found.
class PairSorter {
public:
    PairSorter(const Kernels& kernels, const Workers& workers)
        : m_kernels(kernels), m_workers(workers), m_shares(workers.mostChunks()) {}

    /// Each pair has a slot of `active` and a body below `bodies`. The result has the slot's body in place of the slot.
    std::span<const IdPair> sort(std::span<const std::span<const IdPair>> lists, std::span<const std::uint32_t> active,
                                 std::uint32_t bodies, PairOrder order);
    /// Whether the last result, which was in PairOrder::AsFound, has a pair whose first body is in this slot.
    [[nodiscard]] bool contains(std::uint32_t slot, IdPair pair) const;

private:
    /// What one thread needs for its run of the slots.
    struct Share {
        std::vector<IdPair> own;
        std::vector<IdPair> byPartner;
        std::vector<std::uint32_t> partnerStarts;
        bool repeats = false;
    };

    void sortAmongFew(std::span<const std::span<const IdPair>> lists, std::span<const std::uint32_t> active,
                      std::uint32_t bodies, PairOrder order);
    void sortBySlot(std::span<const std::span<const IdPair>> lists, std::span<const std::uint32_t> active,
                    std::uint32_t bodies);
    void putLowerFirst();
    /// Sets Share::own. Returns how many pairs belong to earlier slots.
    std::uint32_t pick(std::span<const std::span<const IdPair>> lists, Range slots, Share& share) const;
    std::span<const IdPair> sortByPartner(std::span<const IdPair> pairs, std::uint32_t bodies, Share& share) const;
    void deal(std::span<const IdPair> pairs, Range slots, std::uint32_t first);
    void dropRepeats();

    const Kernels& m_kernels;
    const Workers& m_workers;
    std::vector<Apart<Share>> m_shares;
    std::vector<std::uint32_t>
        m_starts; // Of each slot's run in m_pairs, and the end of the last. Empty among few bodies.
    std::vector<IdPair> m_pairs;
    std::vector<IdPair> m_unturned;
    std::vector<IdPair> m_turned;
};

} // namespace carom::detail
