/// Replays a contact under conditions in which rigid-body physics has one answer, so that no approximation can hide
/// an error. The two pieces are alone, already touch, and are magnified until a skin is thin beside them. They meet
/// faster than any bounce threshold and slower than any cap, with either no friction or no bounce.
#pragma once

#include "ledger.hpp"

namespace carom::validation {

class Replayer {
public:
    Replayer(const BackendFactory& subject, const BackendFactory& reference, const Tolerances& tolerances);

    void replay(const Step& step, const Contact& contact, Ledger& ledger);

private:
    std::array<World, 2> m_worlds; // Empty between replays.
    Tolerances m_tolerances;
};

} // namespace carom::validation
