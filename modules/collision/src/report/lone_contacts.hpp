#pragma once

#include "report/scan_input.hpp"
#include "report/touch_table.hpp"

namespace carom::detail {

/// The commonest pair in a game is one solid circle, capsule or box with another or with a level, where both have
/// trait::plain and no pose, and go on touching as they did, or stay apart. It needs only a measurement where the step
/// ended. This spares such pairs the rest of the scan, with the same results.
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

    /// Two leaves, whose boxes are those of `measured`.
    struct Note {
        BoxPair measured;
        BodyFrames bodies;
        TurnedBox ofTile; ///< See boxOf().
        std::array<LeafRef, 2> leaves;
        const IdPair* pair = nullptr;
        const Point* zero = nullptr;
        std::array<BodyId, 2> ids{};
    };

    /// Writes notes for the leaves of a pair, from `next` on. Returns false if the pair needs the whole scan.
    static bool gather(const ScanInput& input, const Body* bodies, const IdPair& pair, Note*& next,
                       Traversal& traversal);

    /// Returns false if the leaves, which ended near each other, may have more to report.
    static bool renew(const Body* bodies, const Note& note, const TouchRecord* touch, TouchTable& earlier);

    std::vector<IdPair> m_left;
    std::vector<std::uint32_t> m_open; // For each pair: 1 if it may have more to report.
    std::array<Note, batchSize> m_notes;
};

} // namespace carom::detail
