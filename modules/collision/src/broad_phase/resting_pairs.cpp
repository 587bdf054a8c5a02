/// The part of PairFinder that pairs active bodies with resting ones.
#include "broad_phase/pair_finder.hpp"
#include "broad_phase/resting_boxes.hpp"

namespace carom::detail {
namespace {

/// Resting bodies look for the active ones, and not the other way round, if those of any interest are no more than the
/// first number, plus one for so many active ones.
constexpr std::size_t fewResting = 16;
constexpr std::size_t activePerResting = 2;

auto seeking(std::span<const Interest> interests) {
    return [interests](std::uint32_t slot) {
        return std::pair{std::uint32_t{interests[slot].seeks}, interests[slot].masks};
    };
}

/// A body that a contact held in the last step, outside any pile, mostly stands on the tiles of the map that it is in.
/// So it is paired with that map without a look at the cells.
bool standsAlone(const State& state, std::uint32_t slot) {
    return state.bodies[state.active[slot]].support == Support::Held;
}

} // namespace

void PairFinder::updateList(RestingList& list, std::uint32_t traits) {
    list.update(m_state, m_resting, m_runtime.kernels, traits, fewResting + boxes.size() / activePerResting);
}

/// For a resting body that the index has found for a slot.
bool PairFinder::mayMeetResting(std::uint32_t slot, std::uint32_t body) const {
    const Body& resting = m_state.bodies[body];
    return (resting.tree->all.masks & interests[slot].layers) != 0 &&
           ((resting.tree->grid && standsAlone(m_state, slot)) ||
            RestingBoxes{resting, m_resting.box(body)}.meetAny(boxes[slot]));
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
        if (!body.tree->grid || standsAlone(m_state, pair.a)) {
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

} // namespace carom::detail
