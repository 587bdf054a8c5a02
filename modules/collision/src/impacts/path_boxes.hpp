#pragma once

#include "broad_phase/pair_finder.hpp"
#include "model/paths.hpp"

namespace carom::detail {

/// The box around each active body's path, kept up to date while impacts change the paths.
///
/// The broad phase holds the boxes with which the step began. It is searched with a box that is grown by the *slack*:
/// the most that any body has strayed from its own. The few that stray far go into a second index instead.
class PathBoxes {
public:
    PathBoxes(const State& state, const Paths& paths, const Runtime& runtime, PairFinder& finder)
        : m_state(state), m_paths(paths), m_kernels(runtime.kernels), m_finder(finder) {}

    /// What a change of path overwrites.
    struct Mark {
        Rect box;
        float strayed = 0;
    };

    void start();
    /// For the next slot, whose body has just woken.
    void addWoken(const Body& body);
    /// After a change of motion, which also ends the body's Flight. Returns how far the new box reaches outside the old
    /// one. If that is above 0, searches need widenSlack() or, if the body hasStrayedFar(), file(). Threads may follow
    /// bodies of their own at one time.
    float follow(const Body& body);
    /// Lets the slack cover a body that has not strayed far.
    void widenSlack(std::uint32_t slot) {
        if (m_strayed[slot] > m_slack && !hasStrayedFar(slot))
            m_slack = m_strayed[slot];
    }
    [[nodiscard]] bool hasStrayedFar(std::uint32_t slot) const { return m_strayed[slot] > m_mostSlack; }
    /// Puts a body in the second index, with a box that holds its own.
    void file(std::uint32_t slot, const Rect& box);
    /// Takes the greatest slack at once. Until the next file(), threads may then search at one time, and each may
    /// follow bodies of its own.
    void share();

    [[nodiscard]] Mark markOf(std::uint32_t slot) const { return {m_finder.boxes[slot], m_strayed[slot]}; }
    void restore(std::uint32_t slot, const Mark& mark) {
        m_finder.boxes[slot] = mark.box;
        m_strayed[slot] = mark.strayed;
    }

    [[nodiscard]] const PairFinder& finder() const { return m_finder; }
    [[nodiscard]] const Rect& operator[](std::uint32_t slot) const { return m_finder.boxes[slot]; }
    /// Appends the slots whose boxes may meet `box`, perhaps more than once.
    void findActive(const Rect& box, std::vector<std::uint32_t>& slots);

    /// Asks the cache for what follow() needs.
    void prefetch(std::uint32_t slot) const {
        fetch(m_finder.boxes[slot]);
        fetch(m_finder.flights[slot]);
        fetch(m_strayed[slot]);
    }

private:
    const State& m_state;
    const Paths& m_paths;
    const Kernels& m_kernels;
    PairFinder& m_finder;
    std::vector<float> m_strayed; // By slot.
    float m_slack = 0;
    float m_mostSlack = 0;
    BoxIndex m_strays; // Its ids are places in m_straySlots, since it keeps an entry for every id.
    bool m_uncommitted = false;
    std::vector<std::uint32_t> m_straySlots;
    std::vector<std::uint32_t> m_strayOf; // By slot: its id there, or `none`.
};

} // namespace carom::detail
