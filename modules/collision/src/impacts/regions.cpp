#include "impacts/regions.hpp"

#include <numeric>
#include <utility>

namespace carom::detail {
namespace {

// These change only cost.
constexpr std::size_t samplesPerRegion = 32;
constexpr std::size_t forecastsWorthAThread = 256;

} // namespace

void Regions::cut(std::uint32_t node, std::span<Vec2> sample, const Rect& area) {
    if (node >= m_regions.size()) {
        m_regions[node - m_regions.size()] = {area, {}};
        return;
    }
    Rect spread = emptyRect;
    for (const Vec2 point : sample)
        spread = merged(spread, {point, point});
    const auto axis = spread.size().x >= spread.size().y ? &Vec2::x : &Vec2::y;
    const std::size_t half = sample.size() / 2;
    std::ranges::nth_element(sample, sample.begin() + static_cast<std::ptrdiff_t>(half), {}, axis);
    m_cuts[node] = {axis, sample[half].*axis};
    std::array sides{area, area};
    sides[0].max.*axis = sides[1].min.*axis = m_cuts[node].at;
    cut(2 * node, sample.first(half), sides[0]);
    cut(2 * node + 1, sample.subspan(half), sides[1]);
}

std::uint32_t Regions::regionOf(Vec2 point) const {
    std::uint32_t node = 1;
    while (node < m_cuts.size())
        node = 2 * node + (point.*m_cuts[node].axis >= m_cuts[node].at ? 1 : 0);
    return node - countOf(m_cuts);
}

void Regions::reserve(std::size_t forecasts, std::uint32_t count) {
    m_sample.reserve(count * samplesPerRegion);
    m_cuts.reserve(count);
    m_regions.reserve(count);
    m_order.reserve(count);
    reserveAmply(m_regionOf, forecasts);
    reserveAmply(m_sorted, forecasts);
}

void Regions::divide(std::span<const FirstForecast* const> forecasts, std::uint32_t count, const Workers& workers) {
    m_sample.resize(count * samplesPerRegion);
    for (std::size_t i = 0; i < m_sample.size(); ++i)
        m_sample[i] = forecasts[i * forecasts.size() / m_sample.size()]->pivots[0];
    m_cuts.resize(count);
    m_regions.resize(count);
    cut(1, m_sample, {emptyRect.max, emptyRect.min});

    m_regionOf.resize(forecasts.size());
    workers.forEach(forecasts.size(), forecastsWorthAThread, [&](std::uint32_t i) {
        const std::uint32_t region = regionOf(forecasts[i]->pivots[0]);
        m_regionOf[i] = isInRegion(m_regions[region].area, forecasts[i]->pivots[1]) ? region : count;
    });
    for (const std::uint32_t region : m_regionOf) {
        if (region < count)
            ++m_regions[region].places.end;
    }
    std::uint32_t next = 0;
    for (Region& region : m_regions) {
        const std::uint32_t first = std::exchange(next, next + region.places.end);
        region.places = {first, first};
    }
    m_sorted.resize(forecasts.size());
    for (std::size_t i = 0; i < forecasts.size(); ++i)
        m_sorted[(m_regionOf[i] < count ? m_regions[m_regionOf[i]].places.end : next)++] = forecasts[i];

    m_order.resize(count);
    std::iota(m_order.begin(), m_order.end(), 0U);
    std::ranges::sort(m_order, {}, [&](std::uint32_t region) {
        const std::span own = forecastsOf(m_regions[region]);
        return std::pair{own.empty() ? 0 : own[own.size() / 2]->slots.a, region};
    });
}

} // namespace carom::detail
