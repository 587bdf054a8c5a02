#pragma once

#include "dynamics/joint_link.hpp"
#include "dynamics/joint_matrix.hpp"

namespace carom::detail {

/// Bodies whose joints are all solved at once, so that they are rigid at any ratio of masses. It is a view of arrays
/// that JointSolver owns.
///
/// A substep finds the velocities v for which (M + Jᵀ K J) v = M v₀ + Jᵀ p, with K and p from each Link. They are
/// aimed so that every joint is whole after the bodies have moved, as in the SHAKE method of molecular dynamics
/// (Ryckaert, Ciccotti and Berendsen, 1977). That is symplectic, so a free swing keeps its energy.
class Articulation {
public:
    std::span<Member> members; ///< In the order of the matrix.
    std::span<Link> links;
    JointMatrix matrix;
    std::uint32_t fixed = 0; ///< So many of the first members are not dynamic.

    /// Call when the members and links have been loaded, or the members have been put elsewhere. Error up to `slight`
    /// px is taken out by the next substeps, and any more by closeGaps().
    void start(double nominalSeconds, double slight);

    /// Starts a substep if none is begun, and finds the velocities for it from Member::free.
    void begin(double seconds);
    /// Finds them for a substep that may or may not have been begun, and moves the bodies through it.
    void finish(double seconds);
    /// Moves the bodies on from Member::free, in substeps that are as short as their turning needs.
    void advance(double seconds);
    /// Like advance(), but takes only the first of those substeps. Returns its length.
    double advanceOnce(double seconds);

    [[nodiscard]] bool hasLoop() const { return m_hasLoop; }

    /// After the members have been shifted.
    void measure();

    /// Makes Member::free into velocities that keep the joints whole as they are now.
    void project();
    /// Moves the bodies, without changing their velocities, some of the way to where open joints are closed.
    void closeGaps(double seconds);

    // An impact is worked out with these. Each solve leaves its result for solutionOf().

    /// Makes the limits that have been reached hold.
    void holdLimits();
    /// Builds the matrix for an instant, and solves it.
    void solveInstant();
    /// Finds the velocities that Member::free and the links' pushes give.
    void solve() const;
    /// Finds those that one impulse gives from rest.
    void solveForImpulse(std::uint32_t member, const Triple& impulse) const;
    [[nodiscard]] const Triple& solutionOf(std::uint32_t member) const { return matrix.rows[member].value; }
    /// Lets go of the limits that pull in the solution, and of the motors that give more than they can in a substep.
    /// Returns whether there were any.
    bool releaseOverloaded();
    /// Takes the solution as the velocities, and counts the links' impulses.
    void adopt();

private:
    /// Builds and factors the matrix from the links' stiffnesses.
    void factor();
    void prepare(double seconds);
    /// Solves until the links agree. Returns false if the substep is too long for how the bodies move.
    bool converge();
    [[nodiscard]] bool gainsEnergy() const;
    /// Takes velocities that keep the joints whole only for an instant. That opens them a little, and only loses
    /// energy.
    void goStraight();
    /// Seconds until a hinge that is turning fast meets a limit.
    [[nodiscard]] double timeToLimit() const;
    LinkVerdict review(bool mayRelease);
    LinkVerdict steady();
    void move();
    /// Radians per second: the fastest that an arm or a line turns.
    [[nodiscard]] double turnRate() const;
    [[nodiscard]] bool isOpen() const;
    /// One Newton step towards the errors in Link::kept. Returns false if they have been reached.
    bool approachKept();

    Substep m_substep;
    double m_nominal = 0; // Seconds of the resting solver's substep.
    bool m_isBegun = false;
    bool m_factored = false;
    bool m_wasOpen = false;
    bool m_hasLoop = false;
};

} // namespace carom::detail
