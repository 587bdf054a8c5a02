#include "wrap.hpp"

#include <carom/core/limits.hpp>

#include <cmath>
#include <limits>

namespace carom::fitting {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
/// Past any allowance, yet within an int.
constexpr double latticeReach = 1e8;

struct Apex {
    double x = 0;
    double y = 0;
};

/// The line through an edge of the hull.
struct Line {
    Point from;
    Point along;

    [[nodiscard]] bool hasOutside(Point point) const { return cross(along, point - from) <= 0; }
};

/// Where `b`, which turns clockwise from `a` by less than a half turn, meets it.
Apex meeting(const Line& a, const Line& b) {
    const double t =
        static_cast<double>(cross(b.from - a.from, b.along)) / static_cast<double>(cross(a.along, b.along));
    return {a.from.x + t * a.along.x, a.from.y + t * a.along.y};
}

/// A lattice point near the meeting of two lines that is inside neither. Moving each corner of a convex polygon to
/// such a point can only add to it.
Point latticeCorner(const Line& a, const Line& b) {
    Apex apex = meeting(a, b);
    const double lengthA = std::abs(a.along.x) + std::abs(a.along.y);
    const double lengthB = std::abs(b.along.x) + std::abs(b.along.y);
    Apex outward{a.along.x / lengthA - b.along.x / lengthB, a.along.y / lengthA - b.along.y / lengthB};
    const double length = std::abs(outward.x) + std::abs(outward.y);
    for (;; apex = {apex.x + outward.x / length, apex.y + outward.y / length})
        for (const double y : {std::floor(apex.y), std::ceil(apex.y)})
            for (const double x : {std::floor(apex.x), std::ceil(apex.x)})
                if (const Point point{static_cast<int>(x), static_cast<int>(y)};
                    a.hasOutside(point) && b.hasOutside(point))
                    return point;
}

/// The edges of a hull, of which the cheapest is dropped again and again: its neighbours grow until they meet.
class EdgeRing {
public:
    EdgeRing(std::span<const Point> corners, const Allowance& allowance) : m_allowance(allowance) {
        m_edges.reserve(corners.size());
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Point from = corners[i];
            m_edges.push_back({{from, corners[i + 1 < corners.size() ? i + 1 : 0] - from},
                               {static_cast<double>(from.x), static_cast<double>(from.y)}});
        }
        for (std::size_t i = 0; i < m_edges.size(); ++i)
            price(i);
    }

    [[nodiscard]] std::size_t size() const { return m_edges.size(); }

    /// False if no edge can go.
    bool dropCheapest() {
        const auto cheapest = std::ranges::min_element(m_edges, {}, &Edge::cost);
        if (cheapest->cost == never)
            return false;
        const auto index = static_cast<std::size_t>(cheapest - m_edges.begin());
        m_edges[after(index)].start = cheapest->apex;
        m_edges.erase(cheapest);
        price(before(index));
        price(after(before(index)));
        return true;
    }

    [[nodiscard]] Convex polygon() const {
        std::array<Point, limits::polygonPoints> corners;
        for (std::size_t i = 0; i < corners.size(); ++i)
            corners[i] = latticeCorner(m_edges[before(i)].line, m_edges[i].line);
        return Convex{corners};
    }

private:
    struct Edge {
        Line line;
        Apex start;
        Apex apex{};         ///< Where its neighbours meet.
        double cost = never; ///< Twice the area that dropping it adds.
    };

    [[nodiscard]] std::size_t before(std::size_t i) const { return (i == 0 ? size() : i) - 1; }
    [[nodiscard]] std::size_t after(std::size_t i) const { return i + 1 == size() ? 0 : i + 1; }

    void price(std::size_t i) {
        Edge& edge = m_edges[i];
        const Edge& next = m_edges[after(i)];
        const Line& previous = m_edges[before(i)].line;
        edge.cost = never;
        if (cross(previous.along, next.line.along) <= 0)
            return;
        const Apex apex = edge.apex = meeting(previous, next.line);
        if (std::abs(apex.x) + std::abs(apex.y) < latticeReach &&
            m_allowance.admits(Point{static_cast<int>(apex.x), static_cast<int>(apex.y)}))
            edge.cost = (apex.x - edge.start.x) * (next.start.y - edge.start.y) -
                        (apex.y - edge.start.y) * (next.start.x - edge.start.x);
    }

    const Allowance& m_allowance;
    std::vector<Edge> m_edges;
};

} // namespace

std::optional<Convex> wrap(const Convex& hull, const Allowance& allowance) {
    if (!allowance.mightAdmit(hull))
        return {};
    const std::vector<Point> corners = hull.corners();
    if (corners.size() <= limits::polygonPoints)
        return allowance.admits(hull) ? std::optional{hull} : std::nullopt;
    EdgeRing ring{corners, allowance};
    while (ring.size() > limits::polygonPoints)
        if (!ring.dropCheapest())
            return {};
    Convex polygon = ring.polygon();
    return allowance.mightAdmit(polygon) && allowance.admits(polygon) ? std::optional{std::move(polygon)}
                                                                      : std::nullopt;
}

} // namespace carom::fitting
