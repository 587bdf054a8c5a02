#include "scenes/measures.hpp"

#include <algorithm>
#include <complex>
#include <limits>

namespace carom::bench {
namespace {

using Point = std::complex<double>;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// A piece where it lies in the world.
struct Placed {
    std::size_t body = 0;
    double radius = 0;
    std::vector<Point> points{};
    Point min{infinity, infinity};
    Point max{-infinity, -infinity};
};

Point precise(Vec2 v) {
    return {v.x, v.y};
}

Point turnOf(const Pile::Body& body) {
    return std::polar(1.0, double{body.angle});
}

std::vector<Pile::Body> contents(const Pile& pile) {
    std::vector<Pile::Body> bodies = pile.bodies;
    std::erase_if(bodies, [](const Pile::Body& body) { return body.motion != Pile::Motion::Dynamic; });
    return bodies;
}

Placed place(const Convex& piece, const Pile& pile, std::size_t body) {
    Placed placed{body, piece.radius};
    for (const Vec2 local : piece.points()) {
        const Point point = precise(pile.bodies[body].position) + turnOf(pile.bodies[body]) * precise(local);
        placed.points.push_back(point);
        placed.min = {std::min(placed.min.real(), point.real() - piece.radius),
                      std::min(placed.min.imag(), point.imag() - piece.radius)};
        placed.max = {std::max(placed.max.real(), point.real() + piece.radius),
                      std::max(placed.max.imag(), point.imag() + piece.radius)};
    }
    return placed;
}

/// The least move that takes all of `b` out through one of the edges of `a`.
double depthBehindEdges(const Placed& a, const Placed& b) {
    double least = infinity;
    Point from = a.points.back();
    for (const Point to : a.points) {
        const Point along = (to - from) / std::abs(to - from);
        double depth = -infinity;
        for (const Point point : b.points)
            depth = std::max(depth, (std::conj(along) * (point - from)).imag());
        least = std::min(least, depth);
        from = to;
    }
    return least;
}

double overlap(const Placed& a, const Placed& b) {
    if (a.points.size() == 1)
        return a.radius + b.radius - std::abs(a.points[0] - b.points[0]);
    return std::min(depthBehindEdges(a, b), depthBehindEdges(b, a));
}

} // namespace

double deepestOverlap(const Pile& pile, std::size_t firstBody) {
    std::vector<Placed> pieces;
    for (std::size_t body = firstBody; body < pile.bodies.size(); ++body)
        for (const Convex& piece : pile.shapes[pile.bodies[body].shape])
            pieces.push_back(place(piece, pile, body));
    std::ranges::sort(pieces, {}, [](const Placed& piece) { return piece.min.real(); });

    double deepest = 0;
    for (auto a = pieces.begin(); a != pieces.end(); ++a)
        for (auto b = a + 1; b != pieces.end() && b->min.real() < a->max.real(); ++b)
            if (a->body != b->body && b->min.imag() < a->max.imag() && a->min.imag() < b->max.imag())
                deepest = std::max(deepest, overlap(*a, *b));
    return deepest;
}

double escapedBodies(const Pile& pile) {
    return static_cast<double>(std::ranges::count_if(contents(pile), [&](const Pile::Body& body) {
        const Point local = precise(body.position) / turnOf(pile.bodies.front());
        return !pile.inside.contains({static_cast<float>(local.real()), static_cast<float>(local.imag())});
    }));
}

double bodiesBeyond(const Pile& pile, Vec2 center, double radius) {
    return static_cast<double>(std::ranges::count_if(contents(pile), [&](const Pile::Body& body) {
        return std::abs(precise(body.position) - precise(center)) > radius;
    }));
}

double greatestSag(const Pile& pile, std::span<const Pile::Body> before) {
    double sag = 0;
    for (std::size_t body = 0; body < before.size(); ++body)
        sag = std::max(sag, double{pile.bodies[body].position.y} - before[body].position.y);
    return sag;
}

double meanJointGap(const Pile& pile, std::span<const Pile::Body> before) {
    double sum = 0;
    for (const Pile::Hinge& hinge : pile.hinges) {
        const auto anchorOn = [&](std::size_t body) {
            const Point arm = precise(hinge.anchor) - precise(before[body].position);
            return precise(pile.bodies[body].position) + turnOf(pile.bodies[body]) * arm;
        };
        sum += std::abs(anchorOn(hinge.a) - anchorOn(hinge.b));
    }
    return sum / static_cast<double>(pile.hinges.size());
}

double meanSpeed(const Pile& pile) {
    double sum = 0;
    for (const Pile::Body& body : contents(pile))
        sum += std::abs(precise(body.velocity));
    return sum / static_cast<double>(contents(pile).size());
}

double ballEnergy(const Pile& pile, std::span<const Pile::Body> bodies) {
    double sum = 0;
    for (const Pile::Body& body : bodies)
        sum += std::norm(precise(body.velocity) * double{pile.shapes[body.shape].front().radius});
    return sum;
}

} // namespace carom::bench
