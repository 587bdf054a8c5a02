#pragma once

#include "broad_phase/pair_finder.hpp"

namespace carom::detail {

/// Finds what lies on a body's new path, while impacts keep changing the paths of others.
///
/// The broad phase holds the boxes with which the step began. It is searched with a box that is grown by the most that
/// any body has strayed from its own; the few that stray far go into a second index instead.
class Neighbourhood {
public:
    /// PairFinder::boxes are kept up to date from here on.
    void start(PairFinder& finder);
    /// For the next slot, whose body has just woken.
    void addWoken(const Body& body);
    /// After a change of motion. Returns how far the new box reaches outside the old one.
    float update(const Core& core, std::uint32_t slot);

    [[nodiscard]] const Rect& box(std::uint32_t slot) const { return m_finder->boxes[slot]; }
    /// Gathers the bodies that may meet a box.
    void search(const Core& core, const Rect& box);
    /// Of those, the bodies that may meet this one. Valid until the next call.
    std::span<const std::uint32_t> neighboursOf(const Core& core, std::uint32_t body);

    /// Fetches into the cache what searches around these slots will need, the last of which comes first.
    void prefetch(const Core& core, const std::array<std::uint32_t, 4>& slots);

private:
    PairFinder* m_finder = nullptr;
    std::vector<float> m_strayed; // By slot.
    float m_slack = 0;
    float m_mostSlack = 0;
    BoxIndex m_strays;
    std::vector<std::uint32_t> m_found;
    std::vector<std::uint32_t> m_foundResting;
    std::vector<std::uint32_t> m_neighbours;
};

} // namespace carom::detail
