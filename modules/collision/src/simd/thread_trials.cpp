#include "simd/thread_trials.hpp"

#include <algorithm>

namespace carom::detail {
namespace {

/// Seconds. No step is tried on one thread if it might then take longer, since the game could miss a frame.
constexpr double longestAlone = 0.01;
/// Steps between trials.
constexpr int longestPause = 512;
/// The other way must take less than this share of the time, so that noise seldom decides.
constexpr double clearGain = 0.95;

} // namespace

void ThreadTrials::noteStep(double seconds, std::uint32_t threads) {
    if (m_step >= 0) {
        double& quickest = m_quickest[static_cast<std::size_t>(m_step / runSteps)];
        quickest = m_step % runSteps <= 1 ? seconds : std::min(quickest, seconds);
    }
    ++m_step;
    if (m_step == runSteps && !m_alone && m_quickest[0] * threads > longestAlone)
        m_step = -m_pause;
    else if (m_step == 3 * runSteps)
        decide();
    else if (m_step < 0 && m_alone && seconds > longestAlone)
        m_step = 0; // The scene has grown, so it does not wait for the next trial.
}

void ThreadTrials::decide() {
    const bool changes = m_quickest[1] < clearGain * std::min(m_quickest[0], m_quickest[2]);
    m_alone = m_alone != changes;
    m_pause = changes ? shortestPause : std::min(4 * m_pause, longestPause);
    m_step = -m_pause;
}

} // namespace carom::detail
