/// Replays a contact or a joint under conditions in which rigid-body physics has one answer, so that no approximation
/// can hide an error.
#pragma once

#include "encounter.hpp"
#include "ledger.hpp"

namespace carom::validation {

/// The replays of joints and surfaces last this long. Their steps are short, so that the way in which a backend
/// integrates hardly shows.
inline constexpr float replaySeconds = 0.25F;
inline constexpr int replaySteps = 60;

class Replayer {
public:
    Replayer(const BackendFactory& subject, const BackendFactory& reference, const Tolerances& tolerances);

    /// The two pieces are alone, already touch, and are magnified until a skin is thin beside them. They meet faster
    /// than any bounce threshold and slower than any cap, with either no friction or no bounce.
    void replay(const Step& step, const Contact& contact, Ledger& ledger);
    /// The joint holds two discs of like mass that lie as its bodies do. Its anchors, each limit, its motor and its
    /// spring are tried one at a time.
    void replay(const Step& step, const JointMoment& joint, Ledger& ledger);

private:
    /// Tries the belts and the rolling resistance of two pieces, on a disc that is pressed against a floor.
    void replaySurfaces(const Step& step, const PiecePair& pieces, const Contact& where, Ledger& ledger);

    std::array<World, 2> m_worlds; // Empty between replays.
    Tolerances m_tolerances;
};

} // namespace carom::validation
