#include "query/ray_packet.hpp"

namespace carom::detail {
namespace {

/// A ray that crosses more bodies than this leaves the others to be searched one by one, and only if it gets that far.
/// It changes only cost.
constexpr std::uint8_t mostDescents = 4;

/// The fractions of a move between which a point is within `half` of zero, along one axis.
std::array<float, 2> slabCrossing(float origin, float move, float half) {
    const float perMove = 1 / std::max(std::abs(move), 1e-20F);
    const float ahead = -origin * std::copysign(1.F, move);
    return {(ahead - half) * perMove, (ahead + half) * perMove};
}

} // namespace

RayPacket::RayPacket() : m_passages(std::size_t{mostDescents} * capacity + 1) {
    m_pairs.reserve(std::size_t{16} * capacity);
    m_earlier.resize(std::size_t{16} * capacity);
    m_trace.prospects.resize(std::size_t{16} * capacity);
    for (Crossings* crossings : {&m_trace.groups, &m_trace.outerGroups, &m_trace.leaves})
        crossings->makeRoom(std::size_t{8} * capacity);
    m_trace.leafBytes = sizeof(Leaf);
}

void RayPacket::trace(const QueryView& world, const BoxSieve* sieve, std::span<const Ray> rays,
                      const QueryFilter& filter, Traversal& traversal) {
    for (const IdPair pair : m_pairs)
        m_prospects[pair.a] = {};
    m_trace.roles = bitsOf(filter.roles);
    m_trace.layers = filter.layers.bits();
    m_trace.prospectCount = 0;
    findBodies(world, sieve, rays, filter, traversal);
    enterBodies(world.state, rays);
    world.kernels.traceRays(m_passages.data(), m_trace);
    traversal.gateTests += std::exchange(m_trace.gateTests, 0);
    traversal.leafTests += m_trace.leaves.count;
    rankProspects();
}

void RayPacket::findBodies(const QueryView& world, const BoxSieve* sieve, std::span<const Ray> rays,
                           const QueryFilter& filter, Traversal& traversal) {
    if (sieve != nullptr) {
        world.kernels.boundRays(rays, m_regions.data());
        traversal.gateTests += sieve->searchAlong(rays, std::span{m_regions}.first(rays.size()), m_pairs);
        return;
    }
    std::array<GateProbe, capacity> probes;
    for (std::size_t i = 0; i < rays.size(); ++i) {
        probes[i] = probeOf(rays[i]);
        probes[i].roles = bitsOf(filter.roles);
        probes[i].layers = filter.layers.bits();
    }
    m_pairs.clear();
    for (const BoxIndex* index : {&world.active(), &world.resting}) {
        index->searchMany(world.kernels, std::span{probes}.first(rays.size()), traversal,
                          [&](std::uint32_t ray, std::uint32_t body) { append(m_pairs, ray, body); });
    }
}

void RayPacket::enterBodies(const State& state, std::span<const Ray> rays) {
    std::array<std::uint8_t, capacity> descents{};
    Crossings& roots = m_trace.groups;
    std::uint32_t count = 0;
    for (const IdPair pair : m_pairs) {
        RayPassage* passage = &m_passages[count];
        const Ray& ray = rays[pair.a];
        const Body& body = state.bodies[pair.b];
        const Tree& tree = *body.tree;
        const Vec2 origin = turnBack(body.rotation, Point::at(ray.origin) - body.center) + body.localCenter;
        const Vec2 move = turnBack(body.rotation, ray.move);
        passage->origin = origin;
        passage->move = move;
        passage->radius =
            ray.radius + body.extraRadius + 2 * padding(manhattan(origin) + manhattan(move) + tree.all.radius);
        passage->pair = pair;
        if (tree.blocks.empty() || tree.grid || tree.shifts != nullptr || descents[pair.a] == mostDescents) {
            deferBody(*passage, tree.all);
            continue;
        }
        ++descents[pair.a];
        passage->blocks = tree.blocks.data();
        passage->shapes = &tree.leaves.front().shape;
        roots.targets[count] = countOf(tree.blocks) - 1;
        roots.passages[count] = count;
        ++count;
    }
    roots.count = count;
}

void RayPacket::deferBody(const RayPassage& ray, const Extent& all) {
    const auto [enterX, leaveX] = slabCrossing(ray.origin.x - all.center.x, ray.move.x, all.half.x + ray.radius);
    const auto [enterY, leaveY] = slabCrossing(ray.origin.y - all.center.y, ray.move.y, all.half.y + ray.radius);
    const float entry = std::max({0.F, enterX, enterY});
    const bool crosses = entry <= std::min(leaveX, leaveY);
    *m_trace.nextProspects(1) = {entry, ray.pair};
    m_trace.prospectCount += crosses ? 1U : 0U;
}

void RayPacket::rankProspects() {
    m_earlier.resize(m_trace.prospects.size());
    const Prospect* list = m_trace.prospects.data();
    std::uint32_t* earlier = m_earlier.data();
    for (std::uint32_t i = 0, count = m_trace.prospectCount; i < count; ++i)
        earlier[i] = m_prospects[list[i].pair.a].add(list[i].entry, i);
    m_promising = {};
    for (const IdPair pair : m_pairs)
        m_promising[pair.a / 64] |= std::uint64_t{m_prospects[pair.a].firstEntry() <= 1} << pair.a % 64;
}

} // namespace carom::detail
