#pragma once

#include "impacts/impact_stage.hpp"

#include <atomic>

namespace carom::detail {

/// Lets impacts be resolved out of order, and still give the bits that one queue would.
///
/// A body whose path changes becomes a *member*. Members whose boxes meet at any time in the step are in one *cluster*,
/// and two clusters cannot affect each other. Impacts are resolved in *trials*, each with a queue of its own. A cluster
/// that meets a body which its trial may not look at is *in doubt*. It is undone, and tried again in the next round
/// together with all that it met.
///
/// The first round has a trial for each region of the world, and those run at one time. Each later round has one.
class Clusters {
public:
    class Trial;

    explicit Clusters(ImpactStage& stage) : m_stage(stage) {}

    /// There can then be so many members.
    void start(std::uint32_t members);
    /// Starts the next round, by undoing each cluster that a trial has in doubt. Returns how many members that undid.
    std::size_t nextRound(std::span<Apart<Trial>> trials);
    /// Whether the last call of that undid the body.
    [[nodiscard]] bool isUndone(std::uint32_t slot) const {
        return m_memberOf[slot] != none && m_rounds[m_memberOf[slot]] == m_round;
    }
    [[nodiscard]] unsigned round() const { return m_round; }

    /// Whether a trial has met what cannot be undone, or has run out of room.
    [[nodiscard]] bool hasFailed() const { return m_failed.load(std::memory_order_relaxed); }
    void undoAll();

private:
    /// A body as it was before its first impact, and its place in a cluster.
    struct Member {
        Rect covered; // Around all its boxes in the latest round.
        std::uint32_t slot = 0;
        std::uint32_t parent = 0; // Another of its cluster, or itself if it is the root.
        std::uint32_t next = 0;   // In a ring of all of its cluster.
        PathBoxes::Mark mark;
        // Of its Motion, which still began where the step did.
        Vec2 velocity;
        float spin = 0;
        Vec2 acceleration;
        Reaction reaction;
        Track track{};
    };

    std::uint32_t rootOf(std::uint32_t member);
    void unite(std::uint32_t a, std::uint32_t b);
    void undo(std::uint32_t index);

    ImpactStage& m_stage;
    std::vector<std::uint32_t> m_memberOf; // By slot, or `none`.
    std::vector<Member> m_members;
    std::vector<std::uint8_t> m_rounds; // By member: the latest in which it took part.
    std::uint8_t m_round = 0;
    std::atomic<bool> m_failed = false;
};

/// What one thread notes in its trials of a step.
class Clusters::Trial {
public:
    explicit Trial(Clusters& clusters) : m_clusters(clusters), m_stage(clusters.m_stage) {}

    /// Forgets the last step. So many impacts then allocate nothing.
    void start(std::size_t impacts);
    /// Starts a trial whose new members take the places in `room`. It may look at the dynamic bodies whose pivots began
    /// the step in `region`, or at all if it has none.
    void begin(Range room, std::optional<Rect> region);

    /// Call it before an impact changes anything. Returns false if the round has failed.
    bool enrol(const Body& a, const Body& b, const ImpactResults& results);
    void fail() { m_clusters.m_failed.store(true, std::memory_order_relaxed); }
    [[nodiscard]] bool hasFailed() const { return m_clusters.hasFailed(); }
    /// Call it when a member's box has changed, in place of filing it.
    void cover(std::uint32_t slot);
    [[nodiscard]] const Rect& coveredBy(std::uint32_t slot) const {
        return m_clusters.m_members[m_clusters.m_memberOf[slot]].covered;
    }
    /// Takes what a search of `box` has found for the last impact, whose members have the slots `struck`. It joins the
    /// clusters that meet there, and drops the slots that this trial may not look at.
    void screen(const Rect& box, IdPair struck, std::vector<std::uint32_t>& found);
    void prefetch(std::uint32_t slot) const { fetch(m_clusters.m_memberOf[slot]); }

    /// Drops from the results those of the impacts that were undone.
    void keepValid(ImpactResults& results) const;

private:
    friend Clusters;

    /// One impact, and how large the results were before it.
    struct Deed {
        std::uint32_t member = 0;
        std::uint32_t round = 0;
        std::uint32_t pushes = 0;
        std::uint32_t corners = 0;
        std::uint32_t heldBodies = 0;
    };

    std::uint32_t memberFor(std::uint32_t slot);
    /// screen() for one slot.
    bool isBarred(const Rect& box, std::uint32_t slot);
    void doubt(std::uint32_t member);

    Clusters& m_clusters;
    ImpactStage& m_stage;
    Range m_room;
    std::optional<Rect> m_region;
    std::vector<Deed> m_deeds;
    std::vector<std::uint32_t> m_doubted; // Members.
};

} // namespace carom::detail
