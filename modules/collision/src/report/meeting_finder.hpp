#pragma once

#include "report/meetings.hpp"

namespace carom::detail {

/// The first stage of a scan: goes through the gates of a batch of pairs, and finds the leaves that came near each
/// other, where the step ended or on the way there.
class MeetingFinder {
public:
    /// Takes a batch from the front of the pairs, and returns how many that is. The meetings are in the order of their
    /// pairs, and last until the next call.
    std::size_t find(const ScanInput& input, std::span<const IdPair> pairs, const TouchTable& earlier,
                     Traversal& traversal);

    /// Those of the batch whose way is Way::Long, in order.
    [[nodiscard]] std::span<const NearPair* const> longWays() const { return std::span{m_longWays}.first(m_longCount); }

    Meetings meetings;

private:
    static constexpr std::size_t mostPairs = 96; // In a batch.

    /// Where two blocks come from.
    struct Origin {
        const NearPair* pair = nullptr;
        IdPair firstLeaves{};
    };

    /// Adds two leaves to the meetings.
    void add(const ScanInput& input, const NearPair& pair, const LeafRef& a, const LeafRef& b);
    void addShapes(const ScanInput& input, const NearPair& pair, LeafRef a, LeafRef b);
    void meetBlocks(const ScanInput& input, std::size_t count, Traversal& traversal);

    std::vector<NearPair> m_pairs{mostPairs};
    std::array<const NearPair*, mostPairs> m_longWays{};
    std::size_t m_longCount = 0;
    std::array<BlockMeeting, BlockMeeting::most> m_blocks; // Of the last pairs, which wait for meetBlocks().
    std::array<Origin, BlockMeeting::most> m_origins;      // Of those.
    std::vector<std::uint32_t> m_met = std::vector<std::uint32_t>(BlockMeeting::most * lanes * lanes);
};

} // namespace carom::detail
