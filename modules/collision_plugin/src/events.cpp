/// Takes a step's events to the handlers of colliders.
#include "handlers.hpp"

#include <carom/collision_plugin/collision_module.hpp>

#include <algorithm>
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

} // namespace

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
            const CollisionEvent seen{collider->object(), objectOf(event.b), event.partA,
                                      event.partB,        event.b,           event.b == m_world.walls(),
                                      event.point,        event.normal,      event.kind,
                                      event.time,         event.impulse};
            call(perPart ? parts : whole, seen, event.partA, collider);
        }
        std::swap(event.a, event.b);
        std::swap(event.partA, event.partB);
        event.normal = -event.normal;
    }
}

void CollisionModule::deliver(Hit hit) {
    if (!m_world.contains(hit.attacker) || !m_world.contains(hit.target))
        return;
    const auto handlersOf = [&](BodyId body) {
        const Collider* collider = colliderOf(body);
        return collider != nullptr ? collider->m_state.handlers : nullptr;
    };
    const auto attacker = handlersOf(hit.attacker);
    const auto target = handlersOf(hit.target);
    const HitEvent event{
        objectOf(hit.attacker), objectOf(hit.target), hit.weapon, hit.part, hit.point, hit.normal, hit.time};
    if (attacker)
        call(attacker->hit, event, hit.weapon, nullptr);
    if (target)
        call(target->hurt, event, hit.part, nullptr);
}

void CollisionModule::deliverEvents() {
    std::span<const TouchEvent> bodies = m_world.bodyEvents();
    std::span<const TouchEvent> parts = m_world.partEvents();
    std::span<const Hit> hits = m_world.hits();
    // A handler that restores a snapshot ends the delivery, and with it the life of these spans.
    for (m_delivering = true; m_delivering && !(bodies.empty() && parts.empty() && hits.empty());) {
        const float time = std::min({nextTime(bodies), nextTime(parts), nextTime(hits)});
        if (nextTime(hits) == time)
            deliver(takeFirst(hits));
        else if (nextTime(parts) == time)
            deliver(takeFirst(parts), true);
        else
            deliver(takeFirst(bodies), false);
    }
    m_delivering = false;
    if (m_failure)
        std::rethrow_exception(std::exchange(m_failure, nullptr));
}

} // namespace carom
