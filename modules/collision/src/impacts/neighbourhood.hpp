#pragma once

#include "impacts/path_boxes.hpp"

namespace carom::detail {

/// Finds what lies on a body's new path. Each thread has its own.
class Neighbourhood {
public:
    Neighbourhood(const State& state, const Paths& paths, PathBoxes& boxes)
        : m_state(state), m_paths(paths), m_boxes(boxes), m_finder(boxes.finder()) {}

    /// After this, a search that finds so many bodies allocates nothing.
    void reserve(std::size_t bodies) {
        m_found.reserve(bodies);
        m_foundResting.reserve(bodies);
        m_neighbours.reserve(2 * bodies);
    }

    /// Gathers the resting bodies that may meet `box`, and the active ones that may meet `wider`, which holds it.
    void search(const Rect& box, const Rect& wider);
    /// The slots of the active ones. The caller may drop some.
    [[nodiscard]] std::vector<std::uint32_t>& found() { return m_found; }
    /// Of all those, the bodies that may meet this one, each once and paired with it. Valid until the next call.
    /// `parted` is the slot of a dynamic body that may be left out, or `none`.
    std::span<const IdPair> neighboursOf(std::uint32_t body, float now, std::uint32_t parted);

private:
    [[nodiscard]] std::size_t sift(std::span<IdPair> slots, const Body& body, float now) const;

    const State& m_state;
    const Paths& m_paths;
    PathBoxes& m_boxes;
    const PairFinder& m_finder;
    std::vector<std::uint32_t> m_found;
    std::vector<std::uint32_t> m_foundResting;
    std::vector<IdPair> m_neighbours;
};

} // namespace carom::detail
