#pragma once

#include "report/scan_input.hpp"
#include "report/touch_table.hpp"

namespace carom::detail {

/// The commonest pair in a game is one circle, capsule or box with another or with a simple level, where both have
/// trait::plain and go on touching as they did, or stay apart. It needs only a measurement where the step ended. This
/// spares such pairs the rest of the scan, with the same results.
class LoneContacts {
public:
    /// Takes the pairs that scanPairs() does, and renews their touches in `earlier`. Returns those that may have more
    /// to report, which last until the next call.
    std::span<const IdPair> settle(const ScanInput& input, std::span<const IdPair> pairs, TouchTable& earlier,
                                   Traversal& traversal);

    void reserve(std::size_t pairs) {
        m_left.reserve(pairs);
        m_open.reserve(pairs);
    }

private:
    /// A batch is measured when the next pair might not fit.
    static constexpr std::uint32_t batchSize = 4 * lanes;

    /// Two leaves, with all that `measured` may point to.
    struct Note {
        const IdPair* pair = nullptr;
        const Point* zero = nullptr;
        const Leaf* a = nullptr;
        const Leaf* b = nullptr;
        BoxPair measured;
        BodyFrames bodies;
        TurnedBox boxA; ///< See boxOf().
        TurnedBox boxB;
    };

    /// Adds the leaves of a pair to the batch. Returns false if the pair needs the whole scan.
    bool gather(const ScanInput& input, const IdPair& pair, Traversal& traversal);

    std::vector<IdPair> m_left;
    std::vector<std::uint32_t> m_open; // For each pair: 1 if it may have more to report.
    std::size_t m_count = 0;           // Of the batch's notes.
    std::array<Note, batchSize> m_notes;
    std::array<BoxPair*, batchSize + lanes> m_waiting{};
};

} // namespace carom::detail
