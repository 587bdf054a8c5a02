#pragma once

#include "hitbox/part_table.hpp"
#include "model/hash_chains.hpp"

#include <carom/collision/body.hpp>

#include <bit>

namespace carom::detail {

struct State;

/// When each Hit part last struck each target. Under the null target: when the part was last re-armed.
/// Its entries are in the order of their first strikes, so those of the fights in progress lie together in the cache.
/// No result depends on that order.
class StrikeLog {
public:
    struct Key {
        BodyId attacker;
        BodyId target;
        PartRef weapon = nullptr;

        /// 0 if the two are equal. It has no branch.
        [[nodiscard]] std::uint64_t differenceTo(const Key& other) const {
            return (wordOf(attacker) ^ wordOf(other.attacker)) | (wordOf(target) ^ wordOf(other.target)) |
                   (wordOf(weapon) ^ wordOf(other.weapon));
        }
        bool operator==(const Key& other) const { return differenceTo(other) == 0; }
    };

    /// The place at which to start looking for a key. It asks the cache for that entry.
    [[nodiscard]] CAROM_INLINE std::uint32_t guess(const Key& key) const {
        if (m_entries.empty())
            return 0;
        const std::uint32_t place = m_chains.headOf(hashOf(key));
        fetch(m_entries[place]);
        return place;
    }
    /// The time that was last noted for a key, or -1. `place` is its guess().
    [[nodiscard]] CAROM_INLINE double when(const Key& key, std::uint32_t place) const {
        return m_entries.empty() ? -1 : m_entries[placeOf(key, place)].when;
    }
    [[nodiscard]] double when(const Key& key) const { return when(key, guess(key)); }
    /// Notes a time on State::clock, by default the present.
    void note(const State& state, const Key& key, std::optional<double> time = {});

    /// Makes as much room as another log has, so that copies of that one allocate only when it does.
    void reserveLike(const StrikeLog& other) { reserve(other.room()); }

    struct alignas(32) Entry {
        Key key;
        double when = -1;

        /// False if its swing is over, or a body is gone.
        [[nodiscard]] bool isRelevant(const State& state) const;
    };
    /// With a blank one and outdated ones among them.
    [[nodiscard]] std::span<const Entry> entries() const { return m_entries; }

private:
    static constexpr std::size_t bucketsPerEntry = 2; // Or more.

    static std::uint64_t hashOf(const Key& key) {
        return hashedWith(hashedWith(hashedWith(0, wordOf(key.attacker)), wordOf(key.target)), wordOf(key.weapon));
    }
    /// Its place, or that of the blank entry.
    [[nodiscard]] CAROM_INLINE std::size_t placeOf(const Key& key, std::uint32_t guessed) const {
        return m_chains.find(guessed, [&](std::size_t place) { return key.differenceTo(m_entries[place].key); });
    }
    [[nodiscard]] std::size_t room() const { return m_chains.buckets() / bucketsPerEntry; }
    void reserve(std::size_t entries) {
        m_entries.reserve(entries);
        m_chains.reserve(entries, bucketsPerEntry * entries);
    }
    void makeRoom(const State& state);

    std::vector<Entry> m_entries; // The first is blank.
    HashChains m_chains;
};

} // namespace carom::detail
