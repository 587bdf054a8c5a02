#pragma once

#include <carom/collision/body.hpp>

#include <vector>

namespace carom::detail {

struct State;

/// The pairs of bodies that pass through each other. It is a flat hash table, so that a snapshot copies it at once.
/// Entries of bodies that are gone match nothing, and are dropped when the table fills. Nothing depends on its order.
class IgnoredPairs {
public:
    struct Entry {
        BodyId a; ///< The lower handle. Null in an empty place.
        BodyId b;
        std::uint32_t holds = 0; ///< Reasons other than the game's word, such as joints.
        bool byGame = false;     ///< See World::setPairIgnored.

        [[nodiscard]] bool isIgnored() const { return holds > 0 || byGame; }
    };

    /// A blank entry if there is none.
    [[nodiscard]] Entry find(BodyId a, BodyId b) const {
        return m_entries.empty() ? Entry{} : m_entries[placeOf(a, b)];
    }
    /// A quick test on two bodies' indices. If it is false they have no entry.
    [[nodiscard]] bool mayHave(std::uint32_t a, std::uint32_t b) const {
        return std::max(a, b) < m_partners.size() && (m_partners[a] >> b % 64 & m_partners[b] >> a % 64 & 1U) != 0;
    }
    /// Adds the entry if there is none.
    Entry& at(const State& state, BodyId a, BodyId b);
    /// With blank and outdated ones among them.
    [[nodiscard]] std::span<const Entry> entries() const { return m_entries; }

private:
    /// Its place, or the empty one where it would go.
    [[nodiscard]] std::size_t placeOf(BodyId a, BodyId b) const;
    void makeRoom(const State& state);
    void notePartners(const Entry& entry);

    std::vector<Entry> m_entries;
    std::vector<std::uint64_t> m_partners; // By body: a bit for the index of each partner, modulo 64.
    std::size_t m_count = 0;
};

} // namespace carom::detail
