#pragma once

#include "geometry/convex.hpp"

namespace carom::detail {

/// An area, and its first moments about zero.
struct Area {
    double size = 0;
    double momentX = 0;
    double momentY = 0;

    Area& operator+=(const Area& other) {
        size += other.size;
        momentX += other.momentX;
        momentY += other.momentY;
        return *this;
    }
    /// Only for a size above 0.
    [[nodiscard]] Vec2 centroid() const { return Point{momentX / size, momentY / size}.rounded(); }
};

/// Measures how much of a figure lies inside a region. Both are made of convex shapes, whose overlaps count once.
/// It clips polygons, after Sutherland and Hodgman. An arc becomes chords that stay within 0.12% of its radius, with
/// ends in fixed directions, so that a circle's polygon does not turn with it. Once warm, it allocates nothing.
class AreaMeter {
public:
    /// Forgets the figure and the region.
    void clear();
    /// The whole figure must be added before any of the region. Its shapes are numbered from 0.
    void addToFigure(const Convex& shape);
    void clearRegion();
    void addToRegion(const Convex& shape);

    /// Of one shape of the figure, alone.
    [[nodiscard]] double sizeOf(std::size_t shape) const { return areaOf(m_rings[shape]).size; }
    /// Of one shape of the figure, less what earlier ones cover.
    Area uncovered(std::size_t shape);
    /// The part of that which is in the region.
    Area inRegion(std::size_t shape);

private:
    /// A clockwise convex polygon, as a run of m_points.
    struct Ring {
        std::size_t begin = 0;
        std::size_t end = 0;
        Rect bounds = emptyRect;

        [[nodiscard]] bool empty() const { return end < begin + 3; }
    };

    void addRing(const Convex& shape, unsigned stride);
    void append(Ring& ring, Point point);
    [[nodiscard]] Area areaOf(const Ring& ring) const;
    /// The part of a ring on the right of the line between two points, as seen on screen.
    Ring clipped(const Ring& ring, Point from, Point to);
    [[nodiscard]] std::pair<Point, Point> edgeOf(const Ring& ring, std::size_t point) const;
    /// Adds to m_covers those of some rings that may overlap `ring`.
    void noteCovers(const Ring& ring, std::size_t first, std::size_t last);
    /// Adds the part of a ring that lies outside the covers from `cover` on.
    void addOutside(Ring ring, std::size_t cover, Area& sum);

    std::vector<Point> m_points;
    std::vector<Ring> m_rings; // The figure's, and then the region's.
    std::size_t m_figureRings = 0;
    std::vector<std::size_t> m_covers;
};

} // namespace carom::detail
