/// The part of JointSolver that solves the lasting contacts between an articulation and what presses on it.
///
/// The contact kernels know only the mass of the one body that is touched. A light plank that its joints hold fast
/// would give way to a heavy crate in every pass, and be put back after it, so the crate would sink through. These
/// contacts are therefore solved once more in each substep, with the mass that the joints give the plank.
#include "dynamics/joint_solver.hpp"

#include "dynamics/contact_batches.hpp"
#include "model/tolerances.hpp"
#include "simd/joint_batch.hpp"

namespace carom::detail {
namespace {

/// One body of such a contact.
class PressedSide {
public:
    /// `view` is null unless the body is a member of that articulation.
    PressedSide(const ContactBatch& batch, unsigned lane, bool isFirst, SolverBodies& bodies, Articulation* view,
                std::uint32_t member)
        : m_view(view), m_member(member),
          m_velocity(bodies.velocities[(isFirst ? batch.a[lane] : batch.b[lane]) / sizeof(Twist)]) {
        const SolverBody& body = bodies.masses[(isFirst ? batch.a[lane] : batch.b[lane]) / sizeof(Twist)];
        m_mobility = {hasAny(body.locked, Axes::X) ? 0 : body.inverseMass,
                      hasAny(body.locked, Axes::Y) ? 0 : body.inverseMass, body.inverseInertia};
        for (std::size_t i = 0; i < 2; ++i) {
            const float arm = isFirst ? batch.points[i].armA[lane] : batch.points[i].armB[lane];
            m_axes[i] = Triple{batch.normalX[lane], batch.normalY[lane], arm} * (isFirst ? -1 : 1);
        }
    }

    /// Its share of the speed at which the bodies part at a point.
    [[nodiscard]] double parting(std::size_t point) const {
        return m_axes[point].dot(m_view != nullptr ? m_view->members[m_member].velocity : tripleOf(m_velocity));
    }

    /// What a unit impulse at a point adds to parting() at each.
    [[nodiscard]] Vec2d response(std::size_t point) const {
        if (m_view != nullptr)
            m_view->solveForImpulse(m_member, m_axes[point]);
        const Triple change = m_view != nullptr ? m_view->solutionOf(m_member) : m_axes[point] * m_mobility;
        return {m_axes[0].dot(change), m_axes[1].dot(change)};
    }

    /// A bound from below on response(), where the articulations on both sides have `mass` together.
    [[nodiscard]] double leastResponse(double mass) const {
        const double own = std::max(m_mobility.x, m_mobility.y);
        return m_view == nullptr && own > 0 ? std::min(own, 1 / mass) : 1 / mass;
    }

