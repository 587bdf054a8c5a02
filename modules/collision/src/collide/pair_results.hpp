#pragma once

#include "collide/findings.hpp"

namespace carom::detail {

/// A step's pairs and contacts, and an edge for each contact.
struct PairLists : ContactSet {
    std::vector<ContactEdge> edges;

    /// The first number is that of the pairs, and the second that of the contacts.
    void resize(IdPair sizes) {
        resizeAmply(pairs, sizes.a);
        resizeAmply(contacts, sizes.b);
        resizeAmply(edges, sizes.b);
    }
};

/// The pairs that one chunk of a step has found to be near each other, with their contacts. Of those that it keeps from
/// the last step it only takes a note, so that they are copied just once, by moveTo().
class PairResults {
public:
    /// `old` has the last step's pairs. Impulses are scaled to substeps of `substep` seconds. `whole` is null for one
    /// of several chunks, which cannot know its place in the step's lists yet.
    void start(ContactSet& old, std::uint32_t pairs, float substep, PairLists* whole);

    /// Leaves the old lists as they are, for the game may read them meanwhile.
    void leaveOldLists() { m_inPlace = false; }

    /// Adds one of the old pairs. The second of `slots` is `none` unless that body is dynamic.
    void keep(const BodyPair& earlier, IdPair slots, Vec2 pivot, const Straying& straying) {
        add(&earlier, earlier.contacts.size(), slots, pivot, straying);
    }
    /// Adds the last pair of `made`.
    void addLastMade(IdPair slots, Vec2 pivot, const Straying& straying) {
        add(nullptr, made.pairs.back().contacts.size(), slots, pivot, straying);
    }
    /// A chunk that is alone moves its pairs to the step's lists while they are in the cache. For as long as each has
    /// the place that it had, as in a pile at rest, it only brings the old lists up to date.
    void flush();
    /// Whether that was so to the end. The old lists then hold the step's pairs and contacts, and perhaps more.
    [[nodiscard]] bool isInPlace() const { return m_inPlace; }

    /// How many pairs and contacts were added in all.
    [[nodiscard]] IdPair sizes() const { return m_sizes; }
    /// Writes the pairs, contacts and edges that it still has to the step's lists, from these places on.
    void moveTo(ContactSet& lists, std::span<ContactEdge> edges, IdPair places);

    ContactSet made; ///< Of the pairs that it still has, those that it did not keep.
    std::vector<NearMiss> nearMisses;

private:
    struct Entry {
        Straying straying;
        Vec2 pivot;
        IdPair slots{};
        const BodyPair* earlier = nullptr; // Null for the next of `made`.
    };

    void add(const BodyPair* earlier, std::uint32_t contacts, IdPair slots, Vec2 pivot, const Straying& straying) {
        m_entries[m_count++] = {straying, pivot, slots, earlier};
        ++m_sizes.a;
        m_sizes.b += contacts;
    }

    [[nodiscard]] bool keepsPlaces() const;

    ContactSet* m_old = nullptr;
    PairLists* m_whole = nullptr;
    bool m_inPlace = false;
    float m_substep = 0;
    std::vector<Entry> m_entries;
    std::size_t m_count = 0; // Of those that are in use.
    IdPair m_sizes{};
    IdPair m_flushed{};
};

} // namespace carom::detail
