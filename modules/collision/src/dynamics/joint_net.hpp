#pragma once

#include "dynamics/joint_link.hpp"
#include "model/paths.hpp"
#include "simd/workers.hpp"

namespace carom::detail {

/// Solves joints whose loops are too dense to factor. Each is a stiff, damped spring that is warm-started, solved and
/// relaxed once in a substep, as in Erin Catto's soft step. Plain hinges, of which nets mostly consist, take a compact
/// form, and are coloured so that those of one colour share no body.
class JointNet {
public:
    /// A member of the net, at `offset` and `turned` from where the step began.
    struct Node {
        Vec2 velocity;
        float spin = 0;
        float inverseInertia = 0;
        Vec2 inverseMass;
        Vec2 offset;
        Vec2 rotation{1, 0};
        float turned = 0;
    };

    std::vector<Node> nodes; ///< In the order of the plan's members.

    /// Call when the plan has changed.
    void arrange(const State& state, const JointPlan& plan, const JointPlan::Group& group);
    /// Starts a step. `bodies` are those of the group's members.
    void load(const State& state, const Paths& paths, std::span<const std::uint32_t> bodies, const Workers& workers,
              float substep);
    /// Changes the nodes' velocities, before the bodies move through a substep.
    void solve(const Workers& workers);
    /// Takes out the speed that the springs gave, after the nodes' offsets and turns have been set.
    void relax(const Workers& workers);
    void store(JointSet& joints, const Workers& workers, float seconds) const;

private:
    struct Pin {
        std::uint32_t a = 0;
        std::uint32_t b = 0;
        Vec2 armA{};
        Vec2 armB{};
        Vec2 impulse{};
        Vec2 gap{};
        std::array<float, 3> mass{}; // xx, xy and yy.
        Vec2 total{};
        Vec2 startA{}; // The arms and the gap as the step began.
        Vec2 startB{};
        Vec2 startGap{};
        std::uint32_t joint = 0;

        void measure(const Node& nodeA, const Node& nodeB);
        void apply(Node& nodeA, Node& nodeB, Vec2 change) const;
        /// The impulse that would bring the anchors' relative velocity to `wanted`.
        [[nodiscard]] Vec2 impulseFor(const Node& nodeA, const Node& nodeB, Vec2 wanted) const;
    };

    /// `share` is how much of the impulse that would hold an axis it gets, and `bias` how fast error is taken out.
    struct Softness {
        float share = 1;
        float bias = 0;

        /// The rate at which to close an error, given the rate that the present impulse is worth.
        [[nodiscard]] float closingRate(float error, float load) const;
    };

    template <typename Visit>
    void forEachPin(const Workers& workers, const Visit& visit);
    void solveLink(Link& link, Softness softness);

    std::vector<Pin> m_pins;                // By colour.
    std::vector<Range> m_colours;           // The last holds the pins for which there was no colour left.
    std::vector<JointPlan::Link> m_planned; // The joints that are not plain hinges.
    std::vector<Link> m_links;
    std::vector<Member> m_members; // Empty if there are no links.
    std::vector<std::uint32_t> m_scratch;
    Substep m_substep;
    Softness m_softness;
};

} // namespace carom::detail
