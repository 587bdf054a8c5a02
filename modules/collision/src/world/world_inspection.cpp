/// World's calls that show its bodies' pieces and gates.
#include "world/motion.hpp"
#include "world/world_data.hpp"

namespace carom {
namespace {

using namespace detail;

/// In order of index.
std::vector<std::uint32_t> bodiesMeeting(const Core& core, const Rect& region, const QueryFilter& filter) {
    checkRect("the region", region);
    std::vector<std::uint32_t> bodies;
    const auto add = [&](std::uint32_t body) {
        if (!filter.ignores(core.state.idOf(body)))
            bodies.push_back(body);
    };
    core.queryView().forEachBody(region, filter.roles, filter.layers, add);
    std::ranges::sort(bodies);
    return bodies;
}

struct GateLister {
    const PlacedTree placed;
    BodyId body;
    std::span<const IdPair> opened;
    std::vector<BodyGate>& gates;

    void add(const RoundBox& gate, std::uint32_t block, std::size_t depth) const {
        const Vec2 reach{gate.radius, gate.radius};
        const Shape shape =
            gate.half == Vec2{} ? Shape{Circle{gate.center, gate.radius}} : Box{gate.center, (gate.half + reach) * 2};
        gates.push_back({body, Convex::of(shape).placed(placed.frame).shape(), depth,
                         std::ranges::binary_search(opened, IdPair{placed.body, block})});
        const GateBlock& children = placed.tree->blocks[block];
        for (std::uint32_t groups = children.groups; groups != 0;) {
            const unsigned lane = takeLowestBit(groups);
            add(children.gate(lane), children.target[lane], depth + 1);
        }
    }
};

} // namespace

Rect World::bounds(BodyId id) const {
    m_data->rigs.place();
    const Body& body = m_data->bodyOf(id);
    const Rect box = exactBounds(body, Role::Any);
    if (isEmpty(box))
        return {position(id), position(id)};
    return {(body.center + box.min).rounded(), (body.center + box.max).rounded()};
}

std::vector<BodyPiece> World::pieces(BodyId id) const {
    m_data->rigs.place();
    const PlacedTree placed = m_data->bodyOf(id).placed(id.index, {});
    std::vector<BodyPiece> pieces;
    forEveryLeaf(*placed.tree,
                 [&](const LeafRef& leaf) { pieces.push_back(pieceOf(id, leaf, placed.frame, placed.extraRadius)); });
    return pieces;
}

std::vector<BodyPiece> World::pieces(const Rect& region, const QueryFilter& filter) const {
    const std::vector<std::uint32_t> bodies = bodiesMeeting(*m_data, region, filter);
    const Convex area = Convex::of(
        std::array{region.min, Vec2{region.max.x, region.min.y}, region.max, Vec2{region.min.x, region.max.y}});
    GateProbe probe = probeFor({region.center(), region.size() / 2}, {}, 0);
    probe.roles = bitsOf(filter.roles);
    probe.layers = filter.layers.bits();
    Traversal traversal{m_data->kernels.testGates};
    std::vector<BodyPiece> pieces;
    std::vector<LeafRef> leaves;
    for (const std::uint32_t index : bodies) {
        const PlacedTree placed = m_data->state.bodies[index].placed(index, {});
        const BodyId id = m_data->state.idOf(index);
        leaves.clear();
        forEachLeafNear(placed, probe, traversal, [&](const LeafRef& leaf) { leaves.push_back(leaf); });
        std::ranges::sort(leaves, {}, &LeafRef::id);
        for (const LeafRef& leaf : leaves) {
            if (proximity(area, placed.shapeOf(leaf), 0).distance <= 0 &&
                (!filter.accept || filter.accept(id, Part{leaf->part})))
                pieces.push_back(pieceOf(id, leaf, placed.frame, placed.extraRadius));
        }
    }
    return pieces;
}

std::vector<BodyGate> World::gates(const Rect& region) const {
    std::vector<IdPair> opened;
    for (const auto& share : m_data->opened)
        opened.insert(opened.end(), share.begin(), share.end());
    std::ranges::sort(opened);
    std::vector<BodyGate> gates;
    for (const std::uint32_t index : bodiesMeeting(*m_data, region, {})) {
        const Body& body = m_data->state.bodies[index];
        if (!body.tree->blocks.empty())
            GateLister{body.placed(index, {}), m_data->state.idOf(index), opened, gates}.add(
                body.tree->gate, countOf(body.tree->blocks) - 1, 0);
    }
    return gates;
}

bool World::isTracingGates() const {
    return m_data->tracing;
}

void World::traceGates(bool enabled) {
    m_data->tracing = enabled;
}

} // namespace carom
