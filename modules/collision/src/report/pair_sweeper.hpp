#pragma once

#include "collide/encounter.hpp"
#include "report/observations.hpp"
#include "report/path.hpp"

namespace carom::detail {

/// Follows the leaves of two bodies along the paths that they took in a step, and notes where they first touched.
class PairSweeper {
public:
    PairSweeper(const ScanInput& input, const ScannedPair& pair, Observations& seen, Traversal& traversal);

    void sweep(const LeafRef& a, const LeafRef& b);
    /// Sweeps all the leaves that came near each other on the way.
    void sweepAll();
    /// Carries the weapon on by the hit window, and gives the strike to the highest priority that it reaches.
    [[nodiscard]] Strike rankedStrike(const Strike& first);

private:
    /// One of the two bodies.
    struct Party {
        Party(const ScanInput& input, std::uint32_t which, Point zero)
            : index(which), body(input.state.bodies[which]), pivot(body.center - zero) {
            if (body.posed)
                sweeps = std::ranges::equal_range(input.sweeps, which, {}, &PoseSweep::body);
        }

        [[nodiscard]] Motion motionFrom(const Path& path, float time) const {
            Motion motion = path.from(time);
            motion.offset += pivot;
            return motion;
        }
        [[nodiscard]] PlacedTree treeAt(const Motion& motion) const {
            return body.placed(index, motion.offset, rotationAfter(body, motion.turned));
        }
        [[nodiscard]] MovingLeaf moving(const LeafRef& leaf, const Motion& motion, float end, float stepSeconds) const {
            return movingPosedLeaf(body, motion, leaf, end, stepSeconds);
        }
        [[nodiscard]] const PoseSweep* sweepOf(const LeafRef& leaf) const {
            const auto found = std::ranges::lower_bound(sweeps, leaf.id, {}, &PoseSweep::leaf);
            return found != sweeps.end() && found->leaf == leaf.id ? &*found : nullptr;
        }

        std::uint32_t index;
        const Body& body;
        Vec2 pivot;
        std::span<const PoseSweep> sweeps;
    };

    /// A part of a step in which neither body's path has a corner.
    struct Stretch {
        Motion motionA;
        Motion motionB;
        float end = 0;
        PlacedTree treeA; ///< At the start.
        PlacedTree treeB;
        Vec2 move;       ///< Of the first against the second.
        float swing = 0; ///< px that turning and poses may add to it.
    };

    template <typename Visit>
    void forEachStretch(const Visit& visit) const;
    [[nodiscard]] Stretch stretchOf(const Motion& motionA, const Motion& motionB, float end) const;
    void scanStretch(const Stretch& stretch);
    void sweepLeaves(const Stretch& stretch, const LeafRef& a, const LeafRef& b);
    void scanPoses(const PoseSweep& sweep, const Party& own, const Motion& carrier, const Party& other,
                   const Motion& motion, float end);

    const ScanInput& m_input;
    const ScannedPair& m_pair;
    Observations& m_seen;
    Traversal& m_traversal;
    Party m_a;
    Party m_b;
    std::optional<Stretch> m_whole; // Of two paths with no corner, once a sweep has needed it.
};

} // namespace carom::detail
