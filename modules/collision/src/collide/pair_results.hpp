#pragma once

#include "collide/findings.hpp"
#include "simd/workers.hpp"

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
    /// Likewise, but it shortens no list, so that few records are cleared only to be overwritten.
    void lengthen(IdPair sizes) {
        const auto lengthenOne = [](auto& list, std::size_t size) {
            if (list.size() < size)
                resizeAmply(list, size);
        };
        lengthenOne(pairs, sizes.a);
        lengthenOne(contacts, sizes.b);
        lengthenOne(edges, sizes.b);
    }
};

/// The pairs that one chunk of a step has found to be near each other, with their contacts. Of those that it keeps from
/// the last step it only takes a note, so that they are copied at most once.
class PairResults {
public:
    /// `old` has the last step's pairs, of which this chunk may look at `own`. Impulses are scaled to substeps of
    /// `substep` seconds. `whole` must have an edge for each old contact.
    void start(ContactSet& old, Range own, PairLists& whole, Chunk chunk, std::uint32_t pairs, float substep);

    /// The chunk's share of the old pairs.
    [[nodiscard]] std::span<const BodyPair> oldPairs() const {
        return std::span{m_old->pairs}.subspan(m_own.begin, m_own.size());
    }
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
    /// For as long as each pair has the place that it had, as in a pile at rest, this brings the old lists up to date
    /// while they are in the cache. After that, a chunk that is alone moves its pairs to the step's lists. One of
    /// several cannot know its place in those yet, and keeps all its pairs for moveTo().
    void flush();
    /// Whether all had their places. The old lists then hold the chunk's pairs and contacts, from first() to end().
    [[nodiscard]] bool isInPlace() const { return m_inPlace; }

    /// The places of the chunk's first pair and contact, if the chunks before it are as long as they were.
    [[nodiscard]] IdPair first() const { return m_first; }
    /// Likewise those after its last.
    [[nodiscard]] IdPair end() const { return m_end; }
    /// Writes all the pairs, contacts and edges of one of several chunks to the step's lists, from these places on.
    void moveTo(IdPair places);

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
        ++m_end.a;
        m_end.b += contacts;
    }

    [[nodiscard]] bool keepsPlaces() const;
    /// Writes the entries that are not written yet.
    void write(ContactSet& lists, IdPair places);

    ContactSet* m_old = nullptr;
    Range m_own;
    PairLists* m_whole = nullptr;
    bool m_alone = false;
    bool m_inPlace = false;
    float m_substep = 0;
    std::vector<Entry> m_entries;
    std::size_t m_count = 0;       // Of those that are in use.
    std::size_t m_written = 0;     // Of those.
    std::size_t m_writtenMade = 0; // Of the pairs in `made`.
    IdPair m_first{};
    IdPair m_flushed{};
    IdPair m_end{};
};

} // namespace carom::detail
