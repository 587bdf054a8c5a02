#include "broad_phase/pair_finder.hpp"

#include "broad_phase/resting_boxes.hpp"
#include "model/tolerances.hpp"

namespace carom::detail {
namespace {

/// Bodies whose candidates are held at one time, before those of no interest are dropped.
constexpr std::size_t chunkSize = 512;
/// Room for more candidates than this is given back if few of them were pairs.
constexpr std::size_t mostKeptCandidates = 65'536;
/// Resting bodies look for the active ones, and not the other way round, if those of any interest are no more than the
/// first number, plus one for so many active ones.
constexpr std::size_t fewResting = 16;
constexpr std::size_t activePerResting = 2;
/// Up to so many of their boxes are scanned faster than their index is searched.
constexpr std::uint32_t mostScannedBoxes = 128;
/// Fewer boxes of interest are compared with all others sooner than a sieve finds those.
constexpr std::size_t leastSievedBoxes = 48;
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

auto seeking(std::span<const Interest> interests) {
    return [interests](std::uint32_t slot) {
        return std::pair{std::uint32_t{interests[slot].seeks}, interests[slot].masks};
    };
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

std::span<const IdPair> PairFinder::findSparse(std::uint32_t seekers, std::uint32_t sought) {
    std::uint32_t seekerCount = 0;
    std::uint32_t targets = 0;
    std::uint32_t seeks = 0;
    for (const Interest& interest : interests) {
        seekerCount += bitIf((interest.has & seekers) != 0);
        targets += bitIf((interest.has & sought) != 0);
        seeks |= interest.seeks;
    }
    start();
    if (m_runtime.settings.broadPhase != BroadPhase::Auto || std::min(seekerCount, targets) > boxes.size() / 8)
        findAll(Pairing::Boxes, m_restingOfInterest, seeks);
    else
        findAroundFew(seekerCount < targets ? seekers : sought);
    return sort(PairOrder::LowerFirst);
}

void PairFinder::updateList(RestingList& list, std::uint32_t traits) {
    list.update(m_state, m_resting, m_runtime.kernels, traits, fewResting + boxes.size() / activePerResting);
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

void PairFinder::findAroundFew(std::uint32_t few) {
    m_fewSlots.clear();
    reserveAmply(m_fewSlots, boxes.size() / 8);
    std::uint32_t usualSeeks = 0; // Of all the others.
    const std::span all = interests;
    for (std::uint32_t slot = 0; slot < all.size(); ++slot) {
        if ((all[slot].has & few) == 0) [[likely]]
            usualSeeks |= all[slot].seeks;
        else if (!isEmpty(boxes[slot]))
            m_fewSlots.push_back(slot);
    }
    RestingList& list = m_restingOfInterest;
    updateList(list, usualSeeks);
    const bool isSieved = sieveFew();
    // The hash does not mind a crowd here, since its boxes are not paired with each other.
    if (const std::size_t searches = list.size() + (isSieved ? 0 : m_fewSlots.size()); searches > 0)
        use(searches <= mostScannedBoxes ? BroadPhase::Pairwise : BroadPhase::Hash);
    if (!isSieved && !m_fewSlots.empty())
        searchFromFew();
    if (!list.isComplete())
        return searchResting();
    if (list.size() > 0)
        searchFromResting(list);
    searchRestingFromFew(usualSeeks);
}

void PairFinder::searchFromFew() {
    m_fewBoxes.resize(m_fewSlots.capacity());
    for (std::size_t i = 0; i < m_fewSlots.size(); ++i)
        m_fewBoxes.set(i, boxes[m_fewSlots[i]], m_fewSlots[i]);
    Finds& finds = m_finds[0];
    finds.candidates.clear();
    m_search->findMeetingEach(m_fewBoxes, countOf(m_fewSlots), finds.candidates, finds.scratch);
    finds.compared += finds.candidates.size();
    std::erase_if(finds.candidates, [](IdPair slots) { return slots.a == slots.b; });
    addActivePairs(finds.candidates, finds);
}

bool PairFinder::sieveFew() {
    const std::size_t count = m_fewSlots.size();
    if (count < leastSievedBoxes || count > BoxSieve::pageBoxes || !BoxSieve::suits(count, boxes.size()))
        return false;
    m_sieve.clear();
    for (const std::uint32_t slot : m_fewSlots)
        m_sieve.add(slot, boxes[slot]);
    if (!m_sieve.build(m_runtime.kernels, boxes.size(), [&](std::size_t slot) { return boxes[slot]; }))
        return false;
    m_runtime.workers.split(boxes.size(), 1024, [&](Chunk chunk) {
        Finds& finds = m_finds[chunk.index];
        const Range slots = chunk.of(boxes.size());
        for (std::uint32_t first = slots.begin; first < slots.end; first += BoxIndex::manyProbes) {
            m_sieve.search(std::span{boxes}.subspan(first, std::min(BoxIndex::manyProbes, slots.end - first)),
                           finds.candidates);
            finds.compared += finds.candidates.size();
            std::size_t kept = 0;
            for (const auto [place, other] : finds.candidates) {
                finds.candidates[kept] = {first + place, other};
                kept += first + place != other && meet(boxes[first + place], boxes[other]) ? 1U : 0U;
            }
            addActivePairs(std::span{finds.candidates}.first(kept), finds);
        }
    });
    return true;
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

/// For a resting body that the index has found for a slot.
bool PairFinder::mayMeetResting(std::uint32_t slot, std::uint32_t body) const {
    const Body& resting = m_state.bodies[body];
    return (resting.tree->all.masks & interests[slot].layers) != 0 &&
           RestingBoxes{resting, m_resting.box(body)}.meetAny(boxes[slot]);
}

/// Leaves out the pairs that searchFromResting() finds by the traits of `skipped`.
void PairFinder::searchRestingFromFew(std::uint32_t skipped) {
    Traversal traversal{m_runtime.kernels.testGates};
    for (const std::uint32_t slot : m_fewSlots) {
        m_resting.search(
            boxes[slot], interests[slot].seeks & ~skipped, interests[slot].masks, traversal, [&](std::uint32_t body) {
                if ((m_resting.roles(body) & interests[slot].seeks & skipped) == 0 && mayMeetResting(slot, body))
                    append(m_finds[0].pairs, slot, body);
            });
    }
}

void PairFinder::searchResting() {
    if (m_resting.size() == 0)
        return;
    m_runtime.workers.split(boxes.size(), 1024, [&](Chunk chunk) {
        Traversal traversal;
        m_resting.search(m_runtime.kernels, boxes, chunk.of(boxes.size()), seeking(interests), traversal,
                         [&](std::uint32_t slot, std::uint32_t body) {
                             if (mayMeetResting(slot, body))
                                 append(m_finds[chunk.index].pairs, slot, body);
                         });
    });
}

/// It finds the same pairs as searchResting(), so that the number of resting bodies changes no result.
void PairFinder::searchFromResting(const RestingList& list) {
    Finds& finds = m_finds[0];
    finds.candidates.clear();
    m_search->findMeetingEach(list.boxes(), list.size(), finds.candidates, finds.scratch);
    m_lastMet.resize(std::max(m_lastMet.size(), std::bit_ceil(boxes.size())), none);
    const std::span lastMet = m_lastMet;
    const std::span wants = interests;
    std::size_t kept = 0;
    for (const auto [index, slot] : finds.candidates) {
        // Several boxes of a body may meet one slot. The sorter drops any repeats that are left, but only by one more
        // pass over every pair of the step.
        const bool isNew = lastMet[slot] != index;
        const bool isWanted =
            std::min({wants[slot].seeks & m_resting.roles(index), wants[slot].masks & m_resting.layers(index),
                      wants[slot].layers & m_state.bodies[index].tree->all.masks}) != 0;
        finds.candidates[kept] = {slot, index};
        kept += static_cast<unsigned>(isNew) & static_cast<unsigned>(isWanted);
        lastMet[slot] = isWanted ? index : none;
    }
    const std::span pairs = std::span{finds.candidates}.first(kept);
    for (const IdPair pair : pairs)
        lastMet[pair.a] = none;
    const std::span left = list.hasTiles() ? dropMissedTiles(pairs) : pairs;
    finds.pairs.insert(finds.pairs.end(), left.begin(), left.end());
}

/// Takes pairs of a slot and a resting body. A tile map has one box for all its tiles, so it is in many.
std::span<IdPair> PairFinder::dropMissedTiles(std::span<IdPair> pairs) const {
    std::size_t kept = 0;
    std::uint32_t map = none;
    std::optional<TileCover> tiles; // Of that body.
    for (const IdPair pair : pairs) {
        pairs[kept] = pair;
        const Body& body = m_state.bodies[pair.b];
        if (!body.tree->grid) {
            ++kept;
            continue;
        }
        if (std::exchange(map, pair.b) != pair.b || !tiles)
            tiles.emplace(body);
        kept += bitIf(RestingBoxes{body, m_resting.box(pair.b)}.meetAny(boxes[pair.a], *tiles));
    }
    return pairs.first(kept);
}

void PairFinder::findResting(const Rect& box, std::vector<std::uint32_t>& bodies) const {
    Traversal traversal{m_runtime.kernels.testGates};
    if (m_restingSolids.isComplete() && m_restingSolids.size() <= mostScannedBoxes)
        m_runtime.kernels.scanBoxes(m_restingSolids.boxes(), {0, m_restingSolids.size()}, box, bodies);
    else
        m_resting.search(box, bitsOf(Role::Solid), ~0U, traversal, [&](std::uint32_t body) { bodies.push_back(body); });
    std::erase_if(bodies, [&](std::uint32_t body) {
        const Body& resting = m_state.bodies[body];
        return resting.tree->grid && !RestingBoxes{resting, m_resting.box(body)}.meetAny(box);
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
