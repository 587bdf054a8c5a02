#pragma once

#include <random>
#include <utility>
#include <vector>

namespace carom::fitting {

/// Draws that are the same on every run and with every standard library, whose distributions are not.
class Shuffler {
public:
    /// From 0 to `count` - 1.
    template <typename Integer>
    Integer below(Integer count) {
        return static_cast<Integer>(m_engine() / 7) % count; // The lowest bits are the weakest.
    }

    template <typename Item>
    void shuffle(std::vector<Item>& items) {
        for (std::size_t i = 1; i < items.size(); ++i)
            std::swap(items[i], items[below(i + 1)]);
    }

private:
    std::minstd_rand m_engine;
};

} // namespace carom::fitting
