/// From what parts were seen to do in a step to the touches that began and ended.
#pragma once

#include "report/touches.hpp"

namespace carom::detail {

/// What became of the touches of some bodies.
///
/// The processor cannot predict whether the next touch began, lasted or ended. So old touches and sightings are first
/// turned into entries of one form, each kind in a loop of its own, and those are merged with no branch.
class TouchChanges {
public:
    /// Makes room for calls of find() with so many touches and sightings in all.
    void reserveScratch(std::size_t count);
    void clear();
    /// Merges the sorted touches of the last step with the sightings of this one, and adds to the arrays below. The
    /// sightings must be in the order of their bodies. `gaps` has one for each of `before`: see TouchTable::gaps.
    void find(const State& state, std::span<const TouchRecord> before, const float* gaps, std::span<Sighting> seen);

    std::vector<TouchRecord> touches; ///< Those that last.
    std::vector<TouchEvent> partEvents;
    std::vector<TouchEvent> bodyEvents;

private:
    /// A number of touches and one of events, which are added in one instruction.
    struct Tally {
        std::uint64_t both = 0;

        static Tally of(std::uint32_t touches, std::uint32_t events) {
            return {std::uint64_t{events} << 32U | touches};
        }
        [[nodiscard]] std::uint32_t touches() const { return static_cast<std::uint32_t>(both); }
        [[nodiscard]] std::uint32_t events() const { return static_cast<std::uint32_t>(both >> 32U); }
        Tally operator+(Tally other) const { return {both + other.both}; }
    };

    /// What becomes of an old touch that has no sighting, or of the sightings of two parts.
    struct Entry {
        TouchKey key;
        const TouchRecord* touch = nullptr; ///< If it lasts.
        Tally yield;                        ///< What it adds to the lists.
        std::uint32_t notice = 0;           ///< Of its first event. That of a second one follows it.
    };

    /// An event that is yet to be written out.
    struct Notice {
        const TouchRecord* touch = nullptr;
        Frame contact; ///< The point and the normal.
        float time = 0;
        float impulse = 0;
        TouchPhase phase = TouchPhase::Begin;
    };

    /// The sightings of two parts.
    struct Run {
        const Sighting* nearest = nullptr;
        const Sighting* last = nullptr;
    };

    /// How far the merge was when it came to a group.
    struct GroupStart {
        Tally total;
        const Entry* old = nullptr;
    };

    void findByMerging(const State& state, std::span<const TouchRecord> before, const float* gaps,
                       std::span<Sighting> seen);
    void enterOld(const State& state, std::span<const TouchRecord> before, const float* gaps);
    void sortSightings(std::span<Sighting> seen);
    void enterSightings(std::span<const Sighting> seen);
    [[nodiscard]] std::span<const GroupStart> merge(const float* gaps);
    void reconcile(const Entry& old, float gap, Entry& seen);
    std::uint32_t noteEnd(const TouchRecord& touch, float time);
    void addEvents(std::span<const GroupStart> groups);
    void addBodyEvents(std::span<const TouchEvent> events, bool touchedBefore, bool touchesNow);

    // These are for one call of find(), and never shrink.
    std::vector<Entry> m_old; // Both lists of entries end with one whose key is above all others.
    std::vector<Entry> m_seen;
    std::vector<Run> m_runs; // For each of m_seen.
    std::vector<std::uint32_t> m_unrenewed;
    std::vector<Notice> m_notices;
    std::uint32_t m_noticeCount = 0;
    // What the merge puts in order.
    std::vector<const TouchRecord*> m_lasting;
    std::vector<std::uint32_t> m_order; // Of the notices.
    std::vector<GroupStart> m_groups;
};

} // namespace carom::detail
