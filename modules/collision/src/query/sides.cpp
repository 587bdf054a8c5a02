#include "query/sides.hpp"

#include "model/tolerances.hpp"

namespace carom::detail {
namespace {

/// True if a cast only slides along the target, or past its corner.
bool slidesPast(const QueryContact& contact, const Convex& target, float slop) {
    const Vec2 side = perpendicular(contact.heading);
    return std::min(contact.shape.extent(side) + target.extent(-side),
                    contact.shape.extent(-side) + target.extent(side)) <= slop;
}

/// True for a face that lies against another piece of the same part, which only a cast from inside can reach.
bool isInnerFace(const Tree& tree, const LeafRef& leaf, Vec2 outside, Traversal& traversal) {
    const Convex point = Convex::disc(outside, 0);
    bool inner = false;
    const auto visit = [&](const LeafRef& other) {
        inner = inner || (other.id != leaf.id && other->part == leaf->part && other->role == leaf->role &&
                          other->layer == leaf->layer && other->oneWay == leaf->oneWay &&
                          proximity(point, other.placed({}, 0), 0).distance <= 0);
    };
    LeafWalk{probeFor({outside, {}, 0}, {}, 0), traversal, 0, visit}.walk(tree);
    return inner;
}

} // namespace

bool countsAsMet(const QueryFilter& filter, const Tree& tree, const LeafRef& leaf, const QueryContact& contact,
                 Traversal& traversal) {
    const bool isCast = contact.heading != Vec2{};
    const bool isOneWay = filter.respectOneWay && leaf->isOneWay();
    const bool skipsStart = filter.ignoreStart && isCast;
    if (!isOneWay && !skipsStart)
        return true;
    const Convex target = leaf.placed({}, contact.extraRadius);
    const Proximity near = proximity(contact.shape, target);
    const Vec2 normal = contact.atStart && target.count > 2 ? -near.normal : contact.normal;
    const bool leaves = isCast && contact.atStart && dot(contact.heading, normal) >= 0;
    if (isOneWay &&
        (leaves || dot(normal, leaf->oneWay) < tolerance::oneWayFacing || near.distance < -tolerance::oneWayDepth))
        return false;
    if (!skipsStart)
        return true;
    const float slop = tolerance::moverSlop + padding(manhattan(target.corner(0)));
    if (leaves || (contact.atStart && near.distance < -slop) || slidesPast(contact, target, slop))
        return false;
    return !isInnerFace(tree, leaf, near.middle() + normal * (2 * slop), traversal);
}

} // namespace carom::detail
