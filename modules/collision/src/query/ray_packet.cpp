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
    reserve(m_pairs, m_passages, m_probes, m_gates, m_innerGates, m_clips, m_candidates);
}

void RayPacket::trace(const QueryView& world, const BoxSieve* sieve, std::span<const Ray> rays,
                      const QueryFilter& filter, Traversal& traversal) {
    findBodies(world, sieve, rays, filter, traversal);
    enterBodies(world.state, rays);
    startDescents(filter);
    m_clips.clear();
    while (!m_gates.empty())
        descendOneLevel(world.kernels, traversal);
    traversal.leafTests += m_clips.size();
    clipLeaves(world.kernels);
    linkCandidates();
}

void RayPacket::findBodies(const QueryView& world, const BoxSieve* sieve, std::span<const Ray> rays,
                           const QueryFilter& filter, Traversal& traversal) {
    if (sieve != nullptr) {
        std::array<Rect, capacity> regions;
        for (std::size_t i = 0; i < rays.size(); ++i)
            regions[i] = boundsOf(rays[i]);
        sieve->search(std::span{regions}.first(rays.size()), m_pairs);
        traversal.gateTests += m_pairs.size();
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
    m_candidates.clear();
    const auto crosses = [&](std::size_t i) {
        const float entry = m_passages[i].entry;
        const float exit = m_passages[i].exit;
        return static_cast<unsigned>(entry <= exit) & static_cast<unsigned>(entry <= 1) &
               static_cast<unsigned>(exit >= 0);
    };
    forEachBit(m_pairs.size(), crosses, [&](std::uint32_t i, unsigned) {
        const Tree& tree = *m_passages[i].tree;
        const auto [ray, body] = m_pairs[i];
        if (tree.blocks.empty() || tree.grid || tree.shifts != nullptr || descents[ray] == mostDescents) {
            m_candidates.push_back({std::max(0.F, m_passages[i].entry), body, none, ray});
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
        const Convex* shape = &m_passages[probe].tree->leaves[leaf].unposed;
        ClipTest& clip = m_clips.emplace_back();
        clip.shape = shape;
        clip.probe = probe;
        clip.id = leaf;
    });
    traversal.gateTests += gates;
    std::swap(m_gates, m_innerGates);
}

void RayPacket::clipLeaves(const Kernels& kernels) {
    const std::span clips = m_clips;
    kernels.clipRays(clips, m_probes.data());
    const auto crosses = [&](std::size_t i) { return clips[i].entry <= clips[i].exit; };
    forEachBit(clips.size(), crosses, [&](std::uint32_t i, unsigned) {
        const ClipTest clip = clips[i];
        const auto [ray, body] = m_pairs[clip.probe];
        Candidate& candidate = m_candidates.emplace_back();
        candidate.entry = clip.entry;
        candidate.body = body;
        candidate.leaf = clip.id;
        candidate.ray = ray;
    });
}

void RayPacket::linkCandidates() {
    m_promising = {};
    m_first.fill(none);
    m_soonest.fill(~std::uint64_t{0});
    for (std::uint32_t i = 0; i < m_candidates.size(); ++i) {
        Candidate& candidate = m_candidates[i];
        m_promising[candidate.ray / 64] |= std::uint64_t{1} << candidate.ray % 64;
        candidate.next = std::exchange(m_first[candidate.ray], i);
        const std::uint64_t order = std::uint64_t{std::bit_cast<std::uint32_t>(candidate.entry + 0.F)} << 32U | i;
        m_soonest[candidate.ray] = std::min(m_soonest[candidate.ray], order);
    }
}

} // namespace carom::detail
