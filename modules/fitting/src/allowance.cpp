#include "allowance.hpp"

#include <bit>
#include <cmath>
#include <utility>

namespace carom::fitting {
namespace {

constexpr int bandsPerTolerance = 8;

int bandBitsFor(int tolerance) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(tolerance / bandsPerTolerance, 2)))) - 1;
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
    : m_bandBits(bandBitsFor(tolerance)), m_firstBand((solid.runs().front().y * unit - tolerance) >> m_bandBits) {
    const int height = 1 << m_bandBits;
    const int lastRow = solid.runs().back().y;
    std::vector<Span> spans;
    std::vector<Span> united;
    for (int top = m_firstBand * height; top < (lastRow + 1) * unit + tolerance; top += height) {
        spans.clear();
        for (int y = std::max((top - tolerance) / unit - 1, 0); y <= lastRow && y * unit - top <= tolerance; ++y) {
            const double rise = std::max({0, y * unit - top, top + height - (y + 1) * unit});
            if (rise > tolerance)
                continue;
            unite(spans, solid.row(y), static_cast<int>(std::sqrt((tolerance - rise) * (tolerance + rise))), united);
            spans.swap(united);
        }
        m_spans.insert(m_spans.end(), spans.begin(), spans.end());
        m_bandStarts.push_back(m_spans.size());
    }
}

bool Allowance::admits(const Convex& polygon) const {
    SideWalker left{polygon.left()};
    SideWalker right{polygon.mirroredRight()};
    const int bottom = polygon.bottom();
    for (int band = polygon.top() >> m_bandBits; band << m_bandBits < bottom; ++band) {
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
