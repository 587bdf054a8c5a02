#include "impacts/impact_queue.hpp"

#include "simd/placing.hpp"

#include <numeric>

namespace carom::detail {
namespace {

// These change only cost.
constexpr std::size_t bucketsPerForecast = 4;
constexpr std::uint32_t fewInBucket = 16; // So many are left to an insertion sort.

} // namespace

void ImpactQueue::reserve(std::size_t first) {
    reserveAmply(m_first, first);
    reserveAmply(m_heap, first);
    m_bucketStarts.reserve(bucketsPerForecast * m_heap.capacity() + 1);
    reserveAmply(m_later, first / 8 + 64);
    reserveAmply(m_freePlaces, first / 8 + 64);
}

/// Times are spread evenly over the step, so a pass that deals them into buckets leaves little to sort.
void ImpactQueue::start(std::span<const FirstForecast* const> first, float seconds) {
    m_given = first;
    m_later.clear();
    m_freePlaces.clear();
    m_heap.clear();
    for (const FirstForecast* one : first)
        m_heap.push_back({one->forecast.time, one->forecast.bodies, one->versions, countOf(m_heap)});
    m_first.resize(first.size());
    m_bucketStarts.reserve(bucketsPerForecast * m_heap.capacity() + 1);
    if (first.empty())
        return;
    const std::size_t buckets = bucketsPerForecast * m_first.size();
    const auto bucketOf = [&](const Entry& entry) {
        return buckets - 1 -
               std::min(static_cast<std::size_t>(entry.time / seconds * static_cast<float>(buckets)), buckets - 1);
    };
    m_bucketStarts.assign(buckets + 1, 0);
    std::uint32_t crowding = 0;
    for (const Entry& entry : m_heap)
        crowding = std::max(crowding, ++m_bucketStarts[bucketOf(entry)]);
    std::partial_sum(m_bucketStarts.begin(), m_bucketStarts.end(), m_bucketStarts.begin());
    dealOut(
        m_heap.size(), m_bucketStarts, [&](std::size_t i) { return bucketOf(m_heap[i]); },
        [&](std::size_t i, std::size_t place) { m_first[place] = m_heap[i]; });
    m_heap.clear();
    for (std::size_t bucket = 0; crowding > fewInBucket && bucket < buckets; ++bucket)
        std::sort(m_first.begin() + m_bucketStarts[bucket], m_first.begin() + m_bucketStarts[bucket + 1]);
    for (std::size_t i = 1; i < m_first.size(); ++i) {
        for (std::size_t place = i; place > 0 && m_first[place] < m_first[place - 1]; --place)
            std::swap(m_first[place], m_first[place - 1]);
    }
}

void ImpactQueue::push(const Forecast& forecast, Versions versions) {
    if (m_freePlaces.empty()) {
        m_freePlaces.push_back(countOf(m_later));
        m_later.emplace_back();
    }
    const std::uint32_t place = m_freePlaces.back();
    m_freePlaces.pop_back();
    m_later[place] = forecast;
    m_heap.push_back({forecast.time, forecast.bodies, versions, countOf(m_given) + place});
    std::push_heap(m_heap.begin(), m_heap.end());
}

std::optional<ImpactQueue::Entry> ImpactQueue::pop() {
    const bool fromHeap = !m_heap.empty() && (m_first.empty() || m_first.back() < m_heap.front());
    if (fromHeap)
        std::pop_heap(m_heap.begin(), m_heap.end());
    std::vector<Entry>& source = fromHeap ? m_heap : m_first;
    if (source.empty())
        return std::nullopt;
    const Entry entry = source.back();
    source.pop_back();
    if (fromHeap)
        m_freePlaces.push_back(entry.place - countOf(m_given));
    return entry;
}

} // namespace carom::detail
