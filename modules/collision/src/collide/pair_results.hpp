#pragma once

#include "collide/findings.hpp"
#include "model/tolerances.hpp"

namespace carom::detail {

/// What is new about a pair whose contacts are kept from the last step.
struct PairDrift {
    Vec2 pivot;
    Vec2 drift;
    float turnedA = 0;
    float turnedB = 0;

    void applyTo(BodyPair& pair) const {
        pair.pivot = pivot;
        pair.drift = drift;
        pair.turnedA = turnedA;
        pair.turnedB = turnedB;
    }
};

/// The pairs that one chunk of a step has found to be near each other, with their contacts.
///
/// A chunk that is alone builds the step's lists at once. One of several cannot know its place in those yet. It only
/// notes which pairs of the last step it keeps, so that they are copied just once, by moveTo().
class PairResults {
public:
    /// `old` has the last step's pairs. Impulses are scaled to substeps of `substep` seconds.
    void start(const ContactSet& old, std::uint32_t pairs, float substep, bool isAlone);

    /// Adds one of the old pairs. The second of `slots` is `none` unless that body is dynamic.
    CAROM_INLINE void keep(const BodyPair& earlier, const PairDrift& drift, IdPair slots) {
        if (m_isAlone) {
            drift.applyTo(made.add(earlier, m_old->of(earlier)));
            return addLastMade(slots);
        }
        m_entries.push_back({&earlier, slots, drift});
        m_keptContacts += earlier.contacts.size();
    }

    /// Adds the last pair of `made`.
    CAROM_INLINE void addLastMade(IdPair slots) {
        if (!m_isAlone)
            return m_entries.push_back({nullptr, slots, {}});
        BodyPair& pair = made.pairs.back();
        finish(pair, made.of(pair), countOf(made.pairs) - 1, slots,
               [&]() -> ContactEdge& { return edges.emplace_back(); });
    }

    /// Of all that were added so far.
    [[nodiscard]] std::uint32_t contactCount() const { return countOf(made.contacts) + m_keptContacts; }
    /// Likewise, but only for one of several chunks.
    [[nodiscard]] std::uint32_t pairCount() const { return countOf(m_entries); }

    /// For one of several chunks: writes its pairs, contacts and edges to the step's lists, from these places on.
    void moveTo(ContactSet& all, std::span<ContactEdge> allEdges, std::uint32_t firstPair, std::uint32_t firstContact);

    ContactSet made;                ///< All of a chunk that is alone. Otherwise, the pairs that it did not keep.
    std::vector<ContactEdge> edges; ///< Only of a chunk that is alone.
    std::vector<NearMiss> nearMisses;

private:
    struct Entry {
        const BodyPair* earlier = nullptr; // Null for the next of `made`.
        IdPair slots{};
        PairDrift drift;
    };

    void rescale(BodyPair& pair, std::span<LeafContact> contacts) const;

    /// For a pair that is at `place` in the step's list. Fills in an edge for each of its contacts.
    template <typename NextEdge>
    CAROM_INLINE void finish(BodyPair& pair, std::span<LeafContact> contacts, std::uint32_t place, IdPair slots,
                             const NextEdge& nextEdge) const {
        if (pair.substep != m_substep) [[unlikely]]
            rescale(pair, contacts);
        for (const LeafContact& contact : contacts) {
            const auto& [first, second] = contact.points;
            const ContactMaterial& material = contact.material;
            const float flatness = std::max(1 - std::abs(first.gap - second.gap) / tolerance::flatTilt, 0.F);
            const float load = (first.impulse + second.impulse) * flatness * static_cast<float>(contact.count - 1);
            ContactEdge& edge = nextEdge();
            edge.a = slots.a;
            edge.b = slots.b;
            edge.pair = place;
            edge.flatLoad = contact.normal * load;
            edge.wasGrounded = pair.grounded;
            edge.deep = slots.b != none && first.gap < -tolerance::deepOverlap;
            edge.bouncy = material.restitution > 0;
            edge.extended = pair.posed || material.beltSpeed != 0 || material.rollingLever > 0;
        }
    }

    const ContactSet* m_old = nullptr;
    float m_substep = 0;
    bool m_isAlone = true;
    std::vector<Entry> m_entries;
    std::uint32_t m_keptContacts = 0;
};

} // namespace carom::detail
