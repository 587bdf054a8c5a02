#pragma once

#include <array>
#include <cstdint>

namespace carom::detail {

/// Finds out whether a world's steps are quicker with its threads or without them. On some machines, passing a small
/// scene between the cores' caches costs more than the threads save. So now and then it plays a few steps the other
/// way, and keeps the quicker way. Both give the same bits, so this changes only cost.
class ThreadTrials {
public:
    /// Whether the next step is to stay on the caller's thread.
    [[nodiscard]] bool staysAlone() const { return m_alone != isTrying(); }
    /// Takes the time of that step. There are so many threads.
    void noteStep(double seconds, std::uint32_t threads);

private:
    /// A trial has three runs: the usual way, the other way, and the usual way again. The first step of each run only
    /// moves the scene between the caches, and is not counted.
    static constexpr int runSteps = 3;
    static constexpr int shortestPause = 8;

    [[nodiscard]] bool isTrying() const { return m_step >= runSteps && m_step < 2 * runSteps; }
    void decide();

    bool m_alone = false;
    int m_step = -shortestPause; // Of the trial. It is negative in the pause before one.
    int m_pause = shortestPause;
    std::array<double, 3> m_quickest{}; // The seconds of each run's quickest step.
};

} // namespace carom::detail
