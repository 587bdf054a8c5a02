#pragma once

#include <chrono>

namespace carom::detail {

class Stopwatch {
public:
    /// Adds the milliseconds since the last lap to a stage's time.
    void lap(float& stage) {
        const auto now = std::chrono::steady_clock::now();
        stage += std::chrono::duration<float, std::milli>(now - m_last).count();
        m_last = now;
    }

private:
    std::chrono::steady_clock::time_point m_last = std::chrono::steady_clock::now();
};

} // namespace carom::detail
