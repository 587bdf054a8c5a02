#pragma once

#include "collide/encounter.hpp"
#include "collide/one_way.hpp"
#include "report/pair_scanner.hpp"
#include "report/path.hpp"

namespace carom::detail {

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

/// Why two leaves matter to each other.
struct Purposes {
    std::optional<TouchKind> touch;
    std::uint32_t strikers = 0; ///< Bit 0 if the first strikes the second, and bit 1 for the reverse.

    [[nodiscard]] bool any() const { return touch || strikers != 0; }
};

/// Two bodies that came near each other, and the rules by which a meeting of their leaves counts.
class ScannedPair {
protected:
    ScannedPair(const ScanInput& input, IdPair bodies)
        : m_input(input), m_zero(smallerOf(input.state, bodies).center), m_a(input, bodies.a, m_zero),
          m_b(input, bodies.b, m_zero) {
        const Report report = m_a.body.report | m_b.body.report;
        m_contacts = hasAny(report, Report::Contacts) &&
                     (m_a.body.type != BodyType::Static || m_b.body.type != BodyType::Static);
        m_overlaps = hasAny(report, Report::Overlaps);
        m_mayMeet = input.state.mayMeet(bodies.a, bodies.b);
        m_mayPass = m_contacts &&
                    (m_a.body.tree->oneWay || m_b.body.tree->oneWay || input.runtime.veto.concerns(m_a.body, m_b.body));
        m_sweepsContacts = m_contacts && !m_a.body.isDynamic() && !m_b.body.isDynamic();
    }

    static const Body& smallerOf(const State& state, IdPair bodies) {
        const Body& a = state.bodies[bodies.a];
        const Body& b = state.bodies[bodies.b];
        return a.tree->all.radius <= b.tree->all.radius ? a : b;
    }

    static RolePairs rolesFor(bool contacts) {
        constexpr RolePairs always = RolePairs{}.add(Role::Sensor, Role::Any).add(Role::Hit, Role::Hurt);
        constexpr RolePairs withSolids = RolePairs{always}.add(Role::Solid, Role::Solid);
        return contacts ? withSolids : always;
    }

    static bool areSolid(const Leaf& a, const Leaf& b) {
        return (bitsOf(a.role) & bitsOf(b.role) & bitsOf(Role::Solid)) != 0;
    }

    [[nodiscard]] bool isSwept() const {
        return m_a.body.tree->sweepsMotion || m_b.body.tree->sweepsMotion || m_sweepsContacts;
    }

    /// Whether all of a body went along one straight line without turning, as most things that are swept do.
    [[nodiscard]] bool isStraight(const Party& party) const {
        const Body& body = party.body;
        return (m_input.paths.motionOf(body).turned == 0 || body.leverOf(body.tree->all) == 0) &&
               party.sweeps.empty() && body.stride == 0 &&
               (!body.isDynamic() || !Path{m_input.paths, body}.hasCorners());
    }

    /// px: the furthest that any point of a body was from where it ended. It is infinite for a part that poses sweep.
    [[nodiscard]] float strayOf(const Party& party) const {
        if (!party.sweeps.empty())
            return infinity;
        const Body& body = party.body;
        const auto [offsets, turned] = Path{m_input.paths, body}.spread();
        return manhattan(upper(-offsets.min, offsets.max)) + turned * body.leverOf(body.tree->all) + body.stride;
    }

    static float reachOfAll(const Body& body) { return body.tree->all.radius + body.extraRadius; }

    /// True if where two leaves end adds nothing to what their sweep finds.
    [[nodiscard]] bool isOnlySwept(const Leaf& a, const Leaf& b) const {
        const Purposes purposes = purposesOf(a, b);
        return !purposes.touch && purposes.strikers == sweptShare(purposes, a, b).strikers;
    }

    /// Solids that are `passing` through each other make no contact, but can still be a sensor and what it senses.
    [[nodiscard]] CAROM_INLINE Purposes purposesOf(const Leaf& a, const Leaf& b, bool passing = false) const {
        // Arithmetic, since the processor cannot predict which of the two has the weapon.
        const auto strikes = [](const Leaf& weapon, const Leaf& part) {
            return bitsOf(weapon.role) / bitsOf(Role::Hit) & bitsOf(part.role) / bitsOf(Role::Hurt) & 1U;
        };
        Purposes purposes{{}, m_mayMeet ? strikes(a, b) | strikes(b, a) << 1U : 0};
        if (m_contacts && areSolid(a, b) && m_mayMeet && !passing)
            purposes.touch = TouchKind::Contact;
        else if (hasAny(a.role | b.role, Role::Sensor))
            purposes.touch = TouchKind::Sensor;
        else if (m_overlaps && purposes.strikers != 0)
            purposes.touch = TouchKind::Overlap;
        return purposes;
    }

    /// Those for which the leaves are followed along their paths.
    [[nodiscard]] Purposes sweptPurposesOf(const Leaf& a, const Leaf& b, bool passing = false) const {
        return sweptShare(purposesOf(a, b, passing), a, b);
    }

    [[nodiscard]] CAROM_INLINE Purposes sweptShare(Purposes purposes, const Leaf& a, const Leaf& b) const {
        const auto senses = [](const Leaf& leaf) {
            return hasAny(leaf.role, Role::Sensor) && leaf.sweep != Sweep::None;
        };
        purposes.strikers &= (a.sweep != Sweep::None ? 1U : 0U) | (b.sweep != Sweep::None ? 2U : 0U);
        const bool swept = purposes.touch == TouchKind::Contact  ? m_sweepsContacts
                           : purposes.touch == TouchKind::Sensor ? senses(a) || senses(b)
                                                                 : purposes.strikers != 0;
        if (!swept)
            purposes.touch.reset();
        return purposes;
    }

    [[nodiscard]] bool isRefused(const Leaf& a, const Leaf& b) const {
        const ContactVeto& veto = m_input.runtime.veto;
        return veto.concerns(m_a.body, m_b.body) && veto.hasRefused({m_a.index, m_b.index}, a.part, b.part);
    }

    /// False if two solids block each other however they lie.
    [[nodiscard]] bool mayPass(const Leaf& a, const Leaf& b) const {
        return m_mayPass && (a.isOneWay() || b.isOneWay() || isRefused(a, b));
    }

    [[nodiscard]] bool passes(const Leaf& a, const Leaf& b, Vec2 normal, float depth) const {
        return isRefused(a, b) || !blocks(m_a.body, a.oneWay, m_b.body, b.oneWay, normal, depth, false);
    }

    /// True for a body that is on its way out of the top of a one-way part, where it lies like one that stands there.
    [[nodiscard]] bool isEmerging(const Leaf& a, const Leaf& b, Vec2 normal) const {
        const Vec2 move = m_input.paths.motionOf(m_b.body).offset - m_input.paths.motionOf(m_a.body).offset;
        const TouchRecord contact{m_input.state.idOf(m_a.index), m_input.state.idOf(m_b.index), a.part, b.part};
        const auto before = [](const TouchRecord& first, const TouchRecord& second) {
            return compare(first, second) < 0;
        };
        return dot(move, normal) > tolerance::sink &&
               !std::ranges::binary_search(m_input.state.touches, contact, before);
    }

    const ScanInput& m_input;
    const Point& m_zero; // Of all coordinates here.
    Party m_a;
    Party m_b;
    bool m_mayMeet = false;
    bool m_contacts = false;
    bool m_overlaps = false;
    bool m_mayPass = false;        // Some of their solids may.
    bool m_sweepsContacts = false; // No solver reports these.
};

} // namespace carom::detail
