#pragma once

#include "hitbox/part_table.hpp"
#include "model/hash_chains.hpp"

#include <carom/collision/body.hpp>

#include <bit>

namespace carom::detail {

struct State;
struct Tree;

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

    /// Whether the part may strike the target in the step that has just ended.
    [[nodiscard]] bool isArmed(const State& state, const Key& key) const;
    /// Whether the log has an entry that is neither of an earlier swing nor older than the attacker's interval.
    [[nodiscard]] bool isCurrent(const State& state, const Key& key) const;
    static std::uint64_t hashOf(const Key& key) {
        return hashedWith(hashedWith(hashedWith(0, wordOf(key.attacker)), wordOf(key.target)), wordOf(key.weapon));
    }
    /// A look-up misses the cache twice. These ask for what it will read, in that order.
    void prefetchBucket(std::uint64_t hash) const {
        if (!m_entries.empty())
            fetch(m_chains.headOf(hash));
    }
    void prefetchEntry(std::uint64_t hash) const {
        if (!m_entries.empty())
            fetch(m_entries[m_chains.headOf(hash)]);
    }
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

    /// Its place, or that of the blank entry.
    [[nodiscard]] std::size_t placeOf(const Key& key) const {
        return m_chains.find(m_chains.headOf(hashOf(key)),
                             [&](std::size_t place) { return key.differenceTo(m_entries[place].key); });
    }
    [[nodiscard]] double when(const Key& key) const { return m_entries.empty() ? -1 : m_entries[placeOf(key)].when; }
    [[nodiscard]] std::size_t room() const { return m_chains.buckets() / bucketsPerEntry; }
    void reserve(std::size_t entries) {
        m_entries.reserve(entries);
        m_chains.reserve(entries, bucketsPerEntry * entries);
    }
    void makeRoom(const State& state);

    std::vector<Entry> m_entries; // The first is blank.
    HashChains m_chains;
};

/// Whether a clash has ended the swing of a key's weapon.
[[nodiscard]] bool isStopped(const State& state, const StrikeLog::Key& key);
/// Starts a new swing of one Hit part, at a time on State::clock.
void rearmWeapon(State& state, std::uint32_t body, PartRef weapon, double time);
/// Likewise of each Hit part that one tree has and the tree before it had not.
void rearmNewWeapons(State& state, std::uint32_t body, const Tree& before, const Tree& tree, double time);
/// Likewise of all the body's parts.
void rearmBody(State& state, std::uint32_t body, double time);

} // namespace carom::detail
