#include "world/rigs.hpp"

#include <bit>
#include <utility>

namespace carom::detail {
namespace {

void fitLever(Body& body) {
    body.lever = body.tree->solid.empty() ? 0 : body.leverOf(body.tree->solid);
}

} // namespace

Rigs::Rig* Rigs::rigOf(std::uint32_t body) const {
    const std::uint32_t posing = m_state.details[body].posing;
    return posing != none ? m_rigs[posing].get() : nullptr;
}

void Rigs::add(std::uint32_t index) {
    m_state.posings.push_back({index, std::vector<PartPose>(m_state.details[index].form->parts()->all().size())});
    m_rigs.push_back(std::make_unique<Rig>(m_tools));
    build(countOf(m_rigs) - 1);
}

void Rigs::build(std::uint32_t place) {
    const std::uint32_t index = m_state.posings[place].body;
    Details& details = m_state.details[index];
    details.posing = place;
    m_moving.reserve(std::bit_ceil(m_rigs.size()));
    m_stale.reserve(std::bit_ceil(m_rigs.size()));
    listMoving(place);
    Body& body = m_state.bodies[index];
    body.tree = &show(index, *details.form, details.playback.frame);
    body.disc = false;
    fitLever(body);
}

void Rigs::remove(std::uint32_t index) {
    const std::uint32_t place = m_state.details[index].posing;
    if (place == none)
        return;
    m_state.bodies[index].tree = m_state.bodies[index].tree->rest;
    m_state.details[m_state.posings.back().body].posing = place;
    m_state.details[index].posing = none;
    std::swap(m_state.posings[place], m_state.posings.back());
    std::swap(m_rigs[place], m_rigs.back());
    m_state.posings.pop_back();
    m_rigs.pop_back();
}

void Rigs::adopt() {
    m_moving.clear();
    m_stale.clear();
    m_rigs.resize(m_state.posings.size());
    for (std::uint32_t place = 0; place < m_rigs.size(); ++place) {
        if (!m_rigs[place])
            m_rigs[place] = std::make_unique<Rig>(m_tools);
        build(place);
    }
}

void Rigs::listMoving(std::uint32_t place) {
    const Posing& posing = m_state.posings[place];
    Rig& rig = *m_rigs[place];
    rig.moving.count = 0;
    rig.moving.room.resize(posing.parts.size());
    rig.stale.room.resize(posing.parts.size());
    for (std::uint32_t slot = 0; slot < posing.parts.size(); ++slot) {
        if (posing.parts[slot].step == m_state.nextStep())
            rig.moving.room[rig.moving.count++] = slot;
    }
    if (rig.moving.count > 0)
        m_moving.push_back(posing.body);
}

const Tree& Rigs::show(std::uint32_t body, Form& form, std::uint32_t frame) {
    const std::uint32_t place = m_state.details[body].posing;
    std::vector<PartPose>& poses = m_state.posings[place].parts;
    if (const PartList& old = *m_state.details[body].form->parts(); &old != form.parts().get()) {
        std::vector<PartPose> kept;
        for (const PartRef part : form.parts()->all())
            kept.push_back(old.slotOf(part) != none ? poses[old.slotOf(part)] : PartPose{});
        poses = std::move(kept);
        listMoving(place);
    }
    Rig& rig = *m_rigs[place];
    rig.stale.count = 0;
    rig.posed.show(form.skeleton(frame), poses);
    return rig.posed.tree();
}

/// A game mostly poses its bodies in the same order every step, which is the order of their rigs. While it does, each
/// call fetches what the next ones will need.
void Rigs::prefetchAround(std::uint32_t place) {
    const bool isInOrder = std::exchange(m_lastPosed, place) + 1 == place;
    if (!isInOrder)
        m_rigs[place]->posed.prefetch();
    if (!isInOrder || place + 2 >= m_rigs.size())
        return;
    fetch(*m_rigs[place + 2]);
    const Posing& posing = m_state.posings[place + 1];
    const Rig& rig = *m_rigs[place + 1];
    fetch(m_state.bodies[posing.body]);
    fetch(m_state.details[posing.body]);
    fetch(rig.moving.room.front());
    fetchFirst(std::span{posing.parts}, BoneTurns::capacity);
    rig.posed.prefetch();
}

void Rigs::pose(std::uint32_t body, std::span<const std::uint32_t> slots, std::span<const Pose> poses, bool swept) {
    Posing& posing = m_state.posings[m_state.details[body].posing];
    Rig& rig = *m_rigs[m_state.details[body].posing];
    const std::uint64_t step = m_state.nextStep();
    const std::span<PartPose> parts = posing.parts;
    // A call that poses most of a body is the only one as a rule, so its tree is placed while it is in the cache.
    const bool posesMost = 2 * slots.size() > parts.size();
    if (posesMost)
        prefetchAround(m_state.details[body].posing);
    const std::span moving = rig.moving.room;
    std::uint32_t movingCount = rig.moving.count;
    std::uint32_t staleCount = posesMost ? countOf(parts) : rig.stale.count;
    const auto poseAll = [&](auto isSwept, auto listsStale) {
        const Pose* pose = poses.data();
        for (const std::uint32_t slot : slots) {
            PartPose& part = parts[slot];
            const Pose& next = *pose++;
            if (part.now.angle == next.angle && part.now.position == next.position && (isSwept || !part.movesIn(step)))
                continue;
            if (part.step != step) [[likely]] {
                part.from = part.now;
                part.step = step;
                moving[movingCount++] = slot;
            }
            part.now = next;
            if (!isSwept)
                part.from = next;
            if (listsStale && 2 * std::size_t{staleCount} < parts.size())
                rig.stale.room[staleCount++] = slot;
        }
    };
    // The usual call gets a loop of its own.
    if (swept && posesMost)
        poseAll(std::true_type{}, std::false_type{});
    else
        poseAll(swept, true);
    if (std::exchange(rig.moving.count, movingCount) == 0 && movingCount > 0) {
        posing.step = step;
        m_moving.push_back(body);
    }
    const bool wasStale = std::exchange(rig.stale.count, staleCount) > 0;
    if (posesMost) {
        placeStaleOf(body);
    } else if (!wasStale && staleCount > 0) {
        m_stale.push_back(body);
        m_anyStale.store(true, std::memory_order_relaxed);
    }
}

void Rigs::stop(std::uint32_t body) {
    if (const Rig* rig = m_state.bodies[body].tree->rest != nullptr ? rigOf(body) : nullptr) {
        std::vector<PartPose>& poses = m_state.posings[m_state.details[body].posing].parts;
        for (const std::uint32_t slot : rig->moving.all())
            poses[slot].from = poses[slot].now;
    }
}

void Rigs::placeStaleOf(std::uint32_t body) const {
    Rig* rig = rigOf(body);
    if (rig == nullptr || rig->stale.count == 0)
        return;
    const std::span<const PartPose> poses = m_state.posingOf(body)->parts;
    if (2 * rig->stale.all().size() >= poses.size())
        rig->posed.placeAll(poses);
    else
        rig->posed.place(rig->stale.all(), poses);
    rig->stale.count = 0;
    fitLever(m_state.bodies[body]);
}

void Rigs::placeStale() const {
    const std::scoped_lock lock{m_mutex};
    for (const std::uint32_t body : m_stale)
        placeStaleOf(body);
    m_stale.clear();
    m_anyStale.store(false, std::memory_order_release);
}

void Rigs::startMotions(float seconds) {
    place();
    for (const std::uint32_t index : m_moving) {
        Body& body = m_state.bodies[index];
        Rig* rig = (body.traits & bitsOf(Role::Solid)) != 0 ? rigOf(index) : nullptr;
        if (rig == nullptr || body.slot == none)
            continue;
        body.stride =
            rig->posed.startMotions(rig->moving.all(), m_state.posingOf(index)->parts, m_state.nextStep(), seconds);
        fitLever(body);
    }
}

void Rigs::endMotions() {
    for (const std::uint32_t index : m_moving) {
        Rig* rig = (m_state.bodies[index].traits & bitsOf(Role::Solid)) != 0 ? rigOf(index) : nullptr;
        if (rig == nullptr)
            continue;
        rig->posed.endMotions();
        m_state.bodies[index].stride = 0;
        fitLever(m_state.bodies[index]);
    }
}

void Rigs::finishStep() {
    endMotions();
    for (const std::uint32_t index : m_moving) {
        if (Rig* rig = rigOf(index))
            rig->moving.count = 0;
    }
    m_moving.clear();
}

} // namespace carom::detail
