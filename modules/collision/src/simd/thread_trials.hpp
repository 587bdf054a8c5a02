#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace carom::detail {

/// Finds out whether a world's steps are quicker with its threads or without them. On some machines, passing a small
/// scene between the cores' caches costs more than the threads save. So now and then it plays a few steps the other
/// way, and keeps the threads only if they are clearly quicker. Both give the same bits, so this changes only cost.
class ThreadTrials {
public:
    /// Whether the next step is to stay on the caller's thread.
    [[nodiscard]] bool staysAlone() const { return m_alone != isTrying(); }
    /// Takes the time of that step. There are so many threads.
    void noteStep(double seconds, std::uint32_t threads) {
        if (m_alone && seconds > longestAlone) {
            *this = {};
            return;
        }
        if (m_step < 0) {
            m_unusualSteps = seconds < m_usual / m_leeway || seconds > m_usual * m_leeway ? m_unusualSteps + 1 : 0;
            m_step = m_unusualSteps < mostUnusualSteps ? m_step + 1 : 0;
            return;
        }
        m_unusualSteps = 0;
        double& quickest = m_quickest[static_cast<std::size_t>(m_step / runSteps)];
        m_spent = (m_step > 0 ? m_spent : 0) + seconds;
        quickest = m_step % runSteps <= 1 ? seconds : std::min(quickest, seconds);
        ++m_step;
        if (m_step == runSteps && !m_alone && m_quickest[0] * threads > longestAlone)
            m_step = -m_pause;
        else if (m_step == 3 * runSteps)
            decide();
    }

private:
    /// A trial has three runs: the usual way, the other way, and the usual way again. The first step of each run only
    /// moves the scene between the caches, and is not counted.
    static constexpr int runSteps = 3;
    /// Seconds. A step that might take longer on one thread gets all, since the game could miss a frame.
    static constexpr double longestAlone = 0.01;
    /// Steps between trials.
    static constexpr int shortestPause = 8;
    static constexpr int longestPause = 512;
    /// A pause is so long that what a trial lost, by changing ways and by going the slower one, adds only this share.
    static constexpr double affordableLoss = 0.003;
    /// Threads must take less than this share of the time. A narrower gain is lost again between steps, when the game
    /// has to fetch its bodies and events from the other cores.
    static constexpr double clearGain = 0.9;
    /// A step is unusual if it differs from those of the last trial by more than the two ways did, and by at least this
    /// factor. The scene or the machine may then have changed enough to reverse the result.
    static constexpr double leastChange = 1.15;
    /// So many unusual steps in a row end a pause.
    static constexpr int mostUnusualSteps = 8;

    [[nodiscard]] bool isTrying() const { return m_step >= runSteps && m_step < 2 * runSteps; }

    void decide() {
        const double before = std::min(m_quickest[0], m_quickest[2]);
        const double other = m_quickest[1];
        const bool changes = m_alone ? other < clearGain * before : before >= clearGain * other;
        m_usual = changes ? other : before;
        m_leeway = std::max(leastChange, (changes ? before : other) / m_usual);
        m_alone = m_alone != changes;
        const double pause = std::max(4.0 * m_pause, (m_spent / before - 3 * runSteps) / affordableLoss);
        m_pause = changes ? shortestPause : static_cast<int>(std::min<double>(longestPause, pause));
        m_step = -m_pause;
    }

    bool m_alone = false;
    int m_step = -shortestPause; // Of the trial. It is negative in the pause before one.
    int m_pause = shortestPause;
    std::array<double, 3> m_quickest{}; // The seconds of each run's quickest step.
    double m_spent = 0;                 // The seconds of all the trial's steps.
    double m_usual = 1;                 // The seconds of a step in the way that the last trial chose.
    double m_leeway = leastChange;      // The factor by which a usual step may differ from that.
    int m_unusualSteps = 0;
};

} // namespace carom::detail
