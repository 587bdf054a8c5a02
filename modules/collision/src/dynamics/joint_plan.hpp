#pragma once

#include "dynamics/joint_elimination.hpp"
#include "model/state.hpp"

namespace carom::detail {

/// The least groups of joints that a thread takes in a pass which only looks at their bodies.
inline constexpr std::size_t groupsWorthAThread = 64;

/// Sorts the joints into groups that are solved together. It depends only on what is joined to what, so it lasts
/// until that changes.
///
/// An *articulation* is a connected set of joints that is solved directly: any tree, and any graph whose loops keep
/// its matrix sparse, such as a bridge, a linkage or a truss. Where the loops are too dense for that they form a
/// *net*, which is solved by iteration, and each tree that hangs from the net is an articulation.
class JointPlan {
public:
    /// A joint between two *members* of its group. Each side that is not a dynamic body is a member of its own.
    struct Link {
        std::uint32_t joint = 0;
        std::uint32_t a = 0;
        std::uint32_t b = 0;
        std::uint32_t block = 0; ///< Of the articulation's matrix.
        bool inLoop = false;     ///< Other joints may say the same as this one, or contradict it.
    };

    /// Ranges of the arrays below. Indices within a group count from the starts of its ranges.
    struct Group {
        Range members;
        Range links;
        Range blocks;
        std::uint32_t fixed = 0; ///< So many of the first members are not dynamic.
    };

    std::vector<Group> articulations;
    std::vector<Group> nets;
    std::vector<std::uint32_t> bodies; ///< For each member; `none` for the world.
    std::vector<Link> links;
    std::vector<Range> blocksOf;       ///< For each member. See JointMatrix.
    std::vector<std::uint32_t> laters; ///< Likewise, for each block.

    void build(const State& state);

    [[nodiscard]] std::span<const std::uint32_t> bodiesOf(const Group& group) const {
        return sliceOf(bodies, group.members);
    }
    /// How many joints tie the articulation of a dynamic body to something fixed. A door has one, and a bridge two.
    [[nodiscard]] std::uint32_t tiesOf(std::uint32_t body) const {
        return placeOf(body).a != none ? articulations[placeOf(body).a].fixed : 0;
    }
    /// The place of a dynamic body in `articulations`, and its member there; `none` twice if it is in no articulation.
    [[nodiscard]] IdPair placeOf(std::uint32_t body) const {
        return body < m_places.size() ? m_places[body] : IdPair{none, none};
    }

private:
    enum class Status : std::uint8_t { Waiting, Gathered, Done };

    void findLoops(const State& state);
    /// Fills m_bodies, m_links and m_fixed with the waiting joints that are connected to this one.
    void gather(const State& state, std::uint32_t joint);
    /// Numbers the members of the gathered joints.
    void number(const State& state);
    bool addArticulation();
    void addNet(const State& state);

    std::vector<IdPair> m_places;         // By body.
    std::vector<Status> m_status;         // By joint.
    std::vector<bool> m_inLoop;           // By joint.
    std::vector<std::uint32_t> m_numbers; // By body: its count of joints in findLoops(), its member later, or `none`.
    std::vector<std::uint32_t> m_bodies;  // The members of the group in hand.
    std::vector<Link> m_links;
    std::uint32_t m_fixed = 0;
    Elimination m_elimination;
};

} // namespace carom::detail
