#pragma once

#include "report/pair_scanner.hpp"

#include <deque>

namespace carom::detail {

/// Lets each of State::passedFrames strike and sense. The frames that a body has passed, and then the one that it
/// shows, have equal shares of the step, in their order.
class PassedFrames {
public:
    /// One passed frame, on its body.
    struct Showing {
        std::uint32_t body = 0;
        std::uint32_t record = 0; ///< In State::passedFrames.
        const Tree* tree = nullptr;
        Range sweeps{};
        std::uint32_t place = 0;  ///< Among the body's frames in this step.
        std::uint32_t frames = 0; ///< How many those are.
    };

    /// Call it after the bodies have moved, and before any other call of the step.
    void prepare(const State& state, PosedTree& scratch);
    [[nodiscard]] std::span<const Showing> showings() const { return m_showings; }
    /// The body as it was while it showed the frame.
    [[nodiscard]] static Body bodyOf(const State& state, const Showing& showing);
    [[nodiscard]] std::span<const PoseSweep> sweepsOf(const Showing& showing) const {
        return std::span{m_sweeps}.subspan(showing.sweeps.begin, showing.sweeps.size());
    }

    /// Scans each frame against the bodies that `pairs` gives its body, and starts the swings that come after it.
    /// `input` is about `state`. Call it before the frames that bodies show now are scanned.
    void scan(State& state, const ScanInput& input, std::span<const IdPair> pairs, Traversal traversal);
    /// Moves what the frames that bodies show now have found into their shares of the step.
    void retimeLastFrames(std::span<Strike> found, bool areClashes) const;

    std::vector<Strike> strikes;
    std::vector<Strike> clashes;
    std::vector<Sighting> sightings; ///< None of them lasts until the step ends.

private:
    void scanFrame(State& state, const ScanInput& input, const Showing& showing, double time);

    std::vector<Showing> m_showings; // By body, and then in order.
    std::vector<PoseSweep> m_sweeps;
    std::deque<PosedTree> m_posed; // The trees of bodies with posed parts.
    std::vector<std::pair<std::uint32_t, IdPair>> m_pairsByBody;
    std::vector<IdPair> m_pairs; // Of the body in hand.
    Findings m_findings;
};

} // namespace carom::detail
