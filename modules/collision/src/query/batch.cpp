#include "query/batch.hpp"

#include <cstring>

namespace carom::detail {
namespace {

/// A game writes its next rays where these are, and would then wait for each line of the cache that another core has
/// read. So as the caller's thread gets to `place` in its share, it claims what the others have passed in theirs.
void reclaim(std::span<const Ray> rays, std::size_t place, std::uint32_t threads) {
    constexpr std::size_t lag = 1536; // Rays. The others start later.
    for (std::uint32_t other = 1; other < threads && place >= lag; ++other) {
        const std::size_t first = Chunk{other, threads}.of(rays.size()).begin + (place - lag);
        if (first + RayPacket::capacity <= rays.size())
            claim(std::as_bytes(rays.subspan(first, RayPacket::capacity)));
    }
}

/// Of all bodies. Returns false if their indices would be faster for these rays.
bool buildSieve(const QueryView& world, std::span<const Ray> rays, BoxSieve& sieve) {
    if (!BoxSieve::suits(world.active().size() + world.resting.size(), rays.size()))
        return false;
    sieve.clear();
    Traversal traversal{world.kernels.testGates};
    for (const BoxIndex* index : {&world.active(), &world.resting})
        index->search(GateProbe{{{}, {}, 1e18F}}, traversal, [&](std::uint32_t id) { sieve.add(id, index->box(id)); });
    return sieve.build(world.kernels, rays.size(), [&](std::size_t i) {
        Rect box;
        world.kernels.boundRays(rays.subspan(i, 1), &box);
        return box;
    });
}

} // namespace

bool areValid(std::span<const Ray> rays) {
    // As integers, the sizes of floats keep their order, and what is not a number is above them all.
    using Words = std::array<std::int32_t, 20>; // Four rays fill whole vectors.
    constexpr std::int32_t sign = std::numeric_limits<std::int32_t>::min();
    constexpr Words radiusSigns{0, 0, 0, 0, sign, 0, 0, 0, 0, sign, 0, 0, 0, 0, sign, 0, 0, 0, 0, sign};
    static_assert(sizeof(Words) == 4 * sizeof(Ray) && offsetof(Ray, radius) == 4 * sizeof(float));
    Words room{};
    const auto add = [&](const Ray* first, std::size_t count) {
        Words words{};
        std::memcpy(words.data(), first, count * sizeof(Ray));
        for (std::size_t i = 0; i < words.size(); ++i)
            room[i] |=
                (std::bit_cast<std::int32_t>(limits::coordinate) - (words[i] & ~sign)) | (words[i] & radiusSigns[i]);
    };
    for (; rays.size() >= 4; rays = rays.subspan(4))
        add(rays.data(), 4);
    if (!rays.empty())
        add(rays.data(), rays.size());
    return std::ranges::min(room) >= 0;
}

QueryBatch::QueryBatch(const QueryView& world, const Workers& workers, const QueryFilter& filter, Pick pick,
                       std::vector<QueryHit>& results)
    : m_world(world), m_workers(workers), m_filter(filter), m_pick(pick), m_results(results) {
    // All its searches go through the tree, so Pick::Any finds the same on any number of threads.
    m_world.queryIndex.ready(m_world.state);
    m_world.queryIndex.trade(m_memory);
    if (!m_memory)
        m_memory = std::make_shared<BatchMemory>();
}

QueryBatch::~QueryBatch() {
    m_world.queryIndex.trade(m_memory);
}

bool QueryBatch::maySpread() const {
    return m_workers.isAvailable() && !m_world.state.inPredicate && !m_filter.accept && m_filter.counters == nullptr;
}

void QueryBatch::answer(std::span<const Ray> rays) {
    if (m_pick == Pick::All || !m_world.gates) {
        run(rays.size(), questionsPerPiece,
            [&](Searcher& searcher, Range range, std::uint32_t, std::vector<QueryHit>& out) {
                for (std::uint32_t i = range.begin; i < range.end; ++i)
                    searcher.search(rays[i], m_pick, i, out);
            });
        return;
    }
    BatchMemory& memory = *m_memory;
    memory.packets.resize(std::max<std::size_t>(memory.packets.size(), maySpread() ? m_workers.mostChunks() : 1));
    const bool sieves = buildSieve(m_world, rays, memory.sieve);
    run(rays.size(), raysPerPiece,
        [&](Searcher& searcher, Range range, std::uint32_t thread, std::vector<QueryHit>& out) {
            for (std::uint32_t first = range.begin; first < range.end; first += RayPacket::capacity) {
                if (thread == 0 && range.size() < rays.size())
                    reclaim(rays, first, m_workers.mostChunks());
                searcher.search(memory.packets[thread], sieves ? &memory.sieve : nullptr,
                                rays.subspan(first, std::min(RayPacket::capacity, range.end - first)), first, out);
            }
        });
}

} // namespace carom::detail
