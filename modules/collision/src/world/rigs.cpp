#include "world/rigs.hpp"

#include <bit>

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
    m_rigs.push_back(std::make_unique<Rig>());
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
            m_rigs[place] = std::make_unique<Rig>();
        build(place);
    }
}

void Rigs::listMoving(std::uint32_t place) {
    const Posing& posing = m_state.posings[place];
    Rig& rig = *m_rigs[place];
    rig.moving.clear();
    rig.moving.reserve(posing.parts.size());
    rig.stale.reserve(posing.parts.size());
    for (std::uint32_t slot = 0; slot < posing.parts.size(); ++slot) {
        if (posing.parts[slot].step == m_state.nextStep())
            rig.moving.push_back(slot);
    }
    if (!rig.moving.empty())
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
    rig.stale.clear();
    rig.posed.show(form.skeleton(frame), poses);
    return rig.posed.tree();
}

void Rigs::pose(std::uint32_t body, std::span<const std::uint32_t> slots, std::span<const Pose> poses, bool swept) {
    Posing& posing = m_state.posings[m_state.details[body].posing];
    Rig& rig = *m_rigs[m_state.details[body].posing];
    const bool wasMoving = !rig.moving.empty();
    const bool wasStale = !rig.stale.empty();
    const std::uint64_t step = m_state.nextStep();
    const std::span<PartPose> parts = posing.parts;
    for (std::size_t i = 0; i < slots.size(); ++i) {
        PartPose& part = parts[slots[i]];
        if (part.now == poses[i] && (swept || !part.movesIn(step)))
            continue;
        if (part.step != step) {
            part.from = part.now;
            part.step = step;
            rig.moving.push_back(slots[i]);
        }
        part.now = poses[i];
        if (!swept)
            part.from = poses[i];
        if (2 * rig.stale.size() < parts.size())
            rig.stale.push_back(slots[i]);
    }
    if (!wasMoving && !rig.moving.empty()) {
        posing.step = step;
        m_moving.push_back(body);
    }
    if (!wasStale && !rig.stale.empty()) {
        m_stale.push_back(body);
        m_anyStale.store(true, std::memory_order_relaxed);
    }
}

void Rigs::stop(std::uint32_t body) {
    if (const Rig* rig = rigOf(body)) {
        std::vector<PartPose>& poses = m_state.posings[m_state.details[body].posing].parts;
        for (const std::uint32_t slot : rig->moving)
            poses[slot].from = poses[slot].now;
    }
}

void Rigs::placeStale() const {
    const std::scoped_lock lock{m_mutex};
    for (const std::uint32_t body : m_stale) {
        Rig* rig = rigOf(body);
        if (rig == nullptr || rig->stale.empty())
            continue;
        const std::span<const PartPose> poses = m_state.posingOf(body)->parts;
        if (2 * rig->stale.size() >= poses.size())
            rig->posed.placeAll(poses);
        else
            rig->posed.place(rig->stale, poses);
        rig->stale.clear();
        fitLever(m_state.bodies[body]);
    }
    m_stale.clear();
    m_anyStale.store(false, std::memory_order_release);
}

void Rigs::startMotions(float seconds) {
    place();
    for (const std::uint32_t index : m_moving) {
        Body& body = m_state.bodies[index];
        Rig* rig = rigOf(index);
        if (rig == nullptr || body.slot == none || (body.traits & bitsOf(Role::Solid)) == 0)
            continue;
        body.stride = rig->posed.startMotions(rig->moving, m_state.posingOf(index)->parts, m_state.nextStep(), seconds);
        fitLever(body);
    }
}

void Rigs::endMotions() {
    for (const std::uint32_t index : m_moving) {
        Rig* rig = rigOf(index);
        if (rig == nullptr || (m_state.bodies[index].traits & bitsOf(Role::Solid)) == 0)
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
            rig->moving.clear();
    }
    m_moving.clear();
}

} // namespace carom::detail
