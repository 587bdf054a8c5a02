#include "allowance.hpp"

#include <bit>
#include <cmath>
#include <utility>

namespace carom::fitting {
namespace {

constexpr int bandsPerTolerance = 8;

/// A band is 2 to this power high. With no tolerance, nothing changes within a row of pixels.
int bandBitsFor(int tolerance) {
    const int height = tolerance == 0 ? unit : std::max(tolerance / bandsPerTolerance, 2);
    return static_cast<int>(std::bit_width(static_cast<unsigned>(height))) - 1;
}

/// Sets `result` to the union of `spans` and of the runs, each made longer by `reach` at both ends.
void unite(std::span<const Span> spans, std::span<const Run> runs, int reach, std::vector<Span>& result) {
    result.clear();
    const auto add = [&](Span span) {
        if (!result.empty() && span.begin <= result.back().end)
            result.back().end = std::max(result.back().end, span.end);
        else
            result.push_back(span);
    };
    auto span = spans.begin();
    for (const Run& run : runs) {
        const Span widened{run.begin * unit - reach, run.end * unit + reach};
        while (span != spans.end() && span->begin < widened.begin)
            add(*span++);
        add(widened);
    }
    std::for_each(span, spans.end(), add);
}

} // namespace

Allowance::Allowance(const Silhouette& solid, int tolerance)
    : m_solid(solid), m_tolerance(tolerance), m_bandBits(bandBitsFor(tolerance)),
      m_firstBand((solid.runs().front().y * unit - tolerance) >> m_bandBits) {
    const int lastBand = ((solid.runs().back().y + 1) * unit + tolerance) >> m_bandBits;
    m_bands.resize(static_cast<std::size_t>(lastBand - m_firstBand) + 1);
}

Allowance::Band Allowance::spansOf(int band) const {
    const int height = 1 << m_bandBits;
    const int top = band * height;
    const int lastRow = std::min(m_solid.runs().back().y, (top + m_tolerance) / unit);
    auto& [spans, united] = m_scratch;
    spans.clear();
    for (int y = std::max((top - m_tolerance) / unit - 1, 0); y <= lastRow; ++y) {
        const double rise = std::max({0, y * unit - top, top + height - (y + 1) * unit});
        if (rise > m_tolerance)
            continue;
        unite(spans, m_solid.row(y), static_cast<int>(std::sqrt((m_tolerance - rise) * (m_tolerance + rise))), united);
        spans.swap(united);
    }
    return spans;
}

bool Allowance::admits(const Convex& polygon) const {
    SideWalker left{polygon.left()};
    SideWalker right{polygon.mirroredRight()};
    const int bottom = polygon.bottom();
    for (int band = polygon.top() >> m_bandBits; band * (1 << m_bandBits) < bottom; ++band) {
        const int y = std::min((band + 1) << m_bandBits, bottom);
        if (!admits(band, {left.leastDownTo(y), -right.leastDownTo(y)}))
            return false;
    }
    return true;
}

bool Allowance::mightAdmit(const Convex& polygon) const {
    const int spacing = 16 << m_bandBits;
    const auto mightAdmitEdge = [&](Point a, Point b) {
        if (std::max(std::abs(a.x - b.x), std::abs(a.y - b.y)) < spacing)
            return true;
        const auto admitsAt = [&](int quarters) {
            return admits(Point{a.x + (b.x - a.x) * quarters / 4, a.y + (b.y - a.y) * quarters / 4});
        };
        return admitsAt(2) && admitsAt(1) && admitsAt(3);
    };
    const std::vector<Point> corners = polygon.corners();
    Point previous = corners.back();
    return std::ranges::all_of(corners,
                               [&](Point corner) { return mightAdmitEdge(std::exchange(previous, corner), corner); });
}

} // namespace carom::fitting
