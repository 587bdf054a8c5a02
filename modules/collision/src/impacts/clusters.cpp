#include "impacts/clusters.hpp"

#include "impacts/regions.hpp"
#include "simd/picking.hpp"

#include <utility>

namespace carom::detail {

void Clusters::start(std::uint32_t members) {
    refill(m_memberOf, m_stage.tracks.size(), none);
    if (members > m_members.size()) {
        resizeAmply(m_members, members);
        resizeAmply(m_rounds, members);
    }
    m_round = 0;
    m_failed = false;
}

std::uint32_t Clusters::rootOf(std::uint32_t member) {
    while (m_members[member].parent != member)
        member = m_members[member].parent = m_members[m_members[member].parent].parent;
    return member;
}

void Clusters::unite(std::uint32_t a, std::uint32_t b) {
    a = rootOf(a);
    b = rootOf(b);
    m_members[b].parent = a;
    // This splices the two rings. If both are the same, it changes nothing.
    std::swap(m_members[a].next, m_members[b].next);
}

void Clusters::undo(std::uint32_t index) {
    Member& member = m_members[index];
    m_rounds[index] = m_round;
    m_stage.paths.motions[member.slot] = {
        .velocity = member.velocity, .spin = member.spin, .acceleration = member.acceleration};
    m_stage.paths.reactions[member.slot] = member.reaction;
    m_stage.tracks[member.slot] = member.track;
    m_stage.boxes.restore(member.slot, member.mark);
    member.covered = member.mark.box;
}

std::size_t Clusters::nextRound(std::span<Apart<Trial>> trials) {
    ++m_round;
    std::size_t undone = 0;
    for (Trial& trial : trials) {
        for (const std::uint32_t doubted : trial.m_doubted) {
            for (std::uint32_t member = doubted; m_rounds[member] != m_round; member = m_members[member].next) {
                undo(member);
                ++undone;
            }
        }
        trial.m_doubted.clear();
    }
    return undone;
}

void Clusters::undoAll() {
    ++m_round;
    for (const std::uint32_t member : m_memberOf) {
        if (member != none)
            undo(member);
    }
}

void Clusters::Trial::start(std::size_t impacts) {
    m_deeds.clear();
    m_doubted.clear();
    reserveAmply(m_deeds, impacts);
    reserveAmply(m_doubted, impacts);
}

void Clusters::Trial::begin(Range room, std::optional<Rect> region) {
    m_room = room;
    m_region = region;
}

std::uint32_t Clusters::Trial::memberFor(std::uint32_t slot) {
    std::uint32_t& index = m_clusters.m_memberOf[slot];
    if (index != none)
        return index;
    index = m_room.begin++;
    claim(m_clusters.m_members, std::min(index + 6, m_room.end - 1));
    Member& member = m_clusters.m_members[index];
    member.covered = m_stage.boxes[slot];
    member.slot = slot;
    member.parent = member.next = index;
    member.mark = m_stage.boxes.markOf(slot);
    const Motion& motion = m_stage.paths.motions[slot];
    member.velocity = motion.velocity;
    member.spin = motion.spin;
    member.acceleration = motion.acceleration;
    member.reaction = m_stage.paths.reactions[slot];
    member.track = m_stage.tracks[slot];
    m_clusters.m_rounds[index] = m_clusters.m_round;
    return index;
}

bool Clusters::Trial::enrol(const Body& a, const Body& b, const ImpactResults& results) {
    if (m_room.size() < 2) {
        fail();
        return false;
    }
    const std::uint32_t member = memberFor(a.slot);
    if (b.isDynamic())
        m_clusters.unite(member, memberFor(b.slot));
    m_deeds.push_back(
        {member, m_clusters.m_round, countOf(results.pushes), countOf(results.corners), results.heldBodies});
    return true;
}

void Clusters::Trial::doubt(std::uint32_t member) {
    if (m_doubted.empty() || m_doubted.back() != member)
        m_doubted.push_back(member);
}

void Clusters::Trial::cover(std::uint32_t slot) {
    const std::uint32_t member = m_clusters.m_memberOf[slot];
    Rect& covered = m_clusters.m_members[member].covered;
    covered = merged(covered, m_stage.boxes[slot]);
    if (!m_stage.boxes.hasStrayedFar(slot))
        return;
    // The trials of other regions could not find it.
    if (m_region)
        doubt(member);
    else
        m_stage.boxes.file(slot, covered);
}

bool Clusters::Trial::isBarred(const Rect& box, std::uint32_t slot) {
    const PairFinder& finder = m_stage.boxes.finder();
    const std::uint32_t own = m_deeds.back().member;
    if (m_region && !isInRegion(*m_region, finder.flights[slot].linear())) {
        const bool isForeign = (finder.interests[slot].has & trait::dynamic) != 0;
        if (isForeign)
            doubt(own);
        return isForeign;
    }
    const std::uint32_t other = m_clusters.m_memberOf[slot];
    if (other == none || !meet(box, m_clusters.m_members[other].covered))
        return false;
    m_clusters.unite(own, other);
    const bool isFinished = m_clusters.m_rounds[other] != m_clusters.m_round;
    if (isFinished)
        doubt(own);
    return isFinished;
}

/// Most slots are in the region and no members, and need no closer look.
void Clusters::Trial::screen(const Rect& box, IdPair struck, std::vector<std::uint32_t>& found) {
    const std::span flights = m_stage.boxes.finder().flights;
    const std::span memberOf = m_clusters.m_memberOf;
    const Rect region = m_region.value_or(Rect{emptyRect.max, emptyRect.min});
    const auto isSuspect = [&](std::uint32_t i) {
        const std::uint32_t slot = found[i];
        const Vec2 room = lower(flights[slot].linear() - region.min, region.max - flights[slot].linear());
        const bool isInside = std::min(room.x, room.y) > 0;
        // Another thread may be making a member of a body outside the region.
        const std::uint32_t member = memberOf[selected(isInside, slot, struck.a)];
        return bitIf(member != none) & bitIf(slot != struck.a) & bitIf(slot != struck.b);
    };
    bool barsAny = false;
    forEachPicked(found.size(), isSuspect, [&](std::uint32_t i) {
        if (isBarred(box, found[i])) {
            found[i] = none;
            barsAny = true;
        }
    });
    if (barsAny)
        std::erase(found, none);
}

void Clusters::Trial::keepValid(ImpactResults& results) const {
    const Deed all{0, 0, countOf(results.pushes), countOf(results.corners), results.heldBodies};
    Deed kept = m_deeds.empty() ? all : m_deeds.front();
    for (std::size_t i = 0; i < m_deeds.size(); ++i) {
        const Deed& deed = m_deeds[i];
        const Deed& next = i + 1 < m_deeds.size() ? m_deeds[i + 1] : all;
        if (m_clusters.m_rounds[deed.member] != deed.round)
            continue;
        for (std::uint32_t push = deed.pushes; push < next.pushes; ++push)
            results.pushes[kept.pushes++] = results.pushes[push];
        for (std::uint32_t corner = deed.corners; corner < next.corners; ++corner)
            results.corners[kept.corners++] = results.corners[corner];
        kept.heldBodies += next.heldBodies - deed.heldBodies;
    }
    results.pushes.resize(kept.pushes);
    results.corners.resize(kept.corners);
    results.heldBodies = kept.heldBodies;
}

} // namespace carom::detail
