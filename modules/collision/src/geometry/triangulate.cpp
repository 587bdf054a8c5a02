/// One sweep from left to right finds crossings and cuts the inside into triangles, in O(n log n).
/// An edge that a point lies on is cut there, and edges that run back along each other cancel.
#include "geometry/triangulate.hpp"

#include "geometry/check.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

namespace carom::detail {
namespace {

using Triangles = std::vector<std::array<Vec2, 3>>;

enum class SweepSide : std::uint8_t { Top, Bottom };

/// The part of a monotone region that is not yet cut into triangles: a concave chain along one of its sides.
struct Funnel {
    std::vector<Vec2> chain;
    SweepSide side = SweepSide::Top;

    void add(Vec2 point, SweepSide on, Triangles& out) {
        const double sign = side == SweepSide::Top ? 1 : -1;
        const Vec2 last = chain.back();
        for (; chain.size() > 1; chain.pop_back()) {
            const Vec2 a = chain[chain.size() - 2];
            const Vec2 b = chain.back();
            if (sign * orientation(a, b, point) > 0)
                out.push_back(side == SweepSide::Top ? std::array{a, b, point} : std::array{b, a, point});
            else if (on == side)
                break;
        }
        if (on != side)
            chain = {last};
        chain.push_back(point);
        side = on;
    }

    void close(Vec2 point, Triangles& out) {
        add(point, side == SweepSide::Top ? SweepSide::Bottom : SweepSide::Top, out);
    }
};

/// The inside between two edges: one funnel, or two, from top to bottom, where regions have just joined.
using Region = std::vector<Funnel>;

struct Edge {
    Vec2 from;
    Vec2 to;
    int winding;
    std::size_t index;
    mutable Region below{}; ///< Empty if the outside is below.
};

struct TopToBottom {
    using is_transparent = void; // NOLINT(readability-identifier-naming)

    bool operator()(const Edge& edge, Vec2 point) const { return orientation(edge.from, edge.to, point) > 0; }
    bool operator()(Vec2 point, const Edge& edge) const { return orientation(edge.from, edge.to, point) < 0; }
    bool operator()(const Edge& a, const Edge& b) const {
        if (a.from == b.from)
            return (*this)(a, b.to);
        return SweepOrder{}(a.from, b.from) ? (*this)(a, b.from) : (*this)(a.from, b);
    }
};

class Sweeper {
public:
    explicit Sweeper(std::span<const Vec2> outline) : m_outline(outline) {
        for (std::size_t i = 0; i < outline.size(); ++i) {
            const Vec2 a = outline[i];
            const Vec2 b = outline[(i + 1) % outline.size()];
            auto& fromA = m_starts[a];
            if (SweepOrder{}(a, b))
                fromA.push_back({a, b, 1, i});
            else if (a != b)
                m_starts[b].push_back({b, a, -1, i});
        }
    }

    Triangles run() {
        for (auto& [point, starting] : m_starts)
            visit(point, starting);
        return std::move(m_triangles);
    }

private:
    [[noreturn]] void crossing(std::size_t first, std::size_t second) const {
        const auto describe = [&](std::size_t i) {
            const Vec2 a = m_outline[i];
            const Vec2 b = m_outline[(i + 1) % m_outline.size()];
            return "edge " + std::to_string(i) + ", from (" + text(a.x) + ", " + text(a.y) + ") to (" + text(b.x) +
                   ", " + text(b.y) + ")";
        };
        throw Error("the outline crosses itself: " + describe(std::min(first, second)) + ", and " +
                    describe(std::max(first, second)));
    }

    void checkNeighbours(std::set<Edge, TopToBottom>::iterator lower) const {
        if (lower == m_edges.begin() || lower == m_edges.end())
            return;
        const Edge& a = *std::prev(lower);
        const Edge& b = *lower;
        if (orientation(a.from, a.to, b.from) * orientation(a.from, a.to, b.to) < 0 &&
            orientation(b.from, b.to, a.from) * orientation(b.from, b.to, a.to) < 0)
            crossing(a.index, b.index);
    }

