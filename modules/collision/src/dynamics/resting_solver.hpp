#pragma once

#include "dynamics/contact_graph.hpp"

namespace carom::detail {

/// Solves lasting contacts by warm-started impulses in substeps, with each contact a stiff, damped spring.
/// A spring pushes only as far as its load justifies. Any further overlap is removed through positions, and so adds no
/// speed. Contacts are coloured so that those of one colour share no body, and are solved 16 at a time.
class RestingSolver {
public:
    /// Sets the velocities with which the bodies that it pushed end the step, and straight Core::motions for them.
    void solve(Core& core, const ContactGraph& graph);

    /// The slots of those bodies.
    [[nodiscard]] std::span<const std::uint32_t> pushed() const { return m_pushed; }

private:
    /// One contact, and the bodies that it joins in m_velocities.
    struct Lane {
        std::uint32_t pair = 0;
        std::uint32_t contact = 0;
        IdPair bodies{};
        std::uint32_t place = 0; // Its batch times 16 plus its lane. Until those are known, its colour.
    };

    enum class Pace : std::uint8_t { Coarse, Fine };

    /// Returns false if no island takes this pace.
    bool gatherBodies(const Core& core, const ContactGraph& graph, Pace pace);
    void colour(Core& core, const ContactGraph& graph, Pace pace);
    void layOutBatches();

    std::uint32_t pickColour(IdPair bodies, bool bothDynamic, Pace pace);
    void pack(const Core& core, const Lane& lane, float substep);
    /// Returns whether the contact pushed.
    bool unpack(Core& core, const Lane& lane, float substep) const;
    void run(Core& core, unsigned substeps);
    void pushApart(const Core& core, SolverState state, unsigned rounds);
    template <typename Pass>
    void forEachColour(const Core& core, Pass pass, const SolverState& state);
    void finish(Core& core, float substep);
    void finishBody(Core& core, std::uint32_t i, float substep);

    std::vector<std::uint32_t> m_bodyOf; // By node; none if its island takes the other pace.
    std::vector<std::uint32_t> m_slots;  // By dynamic body. Each contact's other body, if not dynamic, follows those.
    struct Material {
        float inverseMass = 0;
        float inverseInertia = 0;
        float friction = 0;
        bool disc = false;
        bool grounded = false;
        bool coldStart = false; // Its island has just lost the ground, so its impulses carry no weight any more.
    };
    struct Outcome {
        bool pressed = false;
        bool crowded = false;
        bool moved = false;
    };
    std::vector<Outcome> m_outcomes;
    std::vector<Material> m_materials;
    std::vector<Twist> m_velocities;
    std::vector<Twist> m_accelerations;
    std::vector<Twist> m_displacements;
    std::vector<Twist> m_moves;

    struct Colours {
        std::uint32_t used = 0;     // A bit for each of the first 32.
        std::uint32_t overflow = 0; // How many after those are closed to it.
    };
    std::vector<Colours> m_colours;

    std::vector<std::uint32_t> m_counts;
    std::vector<Range> m_colourBatches;
    std::vector<Lane> m_lanes;
    std::vector<std::uint8_t> m_lanePushed;
    std::vector<ContactBatch> m_batches;
    std::vector<std::uint32_t> m_pushed;
};

} // namespace carom::detail