    /// The resting solver's velocity changes as if the body had no joints, since they answer that change later.
    void apply(Vec2d impulses) const {
        const Triple impulse = m_axes[0] * impulses.x + m_axes[1] * impulses.y;
        m_velocity = twistOf(tripleOf(m_velocity) + impulse * m_mobility);
        if (m_view == nullptr)
            return;
        m_view->solveForImpulse(m_member, impulse);
        for (std::uint32_t i = m_view->fixed; i < m_view->members.size(); ++i)
            m_view->members[i].velocity += m_view->solutionOf(i);
    }

private:
    Articulation* m_view;
    std::uint32_t m_member;
    Twist& m_velocity;
    Triple m_mobility;
    std::array<Triple, 2> m_axes;
};

/// The changes of two points' impulses that make up for the speeds that they `lack`, and leave neither pulling.
/// `first` and `second` are what a unit impulse at each does to both.
Vec2d changesFor(Vec2d lack, Vec2d before, Vec2d first, Vec2d second) {
    if (second.y <= 0)
        return {std::max(lack.x / first.x, -before.x), 0};
    // The thousandth keeps two points that act as one from dividing by zero.
    const double together = (first.x * lack.y - first.y * lack.x) / (1.001 * first.x * second.y - first.y * second.x);
    const double onFirst = std::max((lack.x - second.x * std::max(together, -before.y)) / first.x, -before.x);
    return {onFirst, std::max((lack.y - first.y * onFirst) / second.y, -before.y)};
}

} // namespace

void JointSolver::weigh(const State& state, std::uint32_t index) {
    const JointPlan::Group& group = m_plan.articulations[index];
    Entry& entry = m_articulations[index];
    entry.mass = entry.heaviest = 0;
    for (const std::uint32_t body : bodiesOf(group).subspan(group.fixed)) {
        entry.mass += 1 / state.bodies[body].inverseMass;
        entry.heaviest = std::max(entry.heaviest, 1 / state.bodies[body].inverseMass);
    }
    const auto isDriven = [](const Link& link) { return link.slide.force > 0 || link.spin.force > 0; };
    if (group.fixed > 0 && std::ranges::any_of(entry.view.links, isDriven))
        entry.heaviest = infinity;
}

void JointSolver::findPressures(const State& state, std::span<const Constraint> constraints,
                                const SolverBodies& bodies) {
    m_pressures.clear();
    const auto placeOf = [&](std::uint32_t body) {
        const IdPair place = m_plan.placeOf(body);
        return place.a != none && !m_trees.has(place.a) ? place : IdPair{none, none};
    };
    for (std::uint32_t i = 0; !m_single.empty() && i < constraints.size(); ++i) {
        const SolverBody& a = bodies.masses[constraints[i].bodies.a];
        const SolverBody& b = bodies.masses[constraints[i].bodies.b];
        if (!a.jointed && !b.jointed)
            continue;
        const IdPair pair = state.contacts.pairs[constraints[i].pair].bodies;
        const std::array places{placeOf(pair.a), placeOf(pair.b)};
        const auto ratioOn = [&](IdPair place, const SolverBody& member, const SolverBody& other) {
            if (place.a == none)
                return 0.F;
            return member.inverseMass *
                   (other.inverseMass > 0 ? 1 / other.inverseMass : m_articulations[place.a].heaviest);
        };
        const float ratio = std::max(ratioOn(places[0], a, b), ratioOn(places[1], b, a));
        const float least = b.inverseMass > 0 ? tolerance::leastPressingMass : tolerance::leastCarriedMass;
        if (places[0].a != places[1].a && ratio >= least)
            m_pressures.push_back({i, ratio, places});
    }
    std::ranges::sort(m_pressures, {}, [](const Pressure& one) { return std::pair{-one.ratio, one.constraint}; });
}

bool JointSolver::solvePressure(const Pressure& pressure, ContactBatches& batches, SolverBodies& bodies) {
    const auto [batch, lane] = batches.laneOf(pressure.constraint);
    const auto sideOf = [&, &batch = batch, lane = lane](std::size_t side) {
        const IdPair place = pressure.places[side];
        return PressedSide{batch, lane, side == 0, bodies, place.a != none ? &articulation(place.a) : nullptr, place.b};
    };
    const PressedSide a = sideOf(0);
    const PressedSide b = sideOf(1);
    const bool hasTwo = batch.points[1].mass[lane] > 0;
    const auto lackAt = [&, &batch = batch, lane = lane](std::size_t i) {
        const float posed = batch.extras != none ? batches.extras()[batch.extras].posedSpeeds[i][lane] : 0;
        return -(a.parting(i) + b.parting(i) + posed + std::max(batch.points[i].gap[lane], 0.F) / substepSeconds());
    };
    const Vec2d lack{lackAt(0), hasTwo ? lackAt(1) : 0};
    const Vec2d before{batch.points[0].impulse[lane], batch.points[1].impulse[lane]};
    const auto isWrong = [](double speed, double impulse) {
        return (impulse > 0 ? std::abs(speed) : speed) > tolerance::pressingSlip;
    };
    if (!isWrong(lack.x, before.x) && !isWrong(lack.y, before.y))
        return false;
    // Where joints hold both bodies fast, the impulse that would part them has no bound.
    double mass = 0;
    bool inLoop = false;
    for (const IdPair place : pressure.places) {
        mass += place.a != none ? m_articulations[place.a].mass : 0;
        inLoop = inLoop || (place.a != none && articulation(place.a).hasLoop());
    }
    const double least = std::min(a.leastResponse(mass), b.leastResponse(mass));
    Vec2d first = a.response(0) + b.response(0);
    Vec2d second = hasTwo ? a.response(1) + b.response(1) : Vec2d{};
    if (const double lacking = least - std::min(first.x, hasTwo ? second.y : first.x); lacking > 0) {
        first = first + Vec2d{lacking, lacking};
        second = hasTwo ? second + Vec2d{lacking, lacking} : second;
    }
    // A loop may fit too tightly, so its overlaps are springs, as in the kernels, and its forces stay finite.
    const double damped = 2 * tolerance::dampingRatio + tolerance::stiffness;
    const double softness = 1 / (tolerance::stiffness * damped);
    const Vec2d squeeze = (first * before.x + second * before.y) * softness;
    const auto springAt = [&](float gap, double load) {
        const double push = std::min(-gap, tolerance::mostSquash) * tolerance::stiffness / (damped * substepSeconds());
        return gap > 0 ? 0 : std::min(push, 2 * std::max(load, 0.)) - load;
    };
    const Vec2d spring{springAt(batch.points[0].gap[lane], squeeze.x), springAt(batch.points[1].gap[lane], squeeze.y)};
    const Vec2d changes = changesFor(inLoop ? lack + spring : lack, before, first, second);
    batch.points[0].impulse[lane] = static_cast<float>(before.x + changes.x);
    batch.points[1].impulse[lane] = static_cast<float>(before.y + changes.y);
    a.apply(changes);
    b.apply(changes);
    return true;
}

/// An impulse may overload a motor or bring a limit into play, so what it changed is looked at again.
void JointSolver::solvePressures(ContactBatches& batches, SolverBodies& bodies, unsigned substep) {
    const auto forEachSide = [&](const Pressure& pressure, const auto& visit) {
        for (const IdPair place : pressure.places) {
            if (place.a != none)
                visit(m_articulations[place.a], place.a);
        }
    };
    for (const Pressure& pressure : m_pressures)
        forEachSide(pressure, [](Entry& entry, std::uint32_t) { entry.pressed = 1; });
    for (unsigned round = 0; round < tolerance::pressingRounds; ++round) {
        for (const Pressure& pressure : m_pressures)
            forEachSide(pressure, [&](Entry& entry, std::uint32_t index) {
                if (std::exchange(entry.pressed, 0) == 0)
                    return;
                readVelocities(index, {bodies.velocities, bodies.displacements}, substep);
                entry.view.begin(substepSeconds());
            });
        for (const Pressure& pressure : m_pressures) {
            bool hasRoom = true;
            forEachSide(pressure,
                        [&](Entry& entry, std::uint32_t) { hasRoom &= entry.pressed < tolerance::mostPressures; });
            if (hasRoom && solvePressure(pressure, batches, bodies))
                forEachSide(pressure, [](Entry& entry, std::uint32_t) { ++entry.pressed; });
        }
    }
}

/// A ragdoll that lies in a pile does so with all its bones, so that what lands on any of them is caught by lasting
/// contacts and needs no exact impact.
void JointSolver::sharePiles(const State& state, Paths& paths) const {
    const auto supportOf = [&](std::uint32_t body) -> Support& {
        return paths.reactions[state.bodies[body].slot].support;
    };
    m_runtime.workers.forEach(m_awake.size(), groupsWorthAThread, [&](std::uint32_t i) {
        const JointPlan::Group& group = m_plan.articulations[m_awake[i]];
        const auto isPiled = [&](std::uint32_t body) { return supportOf(body) == Support::Piled; };
        if (group.fixed > 0 || group.members.size() > mostBones || std::ranges::none_of(bodiesOf(group), isPiled))
            return;
        for (const std::uint32_t body : bodiesOf(group))
            supportOf(body) = Support::Piled;
    });
}

/// A door, flipper or lift supports a lone body as a floor does, so the two make no pile and keep their exact impacts.
void JointSolver::unpileSupported(const State& state, Paths& paths) const {
    const auto replace = [&](bool onSupports, Support before, Support after) {
        for (const BodyPair& pair : state.contacts.pairs) {
            const auto [a, b] = pair.bodies;
            const bool isSupport =
                state.joints.holds(a) != state.joints.holds(b) && m_plan.tiesOf(a) + m_plan.tiesOf(b) == 1;
            const auto pushes = [](const LeafContact& contact) { return contact.total > 0; };
            if (isSupport != onSupports || !state.bodies[b].isDynamic() ||
                std::ranges::none_of(state.contacts.of(pair), pushes))
                continue;
            for (const std::uint32_t body : {a, b}) {
                Support& support = paths.reactions[state.bodies[body].slot].support;
                support = support == before ? after : support;
            }
        }
    };
    // A body that a contact pushed is never free, so that marks those whose other contacts must decide.
    replace(true, Support::Piled, Support::Free);
    replace(false, Support::Free, Support::Piled);
    replace(true, Support::Free, Support::Held);
}

void JointSolver::reviewSupports(const State& state, Paths& paths) const {
    if (std::ranges::any_of(m_single, [&](std::uint32_t index) { return m_plan.articulations[index].fixed == 1; }))
        unpileSupported(state, paths);
    sharePiles(state, paths);
}

} // namespace carom::detail
