/// What lasts from one step's contacts to the next.
#pragma once

#include "hitbox/part_table.hpp"
#include "simd/pair_batch.hpp"

#include <carom/collision/material.hpp>

namespace carom::detail {

struct ContactPoint {
    Vec2 anchor;       ///< From the first body's pivot, along the world's axes.
    float gap = 0;     ///< When the leaves were last tested.
    float impulse = 0; ///< Of the last substep.
};

/// The materials of two leaves, combined.
struct ContactMaterial {
    float friction = 0;
    float restitution = 0;
    float beltSpeed = 0;    ///< px/s along perpendicular(normal) at which the second body moves without slipping.
    float rollingLever = 0; ///< px: the most torque against rolling, for each unit of normal force.
    MaterialId idA = 0;
    MaterialId idB = 0;
};

/// Two solid leaves that the resting solver keeps apart.
struct LeafContact {
    std::uint64_t leafA = 0;
    std::uint64_t leafB = 0;
    PartRef partA = nullptr;
    PartRef partB = nullptr;
    Vec2 normal;
    std::array<ContactPoint, 2> points{};
    float slideImpulse = 0;   ///< Of the last substep.
    float rollingImpulse = 0; ///< Likewise.
    float total = 0;          ///< Along the normal, over the last step.
    std::uint32_t count = 0;  ///< Of points.
    ContactMaterial material{};
    /// px/s at which posing alone parts the leaves at each point. Its share along the surface is in the belt speed.
    std::array<float, 2> posedSpeeds{};

    [[nodiscard]] Vec2 middle() const { return (points[0].anchor + points[count - 1U].anchor) / 2; }
};

/// The contacts of two bodies are sorted by this.
inline constexpr auto leafIdsOf = [](const LeafContact& contact) { return std::pair{contact.leafA, contact.leafB}; };

/// Of the contacts of two bodies, that of the leaves with these ids; null if there is none.
CAROM_INLINE const LeafContact* contactOf(std::span<const LeafContact> contacts, std::uint64_t a, std::uint64_t b) {
    const std::pair ids{a, b};
    if (contacts.size() > 1) [[unlikely]]
        contacts = {std::ranges::lower_bound(contacts, ids, {}, leafIdsOf), contacts.end()};
    return !contacts.empty() && leafIdsOf(contacts[0]) == ids ? contacts.data() : nullptr;
}

struct ContactSet {
    std::vector<BodyPair> pairs; ///< Sorted by their bodies.
    std::vector<LeafContact> contacts;

    [[nodiscard]] std::span<LeafContact> of(const BodyPair& pair) {
        return std::span{contacts}.subspan(pair.contacts.begin, pair.contacts.size());
    }
    [[nodiscard]] std::span<const LeafContact> of(Range range) const {
        return std::span{contacts}.subspan(range.begin, range.size());
    }
    [[nodiscard]] std::span<const LeafContact> of(const BodyPair& pair) const { return of(pair.contacts); }

    void clear() {
        pairs.clear();
        contacts.clear();
    }

    BodyPair& add(const BodyPair& pair, std::span<const LeafContact> itsContacts) {
        BodyPair& added = pairs.emplace_back(pair);
        added.contacts = {countOf(contacts), countOf(contacts) + countOf(itsContacts)};
        for (const LeafContact& contact : itsContacts)
            contacts.push_back(contact);
        return added;
    }

    /// Null if there is none.
    [[nodiscard]] const BodyPair* find(IdPair bodies) const {
        const BodyPair* found =
            lastUpTo(std::span{pairs}, keyOf(bodies), [](const BodyPair& pair) { return keyOf(pair.bodies); });
        return found != nullptr && found->bodies == bodies ? found : nullptr;
    }
};

/// The gap at a contact point now.
inline float gapOf(const BodyPair& pair, Vec2 normal, const ContactPoint& point) {
    return point.gap + dot(pair.drift, normal) + pair.turnedB * cross(point.anchor - pair.offset, normal) -
           pair.turnedA * cross(point.anchor, normal);
}

} // namespace carom::detail
