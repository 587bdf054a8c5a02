#pragma once

#include "mirror.hpp"
#include "replay.hpp"

namespace carom::validation {

/// Compares two backends over single steps, each from one state.
class Comparison {
public:
    /// Throws Error for a negative tolerance, and for a factory that returns null.
    explicit Comparison(const ValidationSettings& settings);

    /// `number` is what the findings call this step.
    void compare(const Moment& start, std::size_t number);

    [[nodiscard]] Ledger& ledger() { return m_ledger; }

private:
    struct ReplayedJoint {
        std::size_t when = 0; ///< How many steps had been compared by then.
        JointDef options;
    };

    void replayDue(const Step& step, std::span<const BodyPair> pairs);
    void replayDueJoints(const Step& step);

    Tolerances m_tolerances;
    std::array<Mirror, 2> m_mirrors;
    Replayer m_replayer;
    Ledger m_ledger;
    std::map<BodyPair, std::size_t> m_replayed; // For pairs that still touch: how many steps had been compared by then.
    std::map<JointId, ReplayedJoint> m_replayedJoints;
};

} // namespace carom::validation
