#pragma once

#include "broad_phase/pair_finder.hpp"
#include "model/paths.hpp"

namespace carom::detail {

/// A search of the broad phase around an impact, made before any is resolved. Impacts come one at a time and from all
/// over the world; surveys are made on threads and in the order of memory, and tell what to fetch ahead.
struct Survey {
    Rect box = emptyRect;
    std::uint32_t chunk = 0;
    Range found;             ///< In the chunk's slots.
    std::uint32_t close = 0; ///< So many of the first are likely to be neighbours.
};

/// Finds what lies on a body's new path, while impacts keep changing the paths of others.
///
/// The broad phase holds the boxes with which the step began. It is searched with a box that is grown by the most that
/// any body has strayed from its own; the few that stray far go into a second index instead.
class Neighbourhood {
public:
    Neighbourhood(const State& state, const Paths& paths, const Runtime& runtime, PairFinder& finder)
        : m_state(state), m_paths(paths), m_kernels(runtime.kernels), m_finder(finder),
          m_surveyed(runtime.workers.mostChunks()) {}

    /// PairFinder::boxes are kept up to date from here on, and a body that leaves its flight has none.
    void start();
    /// For the next slot, whose body has just woken.
    void addWoken(const Body& body);
    /// After a change of motion. Returns how far the new box reaches outside the old one.
    float update(std::uint32_t slot);

    [[nodiscard]] const Rect& box(std::uint32_t slot) const { return m_finder.boxes[slot]; }
    /// Whether the step began with this pair, whose first body is active.
    [[nodiscard]] bool wasPaired(IdPair bodies) const {
        return m_finder.hasFound(m_state.bodies[bodies.a].slot, bodies.b);
    }
    /// For an impact within `box`, after which the bodies may go `way` px outside it. Chunks may call it at one time.
    /// `earlier` counts this chunk's surveys so far; in a jam, where they find too much, they come back empty.
    Survey survey(Chunk chunk, const Rect& box, float way, std::size_t earlier);

    /// Gathers the bodies that may meet a box, from the survey if that covers it.
    void search(const Rect& box, const Survey& survey = {});
    /// Of those, the bodies that may meet this one, each once and paired with it. Valid until the next call.
    /// `parted` is the slot of a dynamic body that may be left out, or `none`.
    std::span<const IdPair> neighboursOf(std::uint32_t body, float now, std::uint32_t parted);

    /// Fetch into the cache a survey's slots, and some time later what a search needs of those.
    void prefetchSlots(const Survey& survey) const;
    void prefetchBoxes(const Survey& survey) const;
    /// The same for update().
    void prefetch(std::uint32_t slot) const {
        fetch(m_finder.boxes[slot]);
        fetch(m_finder.flights[slot]);
        fetch(m_strayed[slot]);
    }

private:
    void fileStray(std::uint32_t slot);
    std::size_t sift(std::span<IdPair> slots, const Body& body, float now, std::uint32_t parted) const;
    [[nodiscard]] std::span<const std::uint32_t> slotsOf(const Survey& survey) const {
        return std::span{m_surveyed[survey.chunk]}.subspan(survey.found.begin, survey.found.size());
    }

    const State& m_state;
    const Paths& m_paths;
    const Kernels& m_kernels;
    PairFinder& m_finder;
    std::vector<Apart<std::vector<std::uint32_t>>> m_surveyed; // For each chunk.
    std::vector<float> m_strayed;                              // By slot.
    float m_slack = 0;
    float m_mostSlack = 0;
    BoxIndex m_strays; // Its ids are places in m_straySlots, since it keeps an entry for every id.
    std::vector<std::uint32_t> m_straySlots;
    std::vector<std::uint32_t> m_strayOf; // By slot: its id there, or `none`.
    std::vector<std::uint32_t> m_found;
    std::vector<std::uint32_t> m_foundResting;
    std::vector<IdPair> m_neighbours;
};

} // namespace carom::detail
