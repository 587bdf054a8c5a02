#pragma once

#include "geometry/math.hpp"
#include "hitbox/part_table.hpp"

#include <carom/collision/body.hpp>

#include <bit>

namespace carom::detail {

struct State;
struct Tree;

/// When each Hit part last struck each target. Under the null target: when the part was last re-armed.
/// It is a flat hash table, so that a snapshot copies it at once. Nothing depends on its order.
class StrikeLog {
public:
    struct Key {
        BodyId attacker;
        BodyId target;
        PartRef weapon = nullptr;

        bool operator==(const Key& other) const {
            return bits(attacker) == bits(other.attacker) && bits(target) == bits(other.target) &&
                   weapon == other.weapon;
        }
    };

    /// Whether the part may strike the target in the step that has just ended.
    [[nodiscard]] bool isArmed(const State& state, const Key& key) const;
    /// Whether the log has an entry that is neither of an earlier swing nor older than the attacker's interval.
    [[nodiscard]] bool isCurrent(const State& state, const Key& key) const;
    void prefetch(const Key& key) const {
        if (!m_entries.empty())
            fetch(m_entries[homeOf(key)]);
    }
    /// Notes a time on State::clock, by default the present.
    void note(const State& state, const Key& key, std::optional<double> time = {});

    struct alignas(32) Entry {
        Key key;
        double when = -1;
    };
    /// With blank and outdated ones among them.
    [[nodiscard]] std::span<const Entry> entries() const { return m_entries; }

private:
    static std::uint64_t bits(BodyId body) { return std::bit_cast<std::uint64_t>(body); }
    [[nodiscard]] std::size_t homeOf(const Key& key) const {
        constexpr std::uint64_t odd = 0x9E3779B97F4A7C15ULL;
        return ((bits(key.attacker) * odd + bits(key.target)) ^ key.weapon->key) * odd >> m_shift;
    }
    /// Its place, or the empty one where it would go.
    [[nodiscard]] std::size_t placeOf(const Key& key) const {
        std::size_t place = homeOf(key);
        while (m_entries[place].key != key && m_entries[place].key.weapon != nullptr)
            place = (place + 1) & (m_entries.size() - 1);
        return place;
    }
    [[nodiscard]] double when(const Key& key) const { return m_entries.empty() ? -1 : m_entries[placeOf(key)].when; }
    void makeRoom(const State& state);

    std::vector<Entry> m_entries;
    std::vector<Entry> m_kept; // Empty except within makeRoom().
    std::size_t m_count = 0;
    unsigned m_shift = 0; // A hash that is shifted right by this is a place in m_entries.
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
