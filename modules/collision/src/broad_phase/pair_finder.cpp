#include "broad_phase/pair_finder.hpp"

#include "broad_phase/resting_boxes.hpp"
#include "model/tolerances.hpp"

namespace carom::detail {
namespace {

/// Bodies whose candidates are held at one time, before those of no interest are dropped.
constexpr std::size_t chunkSize = 512;
/// Room for more candidates than this is given back if few of them were pairs.
constexpr std::size_t mostKeptCandidates = 65'536;
/// Up to so many bodies are all compared with each other sooner than a hash of them is built. Those that rest count
/// too, since a change of search allocates.
constexpr std::size_t mostPairwise = 256;

/// In a large world, asks the cache for two lists' entries of both slots of each pair.
template <typename First, typename Second>
void prefetch(std::span<const IdPair> pairs, const std::vector<First>& first, const std::vector<Second>& second) {
    for (const IdPair slots : pairs.first(first.size() >= bodiesBeyondCache ? pairs.size() : 0)) {
        for (const std::uint32_t slot : {slots.a, slots.b}) {
            fetch(first[slot]);
            fetch(second[slot]);
        }
    }
}

} // namespace

PairFinder::PairFinder(const State& state, BoxIndex& resting, Runtime& runtime)
    : m_state(state), m_resting(resting), m_runtime(runtime),
      m_searches{makePairwise(m_runtime.kernels), makeSpatialHash(m_runtime.kernels), makeBsp(m_runtime.kernels),
                 makeBvh(m_runtime.kernels)},
      m_finds(m_runtime.workers.mostChunks()), m_lists(m_finds.size()), m_sorter(m_runtime.kernels, m_runtime.workers) {
}

void PairFinder::start() {
    m_resting.commit();
    for (Finds& finds : m_finds) {
        finds.pairs.clear();
        finds.compared = 0;
    }
}

std::span<const IdPair> PairFinder::find(float seconds) {
    m_seconds = seconds;
    start();
    findAll(anyFlight ? Pairing::SolidsInFlight : Pairing::Solids, m_restingSolids,
            bitsOf(Role::Solid) | trait::dynamic);
    return sort(PairOrder::AsFound);
}

void PairFinder::findAll(Pairing pairing, RestingList& list, std::uint32_t traits) {
    chooseSearch();
    findAmongActive(pairing);
    updateList(list, traits);
    if (list.isComplete())
        searchFromResting(list);
    else
        searchResting();
}

void PairFinder::use(BroadPhase kind) {
    m_search = m_searches[static_cast<std::size_t>(kind) - 1].get();
    m_search->build(boxes, m_runtime.workers);
}

void PairFinder::chooseSearch() {
    const BroadPhase kind = m_runtime.settings.broadPhase;
    const BroadPhase usual = m_state.bodyCount <= mostPairwise ? BroadPhase::Pairwise : BroadPhase::Hash;
    use(kind == BroadPhase::Auto ? usual : kind);
    if (kind == BroadPhase::Auto && m_search->isCrowded())
        use(BroadPhase::Bvh);
}

/// Keeps the pairs of slots that are of interest to each other, and puts the right one first.
void PairFinder::addActivePairs(std::span<IdPair> candidates, Finds& finds) const {
    const std::span wants = interests;
    const std::span active = m_state.active;
    constexpr std::uint32_t notDynamic = 1U << 31U;
    if (candidates.empty())
        return;
    // Most bodies of a scene have the same interest, which needs only one look.
    const auto bitsOf = [](const Interest& interest) { return std::bit_cast<std::array<std::uint64_t, 2>>(interest); };
    const Interest& sample = wants[candidates.back().a];
    const std::array usual = bitsOf(sample.matches(sample) ? sample : Interest{.has = 0xFFFF});
    const auto oddness = [&](const Interest& one) { return (bitsOf(one)[0] ^ usual[0]) | (bitsOf(one)[1] ^ usual[1]); };
    std::size_t kept = 0;
    for (const IdPair slots : candidates) {
        const Interest& a = wants[slots.a];
        const Interest& b = wants[slots.b];
        if ((oddness(a) | oddness(b)) == 0) {
            const std::uint32_t first = std::min(slots.a, slots.b);
            candidates[kept++] = {first, active[slots.a ^ slots.b ^ first]};
            continue;
        }
        const std::uint32_t rankA = (~a.has & trait::dynamic) * (notDynamic / trait::dynamic) | slots.a;
        const std::uint32_t rankB = (~b.has & trait::dynamic) * (notDynamic / trait::dynamic) | slots.b;
        const std::uint32_t first = std::min(rankA, rankB) & ~notDynamic;
        candidates[kept] = {first, active[slots.a ^ slots.b ^ first]};
        kept += a.matches(b) ? 1U : 0U;
    }
    finds.pairs.insert(finds.pairs.end(), candidates.data(), candidates.data() + kept);
}

/// A level holds the whole world in its one box, so a body is paired with it only if it is near one of its gates.
bool PairFinder::missesLevel(IdPair slots) const {
    const unsigned hasA = interests[slots.a].has;
    const unsigned hasB = interests[slots.b].has;
    if (((hasA | hasB) & trait::level) == 0 || ((hasA | hasB) & trait::dynamic) == 0) [[likely]]
        return false;
    const auto [mover, level] = (hasA & trait::dynamic) != 0 ? slots : IdPair{slots.b, slots.a};
    const Body& body = m_state.bodies[m_state.active[level]];
    const Rect& box = boxes[mover];
    // A static one is active in the step after it is made or changed, and has the same pairs then as at rest.
    if (body.type == BodyType::Static)
        return !RestingBoxes{body, boxes[level]}.meetAny(box);
    const Vec2 apart = Point::at(box.center()) - body.center;
    const Vec2 half = box.size() / 2;
    const float move = manhattan(body.velocity) * m_seconds;
    const float way = move + std::abs(body.spin) * m_seconds * (length(absolute(apart) + half) + move);
    const GateProbe probe{
        {turnBack(body.rotation, apart) + body.localCenter, turnedHalf(body.rotation, half),
         way + padding(manhattan(box.center()) + manhattan(apart) + manhattan(half) + manhattan(body.localCenter))},
        {},
        0,
        bitsOf(Role::Solid)};
    return m_runtime.kernels.testGates(body.tree->blocks.back(), probe) == 0;
}

void PairFinder::findAmongActive(Pairing pairing) {
    const bool hasLevels = pairing != Pairing::Boxes && anyLevel;
    const auto pieces = static_cast<std::uint32_t>(boxes.size() / chunkSize + 1);
    m_runtime.workers.split(pieces, 2, [&](Chunk chunk) {
        Finds& finds = m_finds[chunk.index];
        const Range range = chunk.of(pieces);
        for (std::uint32_t i = range.begin; i < range.end; ++i) {
            finds.candidates.clear();
            finds.compared += m_search->findPairs({i, pieces}, finds.candidates, finds.scratch);
            if (pairing == Pairing::SolidsInFlight) {
                prefetch(finds.candidates, flights, boxes);
                finds.candidates.resize(m_runtime.kernels.keepMeetingDiscs(finds.candidates, flights.data(),
                                                                           boxes.data(), tolerance::contactMargin));
                prefetch(finds.candidates, interests, m_state.active);
            }
            if (hasLevels)
                std::erase_if(finds.candidates, [&](IdPair slots) { return missesLevel(slots); });
            addActivePairs(finds.candidates, finds);
        }
        // A level that was just made meets every body in the world, once.
        if (finds.candidates.capacity() > mostKeptCandidates && finds.pairs.size() < finds.candidates.capacity() / 2) {
            finds.candidates = std::vector<IdPair>{};
            finds.scratch = std::vector<std::uint32_t>{};
        }
    });
}

std::span<const IdPair> PairFinder::sort(PairOrder order) {
    for (std::size_t i = 0; i < m_finds.size(); ++i) {
        m_runtime.counters.bodyPairs += m_finds[i].compared;
        m_lists[i] = m_finds[i].pairs;
    }
    return m_sorter.sort(m_lists, m_state.active, countOf(m_state.bodies), order);
}

} // namespace carom::detail
