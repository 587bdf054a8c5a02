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

    struct Pair {
        const IdPair& ids;
        const Body& a;
        const Body& b;
        const Point& zero;
    };

    /// Two leaves that may touch.
    struct Note {
        BoxPair measured;
        BodyFrames bodies;
        const IdPair* pair = nullptr;
        const Point* zero = nullptr;
        std::array<BodyId, 2> ids{};
        /// The leaves are the boxes of `measured`, and have no side, material or cell. The rest is then not filled in.
        bool isBare = false;
        TurnedBox ofTile; ///< See boxOf().
        std::array<LeafRef, 2> leaves;
    };

    /// These three write notes for the leaves of a pair, from `next` on. They return false if it needs the whole scan.
    static bool gather(const ScanInput& input, const Body* bodies, const IdPair& ids, Note*& next,
                       Traversal& traversal);
    static bool gatherByWalk(const ScanInput& input, const Pair& pair, const GateProbe& probe, Note*& next,
                             Traversal& traversal);
    static bool add(const Pair& pair, const Leaf& a, const Leaf& b, Note*& next);
    /// For leaves that ended near each other. Returns false if they may have more to report.
    static bool renew(const Body* bodies, const Note& note, TouchFinder& finder, TouchTable& earlier);

    std::vector<IdPair> m_left;
    std::vector<std::uint32_t> m_open; // For each pair: 1 if it may have more to report.
    std::array<Note, batchSize> m_notes;
};

} // namespace carom::detail
