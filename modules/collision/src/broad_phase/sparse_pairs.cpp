/// The part of PairFinder that is quick where few bodies are of interest to many others.
#include "broad_phase/pair_finder.hpp"

namespace carom::detail {
namespace {

/// Fewer boxes of interest are compared with all others sooner than a sieve finds those.
constexpr std::size_t leastSievedBoxes = 48;

} // namespace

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

} // namespace carom::detail
