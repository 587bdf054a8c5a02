#pragma once

#include "collide/one_way.hpp"
#include "report/scan_input.hpp"
#include "report/touch_table.hpp"

namespace carom::detail {

/// Why two leaves matter to each other.
class Purposes {
public:
    static constexpr unsigned bitCount = 4;

    constexpr Purposes() = default;
    constexpr Purposes(std::optional<TouchKind> touch, unsigned strikers)
        : m_bits(static_cast<std::uint8_t>((touch ? static_cast<unsigned>(*touch) + 1 : 0) << 2U | strikers)) {}

    [[nodiscard]] bool any() const { return m_bits != 0; }
    [[nodiscard]] bool makeTouch() const { return m_bits > 3; }
    /// Only if they make one.
    [[nodiscard]] TouchKind touch() const { return static_cast<TouchKind>((m_bits >> 2U) - 1); }
    [[nodiscard]] bool make(TouchKind kind) const { return m_bits >> 2U == static_cast<int>(kind) + 1; }
    /// Bit 0 if the first strikes the second, and bit 1 for the reverse.
    [[nodiscard]] unsigned strikers() const { return m_bits & 3U; }

    [[nodiscard]] Purposes withStrikers(unsigned strikers) const { return fromBits((m_bits & ~3U) | strikers); }
    [[nodiscard]] Purposes withoutTouch() const { return fromBits(strikers()); }
    [[nodiscard]] unsigned bits() const { return m_bits; }

private:
    static Purposes fromBits(unsigned bits) { return std::bit_cast<Purposes>(static_cast<std::uint8_t>(bits)); }

    std::uint8_t m_bits = 0;
};

/// What two bodies want to hear of each other.
namespace reporting {

inline constexpr unsigned contacts = 1;
inline constexpr unsigned overlaps = 2;
inline constexpr unsigned refused = 4; ///< They pass through each other, and only sensors count.

constexpr Purposes purposesOf(unsigned wishes, Role a, Role b) {
    const auto strikes = [](Role weapon, Role part) { return hasAny(weapon, Role::Hit) && hasAny(part, Role::Hurt); };
    const bool mayMeet = (wishes & refused) == 0;
    const unsigned strikers = mayMeet ? (strikes(a, b) ? 1U : 0U) | (strikes(b, a) ? 2U : 0U) : 0;
    if ((wishes & contacts) != 0 && mayMeet && hasAny(a, Role::Solid) && hasAny(b, Role::Solid))
        return {TouchKind::Contact, strikers};
    if (hasAny(a | b, Role::Sensor))
        return {TouchKind::Sensor, strikers};
    return {(wishes & overlaps) != 0 && strikers != 0 ? std::optional{TouchKind::Overlap} : std::nullopt, strikers};
}

/// purposesOf() for all its arguments, since the processor cannot predict which leaf has which role. It is
/// not constexpr, since that is more work than some compilers will do.
inline const auto table = [] {
    std::array<std::array<std::array<Purposes, 16>, 16>, 8> all{};
    for (unsigned i = 0; i < 8 * 16 * 16; ++i)
        all[i / 256][i / 16 % 16][i % 16] =
            purposesOf(i / 256, static_cast<Role>(i / 16 % 16), static_cast<Role>(i % 16));
    return all;
}();

} // namespace reporting

inline bool areSolid(const Leaf& a, const Leaf& b) {
    return (bitsOf(a.role) & bitsOf(b.role) & bitsOf(Role::Solid)) != 0;
}

inline RolePairs reportedRoles(bool contacts) {
    constexpr RolePairs always = RolePairs{}.add(Role::Sensor, Role::Any).add(Role::Hit, Role::Hurt);
    constexpr RolePairs withSolids = RolePairs{always}.add(Role::Solid, Role::Solid);
    return contacts ? withSolids : always;
}

/// Two bodies that came near each other, and the rules by which a meeting of their leaves counts.
struct ScannedPair {
    ScannedPair() = default;
    CAROM_INLINE ScannedPair(const ScanInput& input, IdPair indices)
        : a(&input.state.bodies[indices.a]), b(&input.state.bodies[indices.b]),
          ids{BodyId{indices.a, a->generation}, BodyId{indices.b, b->generation}}, zero(zeroOf(*a, *b)) {
        const Report report = a->report | b->report;
        if (hasAny(report, Report::Contacts) && (a->type != BodyType::Static || b->type != BodyType::Static)) {
            wishes = reporting::contacts;
            mayPass = a->tree->oneWay || b->tree->oneWay || input.runtime.veto.concerns(*a, *b);
            sweepsContacts = !a->isDynamic() && !b->isDynamic();
        }
        // The bits up to TouchStamp::Surfaces are left for the leaves. One of the next two is set, so that no stamp is
        // TouchStamp::None.
        m_stamp = ((a->armings + b->armings) << 2U | (mayPass ? 2U : 1U)) * 2 * surfacesBit;
        wishes |= hasAny(report, Report::Overlaps) ? reporting::overlaps : 0;
        wishes |= input.state.mayMeet(indices.a, indices.b) ? 0 : reporting::refused;
    }