    /// Sorts the edges that start at one point, and joins those that run along each other.
    std::vector<Edge> distinct(std::vector<Edge>& starting) {
        std::ranges::stable_sort(starting, [](const Edge& a, const Edge& b) {
            const double side = orientation(a.from, a.to, b.to);
            return side != 0 ? side > 0 : SweepOrder{}(a.to, b.to);
        });
        std::vector<Edge> joined;
        for (const Edge& edge : starting) {
            if (joined.empty() || orientation(edge.from, joined.back().to, edge.to) != 0) {
                joined.push_back(edge);
                continue;
            }
            Edge& shortest = joined.back();
            shortest.winding += edge.winding;
            if (std::abs(shortest.winding) > 1)
                crossing(shortest.index, edge.index);
            if (edge.to != shortest.to)
                m_starts[shortest.to].push_back({shortest.to, edge.to, edge.winding, edge.index});
        }
        std::erase_if(joined, [](const Edge& edge) { return edge.winding == 0; });
        return joined;
    }

    /// Puts a point on one side of a region, which leaves it with one funnel.
    void extend(Region& region, Vec2 point, SweepSide side) {
        if (region.size() > 1) {
            const auto ended = side == SweepSide::Top ? region.begin() : region.begin() + 1;
            ended->close(point, m_triangles);
            region.erase(ended);
        }
        if (!region.empty())
            region[0].add(point, side, m_triangles);
    }

    /// Takes from a region the part that lies below a point in its middle.
    static Region divide(Region& region) {
        if (region.size() == 1) {
            Funnel fresh{{region[0].chain.back()}};
            region.insert(region[0].side == SweepSide::Top ? region.begin() : region.end(), std::move(fresh));
        }
        Region lower;
        if (!region.empty()) {
            lower.push_back(std::move(region.back()));
            region.pop_back();
        }
        return lower;
    }

    void visit(Vec2 point, std::vector<Edge>& starting) {
        const auto [first, last] = m_edges.equal_range(point);
        Region outside;
        Region& above = first == m_edges.begin() ? outside : std::prev(first)->below;
        const std::size_t arriving = first != last ? first->index : m_outline.size();
        Region below = first != last ? std::move(std::prev(last)->below) : Region{};
        for (auto edge = first; edge != last; ++edge) {
            for (Funnel& funnel : edge->below)
                funnel.close(point, m_triangles);
            if (edge->to != point)
                starting.push_back({point, edge->to, edge->winding, edge->index});
        }
        std::vector<Edge> fresh = distinct(starting);
        if (first == last && fresh.empty())
            return;
        if (first == last)
            below = divide(above);
        extend(above, point, SweepSide::Bottom);
        extend(below, point, SweepSide::Top);
        m_edges.erase(first, last);

        bool inside = !above.empty();
        if (fresh.empty() && inside && !below.empty())
            above.push_back(std::move(below[0]));
        for (std::size_t i = 0; i < fresh.size(); ++i) {
            Edge& edge = fresh[i];
            if (m_winding == 0)
                m_winding = edge.winding;
            if (edge.winding != (inside ? -m_winding : m_winding))
                crossing(edge.index, fresh.size() > 1 ? fresh[i == 0 ? 1 : 0].index : arriving % m_outline.size());
            inside = !inside;
            if (inside && (i + 1 < fresh.size() || below.empty()))
                edge.below.assign(1, Funnel{{point}});
            else if (inside)
                edge.below = std::exchange(below, {});
            checkNeighbours(m_edges.insert(last, std::move(edge)));
        }
        checkNeighbours(last);
    }

    std::span<const Vec2> m_outline;
    std::map<Vec2, std::vector<Edge>, SweepOrder> m_starts;
    std::set<Edge, TopToBottom> m_edges;
    int m_winding = 0; // Of the edges that have the inside below them.
    Triangles m_triangles;
};

} // namespace

Triangles triangulate(std::span<const Vec2> outline) {
    return Sweeper{outline}.run();
}

} // namespace carom::detail
