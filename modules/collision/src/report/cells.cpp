#include "report/cells.hpp"

#include "model/tolerances.hpp"

namespace carom::detail {
namespace {

/// It is written in place, since copying an optional that has just been made stalls the processor.
CAROM_INLINE void setCell(std::optional<Cell>& cell, const Body& body, const LeafRef& leaf, Vec2 point) {
    if (leaf.isOfTile())
        cell.emplace(body.tree->grid->cellNearest(leaf, turnBack(body.rotation, Point::at(point) - body.center) +
                                                            body.localCenter));
    else
        cell.reset();
}

} // namespace

std::optional<Cell> nearestCell(const Body& body, std::uint64_t partKey, Vec2 point, float seconds) {
    const Vec2 arm = Point::at(point) - body.center;
    const float reach = tolerance::pushedCellReach + length(body.velocity + perpendicular(arm) * body.spin) * seconds;
    const Convex probe = Convex::disc(turnBack(body.rotation, arm) + body.localCenter, 0);
    GateProbe gate = probeFor({probe.corner(0), {}, reach}, {}, 0);
    gate.roles = bitsOf(Role::Solid);
    Traversal traversal{[](const GateBlock& block, const GateProbe&) { return (1U << block.count) - 1; }};
    float nearest = infinity;
    std::optional<Cell> cell;
    const auto visit = [&](const LeafRef& leaf) {
        if (leaf->part->key != partKey || !hasAny(leaf->role, Role::Solid))
            return;
        if (const float distance = proximity(probe, leaf.placed({}, 0)).distance; distance < nearest) {
            nearest = distance;
            cell = body.tree->cellOf(leaf);
        }
    };
    LeafWalk{gate, traversal, 0, visit}.walk(*body.tree);
    return cell;
}

void setSurfaces(TouchRecord& touch, const Body& a, const Body& b, const std::array<LeafRef, 2>& leaves) {
    touch.materialA = leaves[0]->materialId();
    touch.materialB = leaves[1]->materialId();
    setCell(touch.cellA, a, leaves[0], touch.point);
    setCell(touch.cellB, b, leaves[1], touch.point);
}

} // namespace carom::detail
