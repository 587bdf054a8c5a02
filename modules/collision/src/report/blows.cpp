#include "report/blows.hpp"

#include "model/swings.hpp"
#include "model/tolerances.hpp"

namespace carom::detail {
namespace {

/// A body at the time of a strike. Points count from a zero that both bodies of the strike share.
struct Combatant {
    Combatant(const State& state, const Paths& paths, BodyId id, Point zero, float time)
        : body(state.bodies[id.index]), move(paths.motionOf(body).offset),
          frame(body.placed(0, (body.center - zero) - move * (1 - time), body.rotation).frame) {}

    [[nodiscard]] Trunk trunk() const { return body.tree->rest != nullptr ? trunkOf(*body.tree) : body.tree->trunk; }
    [[nodiscard]] Vec2 middle() const {
        const Trunk own = trunk();
        return frame.apply(own.role != Role::None ? own.center : body.tree->all.center);
    }
    [[nodiscard]] Rect boxOf(const LeafRef& leaf) const {
        const Frame box = leaf.box();
        const Rect core = leaf->isBox ? Rect{} : leaf.shape().coreBounds();
        const Vec2 center = frame.apply((leaf->isBox ? box.position : core.center()) + leaf.offset);
        const Vec2 half = leaf->isBox ? turnedHalf(turn(frame.rotation, box.rotation), leaf->half)
                                      : turnedHalf(frame.rotation, core.size() / 2);
        return grown({center - half, center + half}, leaf->radius() + body.extraRadius);
    }

    const Body& body;
    Vec2 move; ///< In the whole step.
    Frame frame;
};

/// The way in which a weapon that is deep in its target was driven there, at any length; zero if it deals no blow.
/// That is from whatever holds the weapon to the wound or, for a shot, along its flight.
Vec2 wayOfBlow(const State& state, const Paths& paths, const Strike& strike, const Combatant& attacker,
               const Combatant& target) {
    const Details& details = state.details[strike.key.attacker.index];
    const Trunk trunk = attacker.trunk();
    const bool acts = attacker.body.tree->rest != nullptr || details.form->animation() != nullptr;
    if (attacker.body.type == BodyType::Static && trunk.role != Role::Hurt && (!acts || attacker.body.tree->grid))
        return {};
    Vec2 source = attacker.frame.apply(trunk.center);
    if (trunk.role == Role::None) {
        Vec2 ownMove = attacker.move;
        if (state.contains(details.hitRules.owner)) {
            const Combatant owner{state, paths, details.hitRules.owner, attacker.body.center, strike.time};
            source = owner.middle();
            ownMove -= owner.move;
        }
        if (!acts && manhattan(ownMove) > tolerance::contactMargin)
            return attacker.move;
    }
    const Rect weapon = attacker.boxOf(strike.weapon);
    const Rect part = target.boxOf(strike.part);
    const Rect wound = clipped(weapon, part);
    return (wound.contains(source) ? part.center() : wound.center()) - source;
}

/// A weapon that has just touched its target has the normal of their surfaces. The shortest way out of a deep overlap
/// may lead anywhere, even back to the attacker.
Vec2 normalOfBlow(const State& state, const Paths& paths, const Strike& strike) {
    if (strike.depth <= tolerance::contactMargin)
        return strike.normal;
    const Point zero = state.bodies[strike.key.attacker.index].center;
    const Combatant attacker{state, paths, strike.key.attacker, zero, strike.time};
    const Combatant target{state, paths, strike.key.target, zero, strike.time};
    const bool cameThatWay = dot(attacker.move - target.move, strike.normal) + tolerance::contactMargin >= strike.depth;
    const bool heldApart = hasAny(strike.weapon->role, Role::Solid) && hasAny(strike.part->role, Role::Solid) &&
                           (attacker.body.isDynamic() || target.body.isDynamic());
    if (cameThatWay || heldApart)
        return strike.normal;
    const Vec2 way = unitOr(wayOfBlow(state, paths, strike, attacker, target), strike.normal);
    return dot(way, strike.normal) >= tolerance::blowFacing ? strike.normal : way;
}

bool isSpent(const Details& details) {
    return details.spent && !details.hitRules.pierce;
}

void deliverStrike(State& state, const Paths& paths, const Strike& strike, std::vector<Hit>& hits) {
    const StrikeLog::Key& key = strike.key;
    Details& attacker = state.details[key.attacker.index];
    if (isSpent(attacker) || (attacker.stopped && isStopped(state, key)))
        return;
    attacker.spent = true;
    if (attacker.hitRules.pierce && !strike.logged)
        state.strikes.note(state, key);
    hits.push_back({key.attacker, key.target, Part{key.weapon}, Part{strike.part->part}, strike.point,
                    normalOfBlow(state, paths, strike), strike.time, strike.weapon->materialId(),
                    strike.part->materialId(), state.bodies[key.attacker.index].tree->cellOf(strike.weapon),
                    state.bodies[key.target.index].tree->cellOf(strike.part)});
}

/// A clash counts if it is the first of either part's swing with the other's body.
void deliverClash(State& state, const Paths& paths, const Strike& clash, std::vector<Clash>& events) {
    const std::array keys{clash.key, StrikeLog::Key{clash.key.target, clash.key.attacker, clash.part->part}};
    if (std::ranges::any_of(keys, [&](const auto& key) { return isSpent(state.details[key.attacker.index]); }) ||
        std::ranges::all_of(keys, [&](const auto& key) { return isCurrent(state, key, state.clashes.when(key)); }))
        return;
    const bool stops = std::max(clash.weapon->clash, clash.part->clash) == ClashMode::Stop;
    for (const StrikeLog::Key& key : keys) {
        state.clashes.note(state, key);
        if (stops) {
            state.clashes.note(state, {key.attacker, {}, key.weapon});
            state.details[key.attacker.index].stopped = state.details[key.attacker.index].spent = true;
        }
    }
    events.push_back({keys[0].attacker, keys[1].attacker, Part{keys[0].weapon}, Part{keys[1].weapon}, clash.point,
                      normalOfBlow(state, paths, clash), clash.time, stops, clash.weapon->materialId(),
                      clash.part->materialId()});
}

} // namespace

void deliverBlows(State& state, const Paths& paths, std::span<const Strike> strikes, std::span<Strike> clashes,
                  TimeOrder& order, std::vector<Hit>& hits, std::vector<Clash>& events) {
    std::ranges::sort(clashes, {}, [](const Strike& one) {
        return std::tuple{one.time,      one.key.attacker, one.key.target, one.key.weapon->key, one.part->part->key,
                          one.weapon.id, one.part.id};
    });
    const auto deliverClashesUpTo = [&](float time) {
        for (; !clashes.empty() && clashes[0].time <= time; clashes = clashes.subspan(1))
            deliverClash(state, paths, clashes[0], events);
    };
    for (const TimeOrder::Entry entry : order.of(strikes)) {
        const Strike& strike = strikes[entry.place()];
        deliverClashesUpTo(strike.time);
        deliverStrike(state, paths, strike, hits);
    }
    deliverClashesUpTo(infinity);
}

} // namespace carom::detail
