/// Takes a step's events to the handlers of colliders.
#include "handlers.hpp"

#include <carom/collision_plugin/collision_module.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace carom {
namespace {

template <typename Event>
float nextTime(std::span<const Event> events) {
    return events.empty() ? std::numeric_limits<float>::infinity() : events.front().time;
}

template <typename Event>
Event takeFirst(std::span<const Event>& events) {
    return std::exchange(events, events.subspan(1)).front();
}

bool isWithin(Part part, std::string_view path) {
    const std::string_view own = part.path();
    return path.empty() || (own.starts_with(path) && (own.size() == path.size() || own[path.size()] == '/'));
}

template <typename Event>
void swapSides(Event& event) {
    std::swap(event.a, event.b);
    std::swap(event.partA, event.partB);
    std::swap(event.materialA, event.materialB);
    std::swap(event.cellA, event.cellB);
    event.normal = -event.normal;
}

} // namespace

CollisionEvent CollisionModule::eventOf(const Touch& touch) const {
    return {.self = objectOf(touch.a),
            .other = objectOf(touch.b),
            .part = touch.partA,
            .otherPart = touch.partB,
            .otherBody = touch.b,
            .wall = touch.b == m_world.walls(),
            .point = touch.point,
            .normal = touch.normal,
            .kind = touch.kind,
            .material = touch.materialA,
            .otherMaterial = touch.materialB,
            .cell = touch.cellA,
            .otherCell = touch.cellB};
}

bool CollisionModule::accepts(Touch touch) const {
    for (int side = 0; side < 2; ++side, swapSides(touch)) {
        const Collider* collider = colliderOf(touch.a);
        const auto* handlers = collider != nullptr ? collider->m_state.handlers.get() : nullptr;
        if (handlers != nullptr && handlers->filter && !(*handlers->filter)(eventOf(touch)))
            return false;
    }
    return true;
}

template <typename Listeners, typename Event>
void CollisionModule::call(const Listeners& listeners, const Event& event, Part part, const Collider* whileAlive) {
    for (const auto& listener : listeners) {
        if (!m_delivering || (whileAlive != nullptr && !whileAlive->body()))
            return;
        try {
            if (isWithin(part, listener.part))
                (*listener.handler)(event);
        } catch (...) {
            if (!m_failure)
                m_failure = std::current_exception();
        }
    }
}

void CollisionModule::deliver(TouchEvent event, bool perPart) {
    const bool begins = event.phase == TouchPhase::Begin;
    for (int side = 0; side < 2; ++side) {
        if (const Collider* collider = colliderOf(event.a); collider != nullptr && collider->m_state.handlers) {
            const auto handlers = collider->m_state.handlers;
            const auto& whole = begins ? handlers->begin : handlers->end;
            const auto& parts = begins ? handlers->partBegin : handlers->partEnd;
            CollisionEvent seen = eventOf(event);
            seen.time = event.time;
            seen.impulse = event.impulse;
            call(perPart ? parts : whole, seen, event.partA, collider);
        }
        swapSides(event);
    }
}

std::shared_ptr<const Collider::Handlers> CollisionModule::handlersOf(BodyId body) const {
    const Collider* collider = colliderOf(body);
    return collider != nullptr ? collider->m_state.handlers : nullptr;
}

void CollisionModule::deliver(Hit hit) {
    if (!m_world.contains(hit.attacker) || !m_world.contains(hit.target))
        return;
    const auto attacker = handlersOf(hit.attacker);
    const auto target = handlersOf(hit.target);
    const HitEvent event{
        objectOf(hit.attacker), objectOf(hit.target), hit.weapon,     hit.part,    hit.point, hit.normal, hit.time,
        hit.weaponMaterial,     hit.partMaterial,     hit.weaponCell, hit.partCell};
    if (attacker)
        call(attacker->hit, event, hit.weapon, nullptr);
    if (target)
        call(target->hurt, event, hit.part, nullptr);
}

void CollisionModule::deliver(Clash clash) {
    if (!m_world.contains(clash.a) || !m_world.contains(clash.b))
        return;
    const auto first = handlersOf(clash.a);
    const auto second = handlersOf(clash.b);
    const Object a = objectOf(clash.a);
    const Object b = objectOf(clash.b);
    if (first)
        call(first->clash,
             ClashEvent{a, b, clash.partA, clash.partB, clash.point, clash.normal, clash.time, clash.stopped,
                        clash.materialA, clash.materialB},
             clash.partA, nullptr);
    if (second)
        call(second->clash,
             ClashEvent{b, a, clash.partB, clash.partA, clash.point, -clash.normal, clash.time, clash.stopped,
                        clash.materialB, clash.materialA},
             clash.partB, nullptr);
}

void CollisionModule::deliver(ImpactEvent impact) {
    for (int side = 0; side < 2; ++side, swapSides(impact)) {
        const Collider* collider = colliderOf(impact.a);
        if (collider == nullptr || !collider->m_state.handlers)
            continue;
        const auto handlers = collider->m_state.handlers;
        CollisionEvent seen =
            eventOf({impact.a, impact.b, impact.partA, impact.partB, impact.point, impact.normal, TouchKind::Contact,
                     impact.materialA, impact.materialB, impact.cellA, impact.cellB});
        seen.time = impact.time;
        seen.impulse = impact.impulse;
        seen.speed = impact.speed;
        call(handlers->impact, seen, impact.partA, collider);
    }
}

void CollisionModule::deliver(const JointBreak& broken) {
    const std::string name{broken.name}; // It has to outlast a handler that restores a snapshot.
    BreakEvent event{broken, objectOf(broken.a), objectOf(broken.b)};
    event.name = name;
    Collider::Handlers::BreakListeners own;
    for (auto [entry, end] = m_breakHandlers.equal_range(event.joint); entry != end; ++entry)
        own.push_back({{}, entry->second});
    call(own, event, {}, nullptr);
    for (const BodyId body : {event.a, event.b})
        if (const Collider* collider = colliderOf(body))
            if (const auto handlers = collider->m_state.handlers)
                call(handlers->broken, event, {}, collider);
}

void CollisionModule::deliverEvents() {
    std::span<const TouchEvent> bodies = m_world.bodyEvents();
    std::span<const TouchEvent> parts = m_world.partEvents();
    std::span<const Hit> hits = m_world.hits();
    std::span<const Clash> clashes = m_world.clashes();
    std::span<const ImpactEvent> impacts = m_world.impacts();
    const std::span<const JointBreak> breaks = m_world.jointBreaks();
    // A handler that restores a snapshot ends the delivery, and with it the life of these spans.
    for (m_delivering = true; m_delivering;) {
        const float time =
            std::min({nextTime(bodies), nextTime(parts), nextTime(hits), nextTime(clashes), nextTime(impacts)});
        if (std::isinf(time))
            break;
        if (nextTime(clashes) == time)
            deliver(takeFirst(clashes));
        else if (nextTime(hits) == time)
            deliver(takeFirst(hits));
        else if (nextTime(parts) == time)
            deliver(takeFirst(parts), true);
        else if (nextTime(bodies) == time)
            deliver(takeFirst(bodies), false);
        else
            deliver(takeFirst(impacts));
    }
    for (std::size_t i = 0; m_delivering && i < breaks.size(); ++i)
        deliver(breaks[i]);
    std::erase_if(m_breakHandlers, [&](const auto& entry) { return !m_world.containsJoint(entry.first); });
    m_delivering = false;
    if (m_failure)
        std::rethrow_exception(std::exchange(m_failure, nullptr));
}

} // namespace carom
