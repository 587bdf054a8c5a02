#pragma once

#include "impacts/impact_queue.hpp"

namespace carom::detail {

/// Each point is in just one of some regions that lie side by side.
inline bool isInRegion(const Rect& region, Vec2 point) {
    return point.x >= region.min.x && point.y >= region.min.y && point.x < region.max.x && point.y < region.max.y;
}

/// Cuts the plane into rectangles that have about equally many of a step's first forecasts.
class Regions {
public:
    struct Region {
        Rect area;    ///< The outer ones have no end.
        Range places; ///< Of its forecasts among those of all regions.
    };

    /// `count` is a power of two.
    void divide(std::span<const FirstForecast* const> forecasts, std::uint32_t count, const Workers& workers);
    /// After this, dividing so many forecasts into so many regions allocates nothing.
    void reserve(std::size_t forecasts, std::uint32_t count);

    [[nodiscard]] std::span<const Region> all() const { return m_regions; }
    /// Places in all(), in the order of the regions' bodies, as far as they have one. A thread that takes a run of
    /// these meets many of the bodies that the earlier stages left in its cache.
    [[nodiscard]] std::span<const std::uint32_t> order() const { return m_order; }
    /// Those that have all their dynamic bodies in the region.
    [[nodiscard]] std::span<const FirstForecast* const> forecastsOf(const Region& region) const {
        return std::span{m_sorted}.subspan(region.places.begin, region.places.size());
    }
    /// Those between two regions.
    [[nodiscard]] std::span<const FirstForecast* const> crossing() const {
        return std::span{m_sorted}.subspan(m_regions.back().places.end);
    }

private:
    /// A node of a binary tree, whose children are at twice its place and one more.
    struct Cut {
        float Vec2::*axis = &Vec2::x;
        float at = 0;
    };

    void cut(std::uint32_t node, std::span<Vec2> sample, const Rect& area);
    [[nodiscard]] std::uint32_t regionOf(Vec2 point) const;

    std::vector<Vec2> m_sample;
    std::vector<Cut> m_cuts;
    std::vector<Region> m_regions;
    std::vector<std::uint32_t> m_order;
    std::vector<std::uint32_t> m_regionOf; // By forecast. It is their count for one that is crossing.
    std::vector<const FirstForecast*> m_sorted;
};

} // namespace carom::detail
