#include "character/pushing.hpp"

namespace carom::detail {
namespace {

/// How a body's material at a point answers a push along a unit vector.
struct PointResponse {
    float speed = 0;
    float inverseMass = 0;

    PointResponse(const Body& body, Vec2 point, Vec2 direction) {
        const float lever = cross(Point::at(point) - body.center, direction);
        speed = dot(body.velocity, direction) + lever * body.spin;
        inverseMass = body.inverseMass + lever * lever * body.inverseInertia;
    }
};

RowMember* nextMember(std::vector<RowMember>& members) {
    RowMember* next = nullptr;
    for (RowMember& member : members) {
        if (!member.done && (next == nullptr || member.slack < next->slack))
            next = &member;
    }
    return next;
}

void joinRow(std::vector<RowMember>& members, std::uint32_t body, float slack) {
    if (const auto known = std::ranges::find(members, body, &RowMember::body); known != members.end())
        known->slack = std::min(known->slack, slack);
    else if (members.size() < tolerance::moverLongestRow)
        members.push_back({body, slack});
}

} // namespace

/// This is Dijkstra's search, with the gaps between bodies as distances.
PushedRow measureRow(const QueryView& view, SurroundingsMemory& memory, std::vector<RowMember>& members,
                     std::uint32_t pusher, std::uint32_t first, Vec2 direction, float reach) {
    const Sight opposing{.exceptBody = pusher, .facing = -direction / tolerance::moverRowFacing};
    PushedRow row;
    members.assign(1, {first});
    while (RowMember* next = nextMember(members)) {
        next->done = true;
        const RowMember member = *next;
        const Body& body = view.state.bodies[member.body];
        if (member.body != first && body.isDynamic())
            row.massBehind += 1 / body.inverseMass;
        Surroundings around{view, memory, member.body};
        // A dynamic body rests a little way inside its floor, and must not catch on the seams there.
        if (body.isDynamic())
            around.widenSlop(tolerance::contactMargin);
        const float way = reach - member.slack + 2 * around.slop();
        around.forEachBlock({}, direction * way, opposing, [&](const Block& block) {
            const float overlap = block.fraction > 0 ? 0 : std::max(around.wayPast(block, {}, block.normal), 0.F);
            const float slack = member.slack + way * block.fraction - overlap;
            if (slack >= reach)
                return;
            if (block.mobility == Mobility::Fixed)
                row.room = std::min(row.room, slack);
            else
                joinRow(members, block.body, slack);
        });
    }
    return row;
}

/// As a muscle's does, the force falls from `strength` at rest to nothing at the wanted speed. It is solved for the
/// speed at the end of the step, so that no strength throws a light body ahead.
/// The body is expected to lose as much speed as it did in the last step. That is capped, or a body that was stuck
/// would be thrown when it came free.
Load pushLoad(const State& state, const Block& block, Vec2 zero, float massBehind, const Effort& effort,
              float& freeSpeed) {
    const auto& [speed, strength, seconds] = effort;
    const Vec2 point = zero + block.point;
    const PointResponse response{state.bodies[block.body], point, -block.normal};
    const float mass = 1 / response.inverseMass + massBehind;
    const float loss = std::clamp(freeSpeed - response.speed, 0.F, speed + length(state.gravity) * seconds);
    const float lack = std::max(speed - response.speed + loss, 0.F);
    const float force =
        std::min(lack / (seconds / mass + (strength ? speed / *strength : 0)), strength.value_or(limits::force));
    freeSpeed = response.speed + force * seconds / mass;
    return {block.body, -block.normal * force, point};
}

void findFootholds(const State& state, Surroundings& around, const Slopes& slopes, Vec2 at, const Block& floor,
                   float seconds, std::vector<Foothold>& footholds) {
    // The weight acts under the character's middle, as far as the piece reaches. The point of contact would jump from
    // one corner of a box to the other as its floor rocks.
    const Vec2 side = perpendicular(slopes.up);
    const auto bearingPoint = [&](const Block& block) {
        const Convex shape = around.shapeOf(block);
        const float place =
            std::clamp(dot(at + around.bounds().center(), side), -shape.extent(-side), shape.extent(side));
        // A foot spreads its load over a link of a chain that is about its own size, and keeps that link from spinning.
        const Body& body = state.bodies[block.body];
        const float foot = -around.lowest({}, side) - around.lowest({}, -side);
        const float spread = state.joints.holds(block.body) ? std::clamp(2 * foot - reachOf(body), 0.F, foot) : 0;
        const float lever = place - dot(body.center - Point::at(around.zero()), side);
        return around.zero() + block.point +
               side * (place - std::clamp(lever, -spread, spread) - dot(block.point, side));
    };
    footholds.assign(1, {floor.body, bearingPoint(floor), 0});
    const auto reachOfStep = [&](std::uint32_t index) {
        const Body& body = state.bodies[index];
        return tolerance::moverWeightGap + 2 * seconds * (length(body.velocity) + std::abs(body.spin) * body.lever);
    };
    const float margin = std::min(reachOfStep(floor.body), tolerance::moverNearby);
    const Sight dynamic{.mobilities = mobilities(Mobility::Loose, Mobility::Underfoot), .exceptBody = floor.body};
    around.forEachNear(at, margin, dynamic, [&](const Block& block) {
        if (!slopes.isBeneath(block.normal))
            return;
        const Foothold foothold{block.body, bearingPoint(block), std::max(-block.depth, 0.F)};
        const auto known = std::ranges::find(footholds, block.body, &Foothold::body);
        if (known == footholds.end())
            footholds.push_back(foothold);
        else if (foothold.gap < known->gap)
            *known = foothold;
    });
}

/// The mass meets each foothold as in a collision without bounce. At rest that gives exactly its weight, and a light
/// foothold that is free to go is not driven faster than the mass would fall.
float bearDown(const State& state, std::span<const Foothold> footholds, Vec2 down, float mass, float sinkSpeed,
               float seconds, std::vector<Load>& loads) {
    const auto shareOf = [](const Foothold& one) { return std::max(1 - one.gap / tolerance::moverWeightGap, 0.F); };
    float shares = 0;
    for (const Foothold& foothold : footholds)
        shares += shareOf(foothold);
    float taken = 0;
    for (const Foothold& foothold : footholds) {
        const PointResponse response{state.bodies[foothold.body], foothold.point, down};
        const float borne = mass * shareOf(foothold) / shares;
        const float impulse = std::max(sinkSpeed - response.speed, 0.F) * borne / (1 + borne * response.inverseMass);
        if (impulse > 0)
            loads.push_back({foothold.body, down * std::min(impulse / seconds, limits::force), foothold.point});
        taken += impulse;
    }
    return sinkSpeed - taken / mass;
}

} // namespace carom::detail
