#include "report/impact_events.hpp"

#include "model/tolerances.hpp"
#include "report/cells.hpp"

#include <tuple>

namespace carom::detail {
namespace {

ImpactEvent reversed(const ImpactEvent& event) {
    return {event.b,       event.a,    event.partB,     event.partA,     event.point, -event.normal, event.speed,
            event.impulse, event.time, event.materialB, event.materialA, event.cellB, event.cellA};
}

/// Orders parts by their paths, which it looks up only if a comparison gets as far as them.
struct PartByPath {
    Part part;

    bool operator==(const PartByPath& other) const { return part.path() == other.part.path(); }
    auto operator<=>(const PartByPath& other) const { return part.path() <=> other.part.path(); }
};

auto partiesOf(const ImpactEvent& event) {
    return std::tuple{event.a, event.b, PartByPath{event.partA}, PartByPath{event.partB}};
}

/// Makes any order total, so that the order of the pushes never shows.
auto figuresOf(const ImpactEvent& event) {
    return std::tuple{event.point.x, event.point.y, event.normal.x,  event.normal.y,
                      event.speed,   event.impulse, event.materialA, event.materialB};
}

bool isSameBlow(const ImpactEvent& first, const ImpactEvent& later) {
    return later.time - first.time <= tolerance::sameBlowTime &&
           dot(first.normal, later.normal) > tolerance::sameBlowFacing && partiesOf(first) == partiesOf(later);
}

/// Joins the pushes of each blow. The point becomes their mean, weighted by impulse.
void joinBlows(std::vector<ImpactEvent>& events) {
    std::ranges::sort(events, {}, [](const ImpactEvent& one) {
        return std::tuple{partiesOf(one), one.time, figuresOf(one)};
    });
    std::size_t kept = 0;
    for (const ImpactEvent& event : events) {
        if (kept == 0 || !isSameBlow(events[kept - 1], event)) {
            events[kept++] = event;
            continue;
        }
        ImpactEvent& blow = events[kept - 1];
        blow.impulse += event.impulse;
        blow.point += (event.point - blow.point) * (event.impulse / blow.impulse);
        blow.speed = std::max(blow.speed, event.speed);
    }
    events.resize(kept);
}

} // namespace

void collectImpactEvents(const State& state, const Paths& paths, std::vector<ImpactEvent>& events) {
    events.clear();
    for (const ContactImpulse& push : paths.pushes) {
        if (push.impulse <= 0 ||
            !(state.bodies[push.bodies.a].wantsImpacts || state.bodies[push.bodies.b].wantsImpacts))
            continue;
        const ImpactEvent event{state.idOf(push.bodies.a),
                                state.idOf(push.bodies.b),
                                Part{push.partA},
                                Part{push.partB},
                                push.point,
                                push.normal,
                                push.speed,
                                push.impulse,
                                push.time,
                                push.materialA,
                                push.materialB,
                                cellPushedAt(state.bodies[push.bodies.a], push.partA->key, push.point, paths.seconds),
                                cellPushedAt(state.bodies[push.bodies.b], push.partB->key, push.point, paths.seconds)};
        events.push_back(event.a < event.b ? event : reversed(event));
    }
    joinBlows(events);
    const auto asks = [&](BodyId body, float speed) {
        return state.bodies[body.index].wantsImpacts &&
               speed > std::max(state.details[body.index].impactSpeed, tolerance::quietSpeed);
    };
    std::erase_if(events,
                  [&](const ImpactEvent& event) { return !asks(event.a, event.speed) && !asks(event.b, event.speed); });
    for (ImpactEvent& event : events) {
        if (!asks(event.a, event.speed))
            event = reversed(event);
    }
    std::ranges::sort(events, {}, [](const ImpactEvent& one) {
        return std::tuple{one.time, partiesOf(one), figuresOf(one)};
    });
}

} // namespace carom::detail
