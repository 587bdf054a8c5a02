#include "impacts/impact_queue.hpp"

#include <numeric>

namespace carom::detail {

void ImpactQueue::clear() {
    m_plans.clear();
    m_freePlans.clear();
}

void ImpactQueue::addFirst(const Plan& plan, Versions versions) {
    m_first.push_back({plan.forecast.time, plan.forecast.bodies, versions, countOf(m_plans)});
    m_plans.push_back(plan);
}

/// Times are spread evenly over the step, so a pass that deals them into buckets leaves little to sort.
void ImpactQueue::sortFirst(float seconds) {
    const std::size_t buckets = m_first.size();
    const auto bucketOf = [&](const Entry& entry) {
        return buckets - 1 -
               std::min(static_cast<std::size_t>(entry.time / seconds * static_cast<float>(buckets)), buckets - 1);
    };
    refill(m_bucketStarts, buckets + 1);
    for (const Entry& entry : m_first)
        ++m_bucketStarts[bucketOf(entry)];
    std::partial_sum(m_bucketStarts.begin(), m_bucketStarts.end(), m_bucketStarts.begin());
    m_heap.reserve(m_first.capacity());
    m_heap.assign(m_first.begin(), m_first.end());
    for (const Entry& entry : m_heap)
        m_first[--m_bucketStarts[bucketOf(entry)]] = entry;
    m_heap.clear();
    for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
        if (m_bucketStarts[bucket + 1] > m_bucketStarts[bucket] + 1)
            std::sort(m_first.begin() + m_bucketStarts[bucket], m_first.begin() + m_bucketStarts[bucket + 1]);
    }
}

void ImpactQueue::push(const Forecast& forecast, Versions versions) {
    if (m_freePlans.empty()) {
        m_freePlans.push_back(countOf(m_plans));
        m_plans.emplace_back();
    }
    const std::uint32_t index = m_freePlans.back();
    m_freePlans.pop_back();
    m_plans[index] = {forecast};
    m_heap.push_back({forecast.time, forecast.bodies, versions, index});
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
    m_freePlans.push_back(entry.plan);
    return entry;
}

} // namespace carom::detail
