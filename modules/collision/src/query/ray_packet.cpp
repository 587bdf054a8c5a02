#include "query/ray_packet.hpp"

#include "simd/bits.hpp"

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

/// Fills it in place: copying a record that has just been written stalls the processor.
void addTest(std::vector<GateTest>& tests, const GateBlock& block, std::uint32_t probe) {
    GateTest& test = tests.emplace_back();
    test.block = &block;
    test.probe = probe;
}

} // namespace

RayPacket::RayPacket() {
    const auto reserve = [](auto&... lists) { (lists.reserve(std::size_t{16} * capacity), ...); };
    reserve(m_pairs, m_passages, m_probes, m_gates, m_innerGates, m_clips, m_wholes, m_earlier);
}

void RayPacket::trace(const QueryView& world, const BoxSieve* sieve, std::span<const Ray> rays,
                      const QueryFilter& filter, Traversal& traversal) {
    for (const IdPair pair : m_pairs)
        m_prospects[pair.a] = {};
    findBodies(world, sieve, rays, filter, traversal);
    enterBodies(world.state, rays);
    startDescents(filter);
    m_clips.clear();
    while (!m_gates.empty())
        descendOneLevel(world.kernels, traversal);
    traversal.leafTests += m_clips.size();
    world.kernels.clipRays(m_clips, m_probes.data());
    m_clips.insert(m_clips.end(), m_wholes.begin(), m_wholes.end());
    rankClips();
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
    for (const BoxIndex* index : {&world.active, &world.resting}) {
        index->searchMany(world.kernels, std::span{probes}.first(rays.size()), traversal,
                          [&](std::uint32_t ray, std::uint32_t body) { append(m_pairs, ray, body); });
    }
}

/// Finds where each ray crosses the box around the body's parts, turned as the body is.
void RayPacket::enterBodies(const State& state, std::span<const Ray> rays) {
    m_passages.resize(std::max(m_passages.size(), m_pairs.size()));
    m_probes.resize(m_passages.size());
    Passage* passage = m_passages.data();
    GateProbe* probe = m_probes.data();
    for (const auto [place, index] : m_pairs) {
        const Ray& ray = rays[place];
        const Body& body = state.bodies[index];
        const Extent& all = body.tree->all;
        const Vec2 origin = turnBack(body.rotation, Point::at(ray.origin) - body.center) + body.localCenter;
        const Vec2 move = turnBack(body.rotation, ray.move);
        const float radius =
            ray.radius + body.extraRadius + 2 * padding(manhattan(origin) + manhattan(move) + all.radius);
        const auto [enterX, leaveX] = slabCrossing(origin.x - all.center.x, move.x, all.half.x + radius);
        const auto [enterY, leaveY] = slabCrossing(origin.y - all.center.y, move.y, all.half.y + radius);
        probe->from.center = origin;
        probe->from.radius = radius;
        probe->move = move;
        passage->tree = body.tree;
        passage->entry = std::max(enterX, enterY);
        passage->exit = std::min(leaveX, leaveY);
        ++probe;
        ++passage;
    }
}

void RayPacket::startDescents(const QueryFilter& filter) {
    std::array<std::uint8_t, capacity> descents{};
    m_gates.clear();
    m_wholes.clear();
    const auto crosses = [&](std::size_t i) {
        const float entry = m_passages[i].entry;
        const float exit = m_passages[i].exit;
        return static_cast<unsigned>(entry <= exit) & static_cast<unsigned>(entry <= 1) &
               static_cast<unsigned>(exit >= 0);
    };
    forEachBit(m_pairs.size(), crosses, [&](std::uint32_t i, unsigned) {
        const Tree& tree = *m_passages[i].tree;
        const std::uint32_t ray = m_pairs[i].a;
        if (tree.blocks.empty() || tree.grid || tree.shifts != nullptr || descents[ray] == mostDescents) {
            m_wholes.push_back({nullptr, i, none, std::max(0.F, m_passages[i].entry)});
            return;
        }
        ++descents[ray];
        GateProbe& probe = m_probes[i];
        probe.moveLength = manhattan(probe.move);
        probe.roles = bitsOf(filter.roles);
        probe.layers = filter.layers.bits();
        addTest(m_gates, tree.blocks.back(), i);
    });
}

void RayPacket::descendOneLevel(const Kernels& kernels, Traversal& traversal) {
    const std::span tests = m_gates;
    kernels.testManyGates(tests, m_probes.data());
    m_innerGates.clear();
    std::size_t gates = 0;
    const auto reachedGroups = [&](std::size_t i) {
        gates += tests[i].block->count;
        return tests[i].reached & tests[i].block->groups;
    };
    forEachBit(tests.size(), reachedGroups, [&](std::uint32_t i, unsigned lane) {
        const GateTest& test = tests[i];
        addTest(m_innerGates, m_passages[test.probe].tree->blocks[test.block->target[lane]], test.probe);
    });
    const auto reachedLeaves = [&](std::size_t i) { return tests[i].reached & ~tests[i].block->groups; };
    forEachBit(tests.size(), reachedLeaves, [&](std::uint32_t i, unsigned lane) {
        const std::uint32_t probe = tests[i].probe;
        const std::uint32_t leaf = tests[i].block->target[lane];
        const Convex* shape = &m_passages[probe].tree->leaves[leaf].shape;
        ClipTest& clip = m_clips.emplace_back();
        clip.shape = shape;
        clip.probe = probe;
        clip.id = leaf;
    });
    traversal.gateTests += gates;
    std::swap(m_gates, m_innerGates);
}

void RayPacket::rankClips() {
    m_earlier.resize(std::max(m_earlier.size(), m_clips.size()));
    const std::span clips = m_clips;
    const std::span pairs = m_pairs;
    const std::span earlier = m_earlier;
    for (std::uint32_t i = 0; i < clips.size(); ++i) {
        const ClipTest& clip = clips[i];
        Prospects& prospects = m_prospects[pairs[clip.probe].a];
        prospects.soonest.add(std::bit_cast<std::uint32_t>(clip.entry), i);
        earlier[i] = std::exchange(prospects.last, i);
    }
    m_promising = {};
    for (const IdPair pair : pairs)
        m_promising[pair.a / 64] |= std::uint64_t{m_prospects[pair.a].soonest.first() <= 1} << pair.a % 64;
}

} // namespace carom::detail
