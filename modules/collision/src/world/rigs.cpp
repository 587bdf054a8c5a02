#include "world/rigs.hpp"

#include <bit>
#include <numeric>
#include <utility>

namespace carom::detail {
namespace {

void fitLever(Body& body) {
    body.lever = body.tree->solid.empty() ? 0 : body.leverOf(body.tree->solid);
}

/// Bodies that face left and right, or show different frames, have different skeletons.
void placeBySkeleton(std::span<PosedTree::WithPoses> trees) {
    while (!trees.empty()) {
        const Skeleton* skeleton = &trees[0].tree->skeleton();
        const auto others =
            std::ranges::partition(trees, [&](const auto& one) { return &one.tree->skeleton() == skeleton; });
        PosedTree::placeTogether(trees.first(trees.size() - others.size()));
        trees = trees.last(others.size());
    }
}

} // namespace

Rigs::Rig* Rigs::rigOf(std::uint32_t body) const {
    const std::uint32_t posing = m_state.details[body].posing;
    return posing != none ? m_rigs[posing].get() : nullptr;
}

void Rigs::add(std::uint32_t index) {
    m_state.posings.push_back({PartPoses::atRest(m_state.details[index].form->parts()->all().size()), index});
    m_rigs.push_back(std::make_unique<Rig>(m_tools));
    build(countOf(m_rigs) - 1);
}

void Rigs::build(std::uint32_t place) {
    const std::uint32_t index = m_state.posings[place].body;
    Details& details = m_state.details[index];
    details.posing = place;
    m_moving.reserve(std::bit_ceil(m_rigs.size()));
    m_stale.reserve(std::bit_ceil(m_rigs.size()));
    if (m_state.posings[place].step == m_state.nextStep())
        m_moving.push_back(index);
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
        m_rigs[place]->isListed = false;
        build(place);
    }
}

const Tree& Rigs::show(std::uint32_t body, Form& form, std::uint32_t frame) {
    const std::uint32_t place = m_state.details[body].posing;
    PartPoses& poses = m_state.posings[place];
    const std::span<const PartRef> parts = form.parts()->all();
    if (const PartList& old = *m_state.details[body].form->parts(); &old != form.parts().get()) {
        PartPoses kept = PartPoses::atRest(parts.size());
        kept.step = poses.step;
        for (std::size_t slot = 0; slot < parts.size(); ++slot) {
            if (const std::uint32_t earlier = old.slotOf(parts[slot]); earlier != none) {
                kept.now[slot] = poses.now[earlier];
                kept.from[slot] = poses.from[earlier];
            }
        }
        poses = std::move(kept);
    }
    Rig& rig = *m_rigs[place];
    m_slots.reserve(parts.size());
    rig.moving.setToAll(parts.size());
    rig.stale.setToAll(parts.size());
    rig.stale.clear();
    rig.posed.show(form.skeleton(frame), poses.now);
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
    const Rig& later = *m_rigs[place + 2];
    fetch(later.moving);
    later.posed.prefetchSelf();
    const Posing& posing = m_state.posings[place + 1];
    const Rig& rig = *m_rigs[place + 1];
    fetch(m_state.bodies[posing.body]);
    fetch(m_state.details[posing.body]);
    fetchFirst(std::span{posing.now}, bonesFetched);
    fetchFirst(std::span{posing.from}, bonesFetched);
    rig.posed.prefetch();
}

void Rigs::settle(Posing& posing, Rig& rig) {
    if (rig.moving.isAll()) {
        std::ranges::copy(posing.now, posing.from.begin());
    } else {
        for (const std::uint32_t slot : rig.moving.listed())
            posing.from[slot] = posing.now[slot];
    }
    rig.moving.clear();
}

void Rigs::pose(std::uint32_t body, std::span<const std::uint32_t> slots, std::span<const Pose> poses, bool swept) {
    const std::uint32_t place = m_state.details[body].posing;
    Posing& posing = m_state.posings[place];
    Rig& rig = *m_rigs[place];
    // A call that poses most of a body is the only one as a rule, so such trees are placed while they are in the cache.
    const bool posesMost = 2 * slots.size() > posing.now.size();
    if (posesMost)
        prefetchAround(place);
    if (std::exchange(posing.step, m_state.nextStep()) != m_state.nextStep()) {
        settle(posing, rig);
        m_moving.push_back(body);
    }
    const auto copyTo = [&](Pose* all) {
        for (std::size_t i = 0; i < slots.size(); ++i)
            all[slots[i]] = poses[i];
    };
    copyTo(posing.now.data());
    if (swept)
        rig.moving.add(slots);
    else
        copyTo(posing.from.data());
    if (!std::exchange(rig.isListed, true))
        m_stale.push_back(body);
    rig.stale.add(slots);
    m_anyStale.store(true, std::memory_order_relaxed);
    if (posesMost && m_stale.size() >= lanes)
        placeStale();
}

void Rigs::stop(std::uint32_t body) {
    Rig* rig = m_state.bodies[body].tree->rest != nullptr ? rigOf(body) : nullptr;
    if (rig != nullptr && m_state.posingOf(body)->step == m_state.nextStep())
        settle(m_state.posings[m_state.details[body].posing], *rig);
}

void Rigs::placeStale() const {
    const std::scoped_lock lock{m_mutex};
    std::array<PosedTree::WithPoses, lanes> whole;
    std::size_t count = 0;
    for (const std::uint32_t body : m_stale) {
        Rig* rig = rigOf(body);
        if (rig == nullptr || !std::exchange(rig->isListed, false) || rig->stale.empty())
            continue;
        const std::vector<Pose>& poses = m_state.posingOf(body)->now;
        if (rig->stale.isAll())
            whole[count++] = {&rig->posed, poses};
        else
            rig->posed.place(rig->stale.listed(), poses);
        rig->stale.clear();
        if (count == lanes)
            placeBySkeleton(std::span{whole}.first(std::exchange(count, 0)));
    }
    placeBySkeleton(std::span{whole}.first(count));
    for (const std::uint32_t body : m_stale) {
        if (rigOf(body) != nullptr)
            fitLever(m_state.bodies[body]);
    }
    m_stale.clear();
    m_anyStale.store(false, std::memory_order_release);
}

std::span<const std::uint32_t> Rigs::movingSlots(const Posing& posing, const Rig& rig) {
    if (rig.moving.isAll()) {
        m_slots.resize(posing.now.size());
        std::iota(m_slots.begin(), m_slots.end(), 0U);
    } else {
        m_slots.assign(rig.moving.listed().begin(), rig.moving.listed().end());
    }
    std::erase_if(m_slots, [&](std::uint32_t slot) { return posing.from[slot] == posing.now[slot]; });
    return m_slots;
}

void Rigs::startMotions(float seconds) {
    place();
    for (const std::uint32_t index : m_moving) {
        Body& body = m_state.bodies[index];
        Rig* rig = (body.traits & bitsOf(Role::Solid)) != 0 ? rigOf(index) : nullptr;
        if (rig == nullptr || body.slot == none)
            continue;
        const Posing& posing = *m_state.posingOf(index);
        body.stride = rig->posed.startMotions(movingSlots(posing, *rig), posing, seconds);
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
    m_moving.clear();
}

} // namespace carom::detail
