/// A counting sort by slot. An insertion sort then orders each slot's few partners. Where there are many pairs, they
/// are first sorted by partner, since the processor cannot predict an insertion sort that has work to do.
/// Among few bodies, a bit for every possible pair gives each its place at once.
#include "broad_phase/pair_sorter.hpp"

#include "simd/placing.hpp"

#include <bit>
#include <utility>

namespace carom::detail {
namespace {

constexpr std::size_t sortedPairsWorthAThread = 4096;
/// A slot with more pairs is not left to the insertion sort.
constexpr std::uint32_t crowdedSlot = 64;

/// Returns whether any pair is there twice.
bool sortByInsertion(std::span<IdPair> pairs) {
    bool repeats = false;
    for (std::size_t i = 1; i < pairs.size(); ++i) {
        const IdPair pair = pairs[i];
        if (keyOf(pairs[i - 1]) < keyOf(pair))
            continue;
        std::size_t place = i;
        for (; place > 0 && keyOf(pairs[place - 1]) > keyOf(pair); --place)
            pairs[place] = pairs[place - 1];
        pairs[place] = pair;
        repeats = repeats || (place > 0 && pairs[place - 1] == pair);
    }
    return repeats;
}

} // namespace

std::span<const IdPair> PairSorter::sort(std::span<const std::span<const IdPair>> lists,
                                         std::span<const std::uint32_t> active, std::uint32_t bodies, PairOrder order) {
    std::uint32_t total = 0;
    for (const std::span<const IdPair> list : lists)
        total += countOf(list);
    resizeAmply(m_pairs, total);
    if (bodies <= mostRankedIds) {
        sortAmongFew(lists, active, bodies, order);
        return m_pairs;
    }
    sortBySlot(lists, active, bodies);
    if (order == PairOrder::LowerFirst)
        putLowerFirst();
    return m_pairs;
}

bool PairSorter::contains(std::uint32_t slot, IdPair pair) const {
    if (m_starts.empty())
        return !m_pairs.empty() && *lastUpTo(std::span{m_pairs}, keyOf(pair), keyOf) == pair;
    return slot + 1 < m_starts.size() &&
           std::ranges::binary_search(m_pairs.begin() + m_starts[slot], m_pairs.begin() + m_starts[slot + 1], pair.b,
                                      {}, &IdPair::b);
}

void PairSorter::sortAmongFew(std::span<const std::span<const IdPair>> lists, std::span<const std::uint32_t> active,
                              std::uint32_t bodies, PairOrder order) {
    m_starts.clear();
    m_unturned.reserve(m_pairs.capacity());
    m_unturned.resize(m_pairs.size());
    IdPair* next = m_unturned.data();
    std::uint32_t last = 0;
    for (const std::span<const IdPair> list : lists) {
        for (const auto [slot, partner] : list) {
            const std::uint32_t body = active[slot];
            const std::uint32_t first = order == PairOrder::LowerFirst ? std::min(body, partner) : body;
            *next++ = {first, body ^ partner ^ first};
            last = std::max(last, first);
        }
    }
    m_pairs.resize(m_pairs.empty() ? 0 : m_kernels.rankPairs(m_unturned, {last + 1, bodies}, m_pairs.data()));
}

/// Most pairs have their lower index first already, and the others are often in order too.
void PairSorter::putLowerFirst() {
    m_unturned.reserve(m_pairs.capacity());
    m_turned.reserve(m_pairs.capacity());
    if (std::ranges::all_of(m_pairs, [](IdPair pair) { return pair.a < pair.b; }) &&
        std::ranges::is_sorted(m_pairs, {}, keyOf))
        return;
    m_unturned.clear();
    m_turned.clear();
    for (const IdPair pair : m_pairs)
        append(pair.a < pair.b ? m_unturned : m_turned, std::min(pair.a, pair.b), std::max(pair.a, pair.b));
    for (std::vector<IdPair>* list : {&m_unturned, &m_turned}) {
        if (!std::ranges::is_sorted(*list, {}, keyOf))
            std::ranges::sort(*list, {}, keyOf);
    }
    std::ranges::merge(m_unturned, m_turned, m_pairs.begin(), {}, keyOf, keyOf);
}

void PairSorter::sortBySlot(std::span<const std::span<const IdPair>> lists, std::span<const std::uint32_t> active,
                            std::uint32_t bodies) {
    const std::uint32_t total = countOf(m_pairs);
    const std::size_t slots = active.size();
    m_starts.resize(slots + 1);
    m_starts.back() = total;
    const std::uint32_t chunks = m_workers.split(total, sortedPairsWorthAThread, [&](Chunk chunk) {
        Share& share = m_shares[chunk.index];
        const bool isWhole = chunk.count == 1 && lists[0].size() == total;
        const std::uint32_t first = isWhole ? 0 : pick(lists, chunk.of(slots), share);
        const std::span<const IdPair> own = isWhole ? lists[0] : share.own;
        deal(total > active.size() ? sortByPartner(own, bodies, share) : own, chunk.of(slots), first);
        const std::span sorted = std::span{m_pairs}.subspan(first, own.size());
        share.repeats = sortByInsertion(sorted);
        for (IdPair& pair : sorted)
            pair.a = active[pair.a];
    });
    if (std::ranges::any_of(std::span{m_shares}.first(chunks), &Share::repeats))
        dropRepeats();
}

std::uint32_t PairSorter::pick(std::span<const std::span<const IdPair>> lists, Range slots, Share& share) const {
    std::uint32_t earlier = 0;
    share.own.reserve(m_pairs.capacity());
    share.own.clear();
    for (std::span<const IdPair> list : lists) {
        for (std::array<IdPair, 256> picked; !list.empty();) {
            const std::span run = list.first(std::min(list.size(), picked.size()));
            std::size_t count = 0;
            for (const IdPair pair : run) {
                picked[count] = pair;
                count += pair.a - slots.begin < slots.size() ? 1U : 0U;
                earlier += pair.a < slots.begin ? 1U : 0U;
            }
            share.own.insert(share.own.end(), picked.data(), picked.data() + count);
            list = list.subspan(run.size());
        }
    }
    return earlier;
}

std::span<const IdPair> PairSorter::sortByPartner(std::span<const IdPair> pairs, std::uint32_t bodies,
                                                  Share& share) const {
    // By the leading bits of the partner, which are all of them unless most bodies are in no pair.
    const auto shift = static_cast<unsigned>(std::bit_width(bodies / (pairs.size() + 1)));
    refill(share.partnerStarts, (bodies >> shift) + 1);
    share.byPartner.resize(pairs.size());
    const std::span starts = share.partnerStarts;
    const std::span byPartner = share.byPartner;
    for (const IdPair pair : pairs)
        ++starts[pair.b >> shift];
    m_kernels.accumulateCounts(starts, 0);
    dealOut(
        pairs.size(), starts, [=](std::size_t i) { return pairs[i].b >> shift; },
        [=](std::size_t i, std::size_t place) { byPartner[place] = pairs[i]; });
    return byPartner;
}

void PairSorter::deal(std::span<const IdPair> pairs, Range slots, std::uint32_t first) {
    const std::span starts = m_starts;
    const std::span sorted = m_pairs;
    const std::span own = starts.subspan(slots.begin, slots.size());
    std::ranges::fill(own, 0U);
    std::uint32_t counts = 0;
    for (const IdPair pair : pairs)
        counts |= starts[pair.a]++;
    m_kernels.accumulateCounts(own, first);
    dealOut(
        pairs.size(), starts, [=](std::size_t i) { return pairs[i].a; },
        [=](std::size_t i, std::size_t place) { sorted[place] = pairs[i]; });
    std::uint32_t end = first + countOf(pairs);
    for (std::size_t i = own.size(); counts >= crowdedSlot && i-- > 0; end = own[i])
        std::ranges::sort(sorted.begin() + own[i], sorted.begin() + end, {}, keyOf);
}

void PairSorter::dropRepeats() {
    std::uint32_t kept = 0;
    for (std::size_t slot = 0; slot + 1 < m_starts.size(); ++slot) {
        const std::uint32_t first = std::exchange(m_starts[slot], kept);
        for (std::uint32_t i = first; i < m_starts[slot + 1]; ++i) {
            if (i == first || m_pairs[i] != m_pairs[kept - 1])
                m_pairs[kept++] = m_pairs[i];
        }
    }
    m_starts.back() = kept;
    m_pairs.resize(kept);
}

} // namespace carom::detail
