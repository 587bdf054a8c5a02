#include "broad_phase/pair_finder.hpp"

#include <numeric>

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
/// However many are active, since each brings up to 16 boxes.
constexpr std::size_t mostListedResting = 256;
/// Up to so many of their boxes are scanned faster than their index is searched.
constexpr std::uint32_t mostScannedBoxes = 128;

auto seeking(std::span<const Interest> interests) {
    return [interests](std::uint32_t slot) {
        return std::pair{std::uint32_t{interests[slot].seeks}, interests[slot].masks};
    };
}

/// The boxes by which a resting body is paired. Walls and levels hold the whole world in their one box, so those that
/// are not turned bring one for each child of their root.
class RestingBoxes {
public:
    RestingBoxes(const Body& body, const Rect& whole) : m_whole(whole) {
        if (body.tree->blocks.empty() || body.tree->grid || body.angle != 0)
            return;
        m_children = &body.tree->blocks.back();
        m_origin = body.origin().rounded();
        m_pad = padding(manhattan(m_origin));
    }

    template <typename Visit>
    void forEach(const Visit& visit) const {
        if (m_children == nullptr)
            return visit(m_whole);
        for (unsigned lane = 0; lane < m_children->count; ++lane)
            visit(Rect{upper(childBox(lane).min, m_whole.min), lower(childBox(lane).max, m_whole.max)});
    }

    /// For a box that meets the whole. The compiler makes vector code of it.
    [[nodiscard]] bool meetAny(Rect box) const {
        if (m_children == nullptr)
            return true;
        const unsigned count = m_children->count;
        unsigned met = 0;
        for (unsigned lane = 0; lane < lanes; ++lane) {
            const Rect child = childBox(lane);
            met |= static_cast<unsigned>(lane < count) & static_cast<unsigned>(child.min.x <= box.max.x) &
                   static_cast<unsigned>(child.min.y <= box.max.y) & static_cast<unsigned>(box.min.x <= child.max.x) &
                   static_cast<unsigned>(box.min.y <= child.max.y);
        }
        return met != 0;
    }

private:
    [[nodiscard]] Rect childBox(unsigned lane) const {
        const RoundBox gate = m_children->gate(lane);
        return grown({m_origin + gate.center - gate.half, m_origin + gate.center + gate.half}, gate.radius + m_pad);
    }

    const Rect& m_whole;
    const GateBlock* m_children = nullptr;
    Vec2 m_origin;
    float m_pad = 0;
};

} // namespace

PairFinder::PairFinder(const State& state, BoxIndex& resting, Runtime& runtime)
    : m_state(state), m_resting(resting), m_runtime(runtime),
      m_searches{makePairwise(m_runtime.kernels), makeSpatialHash(m_runtime.kernels), makeBsp(m_runtime.kernels),
                 makeBvh(m_runtime.kernels)},
      m_finds(m_runtime.workers.mostChunks()) {}

void PairFinder::start() {
    m_resting.commit();
    for (Finds& finds : m_finds) {
        finds.pairs.clear();
        finds.compared = 0;
    }
}

std::span<const IdPair> PairFinder::findAll(Pairing pairing) {
    start();
    chooseSearch();
    findAmongActive(pairing);
    m_fewResting = listResting(pairing == Pairing::Boxes ? ~0U : bitsOf(Role::Solid) | trait::dynamic);
    if (m_fewResting)
        searchFromResting();
    else
        searchResting();
    return sort();
}

std::span<const IdPair> PairFinder::findSparse(std::uint32_t seekers, std::uint32_t sought) {
    std::uint32_t seekerCount = 0;
    std::uint32_t targets = 0;
    for (const Interest& interest : interests) {
        seekerCount += (interest.has & seekers) != 0 ? 1U : 0U;
        targets += (interest.has & sought) != 0 ? 1U : 0U;
    }
    if (m_runtime.settings.broadPhase != BroadPhase::Auto || std::min(seekerCount, targets) > boxes.size() / 8)
        return findAll(Pairing::Boxes);

    start();
    m_few.clear();
    for (std::uint32_t slot = 0; slot < boxes.size(); ++slot) {
        if ((interests[slot].has & (seekerCount < targets ? seekers : sought)) != 0 && !isEmpty(boxes[slot]))
            m_few.insert(slot, boxes[slot], interests[slot].has, interests[slot].layers);
    }
    m_few.commit();
    const bool sieves = m_sieve.build(m_runtime.kernels, std::array<const BoxIndex*, 1>{&m_few}, boxes.size(),
                                      [&](std::size_t slot) { return boxes[slot]; });
    m_runtime.workers.split(m_few.size() > 0 ? boxes.size() : 0, 1024, [&](Chunk chunk) {
        Finds& finds = m_finds[chunk.index];
        if (sieves)
            return sieveFew(chunk.of(boxes.size()), finds);
        Traversal traversal;
        m_few.search(m_runtime.kernels, boxes, chunk.of(boxes.size()), seeking(interests), traversal,
                     [&](std::uint32_t slot, std::uint32_t other) {
                         if (other != slot)
                             addActivePair({slot, other}, finds);
                     });
        finds.compared += traversal.gateTests;
    });
    searchResting();
    return sort();
}

