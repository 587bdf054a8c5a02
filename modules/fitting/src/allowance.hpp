#pragma once

#include "region.hpp"

#include <optional>

namespace carom::fitting {

/// Where a piece may reach: the points within a tolerance of a solid pixel.
///
/// The plane is cut into level bands about an eighth of the tolerance high. Each band lists the spans in which all of
/// its height is near enough. So the allowance never admits a point that is too far, and may refuse one that is near
/// the limit.
class Allowance {
public:
    /// `tolerance` is in lattice steps. The silhouette may not be empty, and must outlive the allowance.
    Allowance(const Silhouette& solid, int tolerance);

    [[nodiscard]] bool admits(Point point) const {
        return admits(point.y >> m_bandBits, {point.x, point.x}) ||
               admits((point.y - 1) >> m_bandBits, {point.x, point.x});
    }

    [[nodiscard]] bool admits(const Convex& polygon) const;
    /// Looks at a few points of each edge only: false is certain, true is not.
    [[nodiscard]] bool mightAdmit(const Convex& polygon) const;

private:
    using Band = std::vector<Span>;

    [[nodiscard]] bool admits(int band, Span span) const {
        const auto index = static_cast<std::size_t>(band - m_firstBand);
        if (index >= m_bands.size())
            return false;
        if (!m_bands[index])
            m_bands[index] = spansOf(band);
        const auto end = m_bands[index]->end();
        auto found = m_bands[index]->begin();
        if (end - found > 8) // Most bands have few spans, and are quicker to scan.
            found = std::ranges::lower_bound(found, end, span.end, {}, &Span::end);
        while (found != end && found->end < span.end)
            ++found;
        return found != end && found->begin <= span.begin;
    }

    [[nodiscard]] Band spansOf(int band) const;

    const Silhouette& m_solid;
    int m_tolerance;
    int m_bandBits;
    int m_firstBand;
    /// Each is worked out on first use, so that a search which gives up early pays for few.
    mutable std::vector<std::optional<Band>> m_bands;
    mutable std::array<Band, 2> m_scratch;
};

} // namespace carom::fitting
