#pragma once

#include "broad_phase/pair_finder.hpp"
#include "report/passed_frames.hpp"
#include "report/time_order.hpp"
#include "report/touch_changes.hpp"

namespace carom::detail {

/// The last stage of a step, whichever backend moved the bodies: finds what touched and struck what along their
/// paths, and turns the difference from State::touches into events.
class Reporter {
public:
    explicit Reporter(const Runtime& runtime) : m_tools(runtime.kernels), m_threads(runtime.workers.mostChunks()) {}

    /// Sorts the corners, and tells the finder the box around each active body's path and what the body looks for.
    /// Returns the roles that any of them looks for. Only a step in which State::seekers is above 0 needs it.
    /// `skin` is the gap at which the backend may leave solids that it holds apart.
    std::uint32_t describePaths(const State& state, Paths& paths, const Runtime& runtime, float skin,
                                PairFinder& finder);
    /// Takes the pairs that the finder then found. Writes State::touches, BodyPair::reported, the strikes and the
    /// counters.
    void report(State& state, const Paths& paths, Runtime& runtime, float skin, std::span<const IdPair> pairs);
    void clear();

    std::vector<TouchEvent> partEvents;
    std::vector<TouchEvent> bodyEvents;
    std::vector<Hit> hits;
    std::vector<Clash> clashes;

private:
    /// What one thread has made of the pieces that it took.
    struct ThreadData {
        Findings findings;
        std::vector<Sighting> merged; // With the pushes.
        TouchChanges changes;
    };

    /// Where in its thread's lists the results of one piece of the pairs are.
    struct Piece {
        std::uint32_t thread = 0;
        Range touches;
        Range partEvents;
        Range bodyEvents;
        Range strikes;
    };

    void makeRoom(State& state);
    void collectPushes(State& state, const Paths& paths);
    void scan(const ScanInput& input, std::span<TouchRecord> touches, Runtime& runtime);
    void scanPiece(const ScanInput& input, std::span<TouchRecord> touches, Range range, ThreadData& data);
    /// Replaces `whole` with one list of every piece, in order.
    template <typename Item, typename ListOf>
    void join(Range Piece::*range, const ListOf& listOf, std::vector<Item>& whole);
    void joinPieces(State& state, const Workers& workers);
    void deliver(State& state, const ScanInput& input, Runtime& runtime);

    std::vector<Corner> m_unsortedCorners;
    std::vector<PoseSweep> m_sweeps;
    PosingTools m_tools;
    PosedTree m_earlier{m_tools}; // Room to pose a body as it was.
    PassedFrames m_passed;
    bool m_seeksLoneContacts = false; // See ScanInput.
    std::size_t m_room = 0;           // That makeRoom() last made.
    std::vector<Strike> m_clashes;
    std::span<const IdPair> m_pairs; // Within report().
    std::vector<Sighting> m_pushes;
    std::vector<Apart<ThreadData>> m_threads;
    std::vector<Piece> m_pieces;
    std::vector<Strike> m_strikes;
    TimeOrder m_order;
    Apart<EventSorter> m_partSorter;
    Apart<EventSorter> m_bodySorter;
};

} // namespace carom::detail