void PairFinder::sieveFew(Range slots, Finds& finds) const {
    for (std::uint32_t first = slots.begin; first < slots.end; first += BoxIndex::manyProbes) {
        m_sieve.search(std::span{boxes}.subspan(first, std::min(BoxIndex::manyProbes, slots.end - first)),
                       finds.candidates);
        finds.compared += finds.candidates.size();
        for (const auto [place, other] : finds.candidates) {
            if (first + place != other && meet(boxes[first + place], boxes[other]))
                addActivePair({first + place, other}, finds);
        }
    }
}

void PairFinder::chooseSearch() {
    const auto use = [&](BroadPhase kind) {
        m_search = m_searches[static_cast<std::size_t>(kind) - 1].get();
        m_search->build(boxes, m_runtime.workers);
    };
    const BroadPhase kind = m_runtime.settings.broadPhase;
    use(kind == BroadPhase::Auto ? BroadPhase::Hash : kind);
    if (kind == BroadPhase::Auto && m_search->isCrowded())
        use(BroadPhase::Bvh);
}

void PairFinder::addActivePair(IdPair slots, Finds& finds) const {
    if (!interests[slots.a].matches(interests[slots.b]))
        return;
    const std::uint32_t a = m_state.active[slots.a];
    const std::uint32_t b = m_state.active[slots.b];
    const bool dynamicA = (interests[slots.a].has & trait::dynamic) != 0;
    const bool dynamicB = (interests[slots.b].has & trait::dynamic) != 0;
    // Which comes first is as good as random, so it is chosen by a mask and not by a branch.
    const auto rank = [](bool dynamic, std::uint32_t body) { return std::uint64_t{dynamic ? 0U : 1U} << 32U | body; };
    const std::uint32_t swap = 0U - static_cast<std::uint32_t>(rank(dynamicB, b) < rank(dynamicA, a));
    append(finds.pairs, slots.a ^ ((slots.a ^ slots.b) & swap), b ^ ((a ^ b) & swap));
}

/// A level is active in the step after it is made or changed. Even then, it is paired by the boxes that it has at rest.
bool PairFinder::missesEveryChild(IdPair slots) const {
    if ((interests[slots.a].has & interests[slots.b].has & trait::dynamic) != 0)
        return false;
    const auto [mover, level] = (interests[slots.a].has & trait::dynamic) != 0 ? slots : IdPair{slots.b, slots.a};
    const Body& body = m_state.bodies[m_state.active[level]];
    return body.isFixed() && !RestingBoxes{body, boxes[level]}.meetAny(boxes[mover]);
}

void PairFinder::findAmongActive(Pairing pairing) {
    const auto pieces = static_cast<std::uint32_t>(boxes.size() / chunkSize + 1);
    m_runtime.workers.split(pieces, 2, [&](Chunk chunk) {
        Finds& finds = m_finds[chunk.index];
        const Range range = chunk.of(pieces);
        for (std::uint32_t i = range.begin; i < range.end; ++i) {
            finds.candidates.clear();
            finds.compared += m_search->findPairs({i, pieces}, finds.candidates, finds.scratch);
            if (pairing == Pairing::SolidsInFlight)
                finds.candidates.resize(
                    m_runtime.kernels.keepMeetingDiscs(finds.candidates, flights.data(), boxes.data()));
            for (const IdPair slots : finds.candidates) {
                if (pairing == Pairing::Boxes || !missesEveryChild(slots))
                    addActivePair(slots, finds);
            }
        }
        // A level that was just made meets every body in the world, once.
        if (finds.candidates.capacity() > mostKeptCandidates && finds.pairs.size() < finds.candidates.capacity() / 2) {
            finds.candidates = std::vector<IdPair>{};
            finds.scratch = std::vector<std::uint32_t>{};
        }
    });
}

void PairFinder::searchResting() {
    if (m_resting.size() == 0)
        return;
    m_runtime.workers.split(boxes.size(), 1024, [&](Chunk chunk) {
        Traversal traversal;
        m_resting.search(m_runtime.kernels, boxes, chunk.of(boxes.size()), seeking(interests), traversal,
                         [&](std::uint32_t slot, std::uint32_t body) {
                             if (RestingBoxes{m_state.bodies[body], m_resting.box(body)}.meetAny(boxes[slot]))
                                 append(m_finds[chunk.index].pairs, slot, body);
                         });
    });
}

