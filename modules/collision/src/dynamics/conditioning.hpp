#pragma once

#include "collide/findings.hpp"
#include "dynamics/solver_bodies.hpp"

namespace carom::detail {

/// Finds where a fixed number of iterations on springs of one stiffness would not be enough, and makes up for it. All
/// that it decides varies smoothly with masses, loads and speeds, and depends only on bodies that touch.
///
/// - A light body passes the force of a heavy one on very slowly. The mass that it has to hold back is its *burden*.
///   Burden spreads to its neighbours and fades, and gives their contacts extra sweeps and stiffer springs.
/// - A tall stack on springs buckles as a beam does. A contact's resistance to tilting is in proportion to its bodies'
///   inertia, so a body that carries weight on a flat face gets more inertia while contacts are solved.
class Conditioning {
public:
    struct Timing {
        float step = 0;      ///< Seconds.
        float substep = 0;   ///< Seconds.
        float frequency = 0; ///< Of the springs, in radians a second.
    };

    /// Changes SolverBody::inverseInertia.
    void measure(const ContactSet& contacts, std::span<const ContactEdge> edges,
                 std::span<const Constraint> constraints, SolverBodies& bodies, Timing timing);

    [[nodiscard]] bool anyBurden() const { return m_anyBurden; }
    /// The larger of the burdens of a contact's bodies, each in its own masses.
    [[nodiscard]] float burdenOf(const SolverBodies& bodies, IdPair pair) const {
        return std::max(m_burdens[pair.a] * bodies.masses[pair.a].inverseMass,
                        m_burdens[pair.b] * bodies.masses[pair.b].inverseMass);
    }

    [[nodiscard]] static float sweepsFor(float burden);
    [[nodiscard]] static float complianceFor(float burden);

private:
    void burden(const BodyPair& pair, const LeafContact& contact, IdPair nodes, const SolverBodies& bodies,
                float seconds);
    void spreadBurdens(std::span<const Constraint> constraints, const SolverBodies& bodies);
    void stiffen(SolverBodies& bodies, Timing timing) const;

    std::vector<float> m_burdens; // In units of mass.
    std::vector<float> m_loads;   // The impulses on a body's flat faces, each times its gravity along the normal.
    bool m_anyBurden = false;
};

} // namespace carom::detail