    [[nodiscard]] bool reportsContacts() const { return (wishes & reporting::contacts) != 0; }
    [[nodiscard]] bool isSwept() const { return a->tree->sweepsMotion || b->tree->sweepsMotion || sweepsContacts; }

    [[nodiscard]] Purposes purposesOf(const Leaf& first, const Leaf& second) const {
        return reporting::table[wishes][bitsOf(first.role)][bitsOf(second.role)];
    }
    /// Solids that pass through each other make no contact, but can still be a sensor and what it senses.
    [[nodiscard]] Purposes purposesInPassing(const Leaf& first, const Leaf& second) const {
        return reporting::table[wishes & ~reporting::contacts][bitsOf(first.role)][bitsOf(second.role)];
    }

    /// Those of the purposes for which two leaves are followed along their paths.
    [[nodiscard]] CAROM_INLINE Purposes sweptShare(Purposes purposes, const Leaf& first, const Leaf& second) const {
        const auto senses = [](const Leaf& leaf) {
            return hasAny(leaf.role, Role::Sensor) && leaf.sweep != Sweep::None;
        };
        const unsigned strikers =
            purposes.strikers() & ((first.sweep != Sweep::None ? 1U : 0U) | (second.sweep != Sweep::None ? 2U : 0U));
        const bool swept = purposes.make(TouchKind::Contact)  ? sweepsContacts
                           : purposes.make(TouchKind::Sensor) ? senses(first) || senses(second)
                                                              : strikers != 0;
        return (swept ? purposes : Purposes{}).withStrikers(strikers);
    }
    [[nodiscard]] Purposes sweptPurposesOf(const Leaf& first, const Leaf& second) const {
        return sweptShare(purposesOf(first, second), first, second);
    }

    /// Of a weapon of the first body if `side` is 0, and of the second if it is 1.
    [[nodiscard]] StrikeLog::Key keyOfStrike(std::size_t side, PartRef weapon) const {
        return {ids[side], ids[side ^ 1U], weapon};
    }

    /// It is never that of any touch if some solids may pass.
    [[nodiscard]] TouchStamp stampOf(Purposes purposes, bool hasSurfaces) const {
        return static_cast<TouchStamp>(m_stamp + bitIf(hasSurfaces) * surfacesBit + purposes.bits());
    }

    /// False if a sweep could only find a touch that has begun already.
    [[nodiscard]] bool isWorthSweeping(const ScanInput& input, const Leaf& first, const Leaf& second) const {
        const Purposes purposes = sweptPurposesOf(first, second);
        return purposes.strikers() != 0 || isUndecided(input, first, second) ||
               (purposes.makeTouch() && !earlier->has(ids, purposes.touch(), first.part, second.part));
    }

    /// Whether two leaves are solids that may make a contact or pass through each other, by how they meet.
    [[nodiscard]] bool isUndecided(const ScanInput& input, const Leaf& first, const Leaf& second) const {
        return mayPass && areSolid(first, second) &&
               (first.isOneWay() || second.isOneWay() || isRefused(input, first, second));
    }

    [[nodiscard]] bool passes(const ScanInput& input, const Leaf& first, const Leaf& second, Vec2 normal,
                              float depth) const {
        return isRefused(input, first, second) || !blocks(*a, first.oneWay, *b, second.oneWay, normal, depth, false);
    }

    const Body* a = nullptr;
    const Body* b = nullptr;
    std::array<BodyId, 2> ids{};
    Point zero;                          ///< See zeroOf().
    const TouchTable* earlier = nullptr; ///< Has their touches of the last step. Only a sweep needs it.
    unsigned wishes = 0;                 ///< See namespace reporting.
    bool mayPass = false;                ///< Some of their solids may pass through each other.
    bool sweepsContacts = false;         ///< No solver reports their contacts.

private:
    static constexpr auto surfacesBit = static_cast<std::uint32_t>(TouchStamp::Surfaces);
    static_assert(surfacesBit == 1U << Purposes::bitCount);

    [[nodiscard]] bool isRefused(const ScanInput& input, const Leaf& first, const Leaf& second) const {
        const ContactVeto& veto = input.runtime.veto;
        return veto.concerns(*a, *b) && veto.hasRefused({ids[0].index, ids[1].index}, first.part, second.part);
    }

    std::uint32_t m_stamp = 0; // The bits of a TouchStamp that all their leaves share.
};

} // namespace carom::detail
