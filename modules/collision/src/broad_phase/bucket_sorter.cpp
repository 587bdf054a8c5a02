#include "broad_phase/bucket_sorter.hpp"

#include "simd/placing.hpp"

namespace carom::detail {
namespace {

// These change only cost.
constexpr std::size_t boxesWorthAShare = 2048;
constexpr std::uint32_t boxesPickedTogether = 1024;

} // namespace

void BucketSorter::sort(std::span<const Rect> boxes, std::span<const std::uint32_t> bucketOf, std::uint32_t spare,
                        const Workers& workers) {
    m_shares.reserve(workers.mostChunks());
    resizeAmply(starts, std::size_t{spare} + 2);
    columns.resize(boxes.size());
    keys.resize(boxes.size() + lanes);
    divide(workers.areInUse() ? workers.chunksFor(boxes.size(), boxesWorthAShare) : 1, countOf(boxes), spare);
    workers.split(m_shares.size(), 1, [&](Chunk chunk) {
        Range places = sortShare(bucketOf, m_shares[chunk.index]);
        places.end = chunk.index + 1 < chunk.count ? places.end : starts[spare];
        m_kernels.fillColumns(columns, places, boxes.data());
    });
    const std::size_t left = boxes.size() - starts[spare];
    sharing = 0;
    for (const Share& share : m_shares)
        sharing += share.sharing;
    sharing -= left * (left - 1) / 2;
    std::ranges::fill(std::span{keys}.subspan(starts[spare], lanes), Buckets::lastKey);
}

/// The keys of the last sort tell which runs of buckets are likely to hold equally many boxes.
void BucketSorter::divide(std::uint32_t shares, std::uint32_t boxes, std::uint32_t spare) {
    m_shares.resize(shares);
    for (std::uint32_t i = 0, first = 0; i < shares; ++i) {
        const std::uint32_t end =
            i + 1 < shares ? std::clamp(keys[Chunk{i, shares}.of(boxes).end], first, spare) : spare + 2;
        m_shares[i].buckets = {std::exchange(first, end), end};
    }
}

Range BucketSorter::sortShare(std::span<const std::uint32_t> bucketOf, Share& share) {
    const std::span ends = starts;
    const std::span ids = columns.ids;
    const std::span sorted = keys;
    // Calls `visit(count, idOf)` for runs of the share's boxes, from the last run to the first. Returns how many boxes
    // earlier shares have.
    const auto forEachRun = [&](const auto& visit) CAROM_INLINE_LAMBDA {
        if (m_shares.size() == 1) {
            visit(bucketOf.size(), [](std::size_t i) { return i; });
            return 0U;
        }
        std::array<std::uint32_t, boxesPickedTogether + lanes> picks;
        std::uint32_t earlier = 0;
        for (Range run{countOf(bucketOf), 0}; run.begin > 0;) {
            run = {run.begin - std::min(run.begin, boxesPickedTogether), run.begin};
            const PickedKeys picked = m_kernels.pickKeys(bucketOf.data(), run, share.buckets, picks.data());
            earlier += picked.below;
            visit(picked.within, [&](std::size_t i) { return picks[i]; });
        }
        return earlier;
    };
    const std::span own = sliceOf(starts, share.buckets);
    std::ranges::fill(own, 0);
    std::size_t pairs = 0;
    const std::uint32_t first = forEachRun([&](std::size_t count, const auto& idOf) CAROM_INLINE_LAMBDA {
        for (std::size_t i = 0; i < count; ++i)
            pairs += ends[bucketOf[idOf(i)]]++;
    });
    share.sharing = pairs;
    m_kernels.accumulateCounts(own, first);
    const Range places{first, own.empty() ? first : own.back()};
    forEachRun([&](std::size_t count, const auto& idOf) CAROM_INLINE_LAMBDA {
        dealOut(
            count, ends, [&](std::size_t i) { return bucketOf[idOf(i)]; },
            [&](std::size_t i, std::size_t place) {
                const std::size_t id = idOf(i);
                sorted[place] = bucketOf[id];
                ids[place] = static_cast<std::uint32_t>(id);
            });
    });
    return places;
}

} // namespace carom::detail