bool PairFinder::listResting(std::uint32_t traits) {
    const std::size_t most = std::min(fewResting + boxes.size() / activePerResting, mostListedResting);
    if (m_restingBoxes.ids.size() <= most * lanes + lanes)
        m_restingBoxes.resize(2 * most * lanes);
    m_restingCount = 0;
    std::array<std::uint32_t, mostListedResting> listed;
    std::size_t count = 0;
    Traversal traversal{m_runtime.kernels.testGates};
    GateProbe everywhere{{{}, {}, 1e18F}, {}, 0, traits};
    m_resting.search(everywhere, traversal, [&](std::uint32_t index) {
        if (count < most)
            listed[count++] = index;
        else
            everywhere.roles = 0;
    });
    if (everywhere.roles == 0)
        return false;
    for (const std::uint32_t index : std::span{listed}.first(count)) {
        RestingBoxes{m_state.bodies[index], m_resting.box(index)}.forEach(
            [&](const Rect& box) { m_restingBoxes.set(m_restingCount++, box, index); });
    }
    return true;
}

/// It finds the same pairs as searchResting(), so that the number of resting bodies changes no result.
void PairFinder::searchFromResting() {
    Finds& finds = m_finds[0];
    for (std::uint32_t i = 0; i < m_restingCount; ++i) {
        const std::uint32_t index = m_restingBoxes.ids[i];
        finds.scratch.clear();
        findActive(m_restingBoxes.box(i), finds.scratch);
        for (const std::uint32_t slot : finds.scratch) {
            if ((interests[slot].seeks & m_resting.roles(index)) != 0 &&
                (interests[slot].masks & m_resting.layers(index)) != 0)
                append(finds.pairs, slot, index);
        }
    }
}

void PairFinder::findResting(const Rect& box, std::vector<std::uint32_t>& bodies) const {
    Traversal traversal{m_runtime.kernels.testGates};
    if (m_fewResting && m_restingCount <= mostScannedBoxes)
        m_runtime.kernels.scanBoxes(m_restingBoxes, std::array{Range{0, m_restingCount}}, box, bodies);
    else
        m_resting.search(box, bitsOf(Role::Solid), ~0U, traversal, [&](std::uint32_t body) { bodies.push_back(body); });
}

/// A counting sort by the leading bits of the partner, which are all of them unless most bodies are in no pair.
std::span<const IdPair> PairFinder::byFallingPartner() {
    const auto shift = static_cast<unsigned>(std::bit_width(m_state.bodies.size() / (m_pairs.size() + 1)));
    const std::uint32_t last = countOf(m_state.bodies) >> shift;
    refill(m_partnerStarts, last + 1);
    for (const Finds& finds : m_finds) {
        for (const IdPair pair : finds.pairs)
            ++m_partnerStarts[last - (pair.b >> shift)];
    }
    std::partial_sum(m_partnerStarts.begin(), m_partnerStarts.end(), m_partnerStarts.begin());
    m_byPartner.resize(m_pairs.size());
    for (const Finds& finds : m_finds) {
        for (const IdPair pair : finds.pairs)
            m_byPartner[--m_partnerStarts[last - (pair.b >> shift)]] = pair;
    }
    return m_byPartner;
}

/// A counting sort by slot. An insertion sort then orders each slot's few partners. Where there are many pairs, they
/// are first sorted by partner, since the processor cannot predict an insertion sort that has work to do.
std::span<const IdPair> PairFinder::sort() {
    refill(m_starts, boxes.size() + 1);
    bool crowded = false;
    for (const Finds& finds : m_finds) {
        m_runtime.counters.bodyPairs += finds.compared;
        for (const IdPair pair : finds.pairs)
            crowded |= ++m_starts[pair.a] > 64;
    }

    std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
    m_pairs.resize(m_starts.back());
    const auto deal = [&](std::span<const IdPair> pairs) {
        for (const IdPair pair : pairs)
            m_pairs[--m_starts[pair.a]] = {m_state.active[pair.a], pair.b};
    };
    if (m_pairs.size() > boxes.size()) {
        deal(byFallingPartner());
    } else {
        for (const Finds& finds : m_finds)
            deal(finds.pairs);
    }
    for (std::size_t slot = 0; crowded && slot < boxes.size(); ++slot)
        std::sort(m_pairs.begin() + m_starts[slot], m_pairs.begin() + m_starts[slot + 1]);
    const auto isAfter = [](IdPair before, IdPair pair) { return (before.a == pair.a ? before.b : 0) > pair.b; };
    for (std::size_t i = 1; i < m_pairs.size(); ++i) {
        const IdPair pair = m_pairs[i];
        std::size_t place = i;
        for (; place > 0 && isAfter(m_pairs[place - 1], pair); --place)
            m_pairs[place] = m_pairs[place - 1];
        m_pairs[place] = pair;
    }
    if (std::ranges::adjacent_find(m_pairs, {}, keyOf) != m_pairs.end())
        dropRepeats();
    return m_pairs;
}

void PairFinder::dropRepeats() {
    std::uint32_t kept = 0;
    for (std::size_t slot = 0; slot < boxes.size(); ++slot) {
        const std::uint32_t first = std::exchange(m_starts[slot], kept);
        for (std::uint32_t i = first; i < m_starts[slot + 1]; ++i) {
            if (i == first || m_pairs[i].b != m_pairs[kept - 1].b)
                m_pairs[kept++] = m_pairs[i];
        }
    }
    m_starts.back() = kept;
    m_pairs.resize(kept);
}

} // namespace carom::detail
