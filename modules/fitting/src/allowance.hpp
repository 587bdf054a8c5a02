#pragma once

#include "region.hpp"

namespace carom::fitting {

/// Where a piece may reach: the points within a tolerance of a solid pixel.
///
/// The plane is cut into level bands about an eighth of the tolerance high. Each band lists the spans in which all of
/// its height is near enough. So the allowance never admits a point that is too far, and may refuse one that is near
/// the limit.
class Allowance {
public:
    /// `tolerance` is in lattice steps. The silhouette may not be empty.
    Allowance(const Silhouette& solid, int tolerance);

    [[nodiscard]] bool admits(Point point) const {
        return admits(point.y >> m_bandBits, {point.x, point.x}) ||
               admits((point.y - 1) >> m_bandBits, {point.x, point.x});
    }

    [[nodiscard]] bool admits(const Convex& polygon) const;
    /// Looks at a few points of each edge only: false is certain, true is not.
    [[nodiscard]] bool mightAdmit(const Convex& polygon) const;

private:
    [[nodiscard]] bool admits(int band, Span span) const {
        const auto index = static_cast<std::size_t>(band - m_firstBand);
        if (index >= m_bandStarts.size() - 1)
            return false;
        const Span* end = m_spans.data() + m_bandStarts[index + 1];
        const Span* found = m_spans.data() + m_bandStarts[index];
        if (end - found > 8) // Most bands have few spans, and are quicker to scan.
            found = std::ranges::lower_bound(found, end, span.end, {}, &Span::end);
        while (found != end && found->end < span.end)
            ++found;
        return found != end && found->begin <= span.begin;
    }

    int m_bandBits;
    int m_firstBand;
    std::vector<std::size_t> m_bandStarts{0};
    std::vector<Span> m_spans;
};

} // namespace carom::fitting
