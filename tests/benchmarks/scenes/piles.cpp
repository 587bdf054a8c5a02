// The scenes that need a solver, and the quality that each asks for.
#include "scenes/measures.hpp"

namespace carom::bench {
namespace {

/// px/s: the mean speed up to which a pile counts as being at rest.
constexpr double restingSpeed = 1;

/// An empty pile whose container is four rectangles just outside `inside`.
Pile enclose(Rect inside, float thickness) {
    const Vec2 min = inside.min - Vec2{thickness, thickness};
    const Vec2 max = inside.max + Vec2{thickness, thickness};
    const Parts walls{Convex::box(min, {max.x, inside.min.y}), Convex::box({min.x, inside.max.y}, max),
                      Convex::box({min.x, inside.min.y}, {inside.min.x, inside.max.y}),
                      Convex::box({inside.max.x, inside.min.y}, {max.x, inside.max.y})};
    return {.shapes = {walls}, .bodies = {{.motion = Pile::Motion::Static}}, .inside = inside};
}

/// Adds a body with the newest shape.
void addBody(Pile& pile, Vec2 position, Vec2 velocity = {}) {
    pile.bodies.push_back({pile.shapes.size() - 1, position, velocity});
}

Parts star(Random& random) {
    const float phase = random.between(0, tau);
    const auto spoke = [&](int j) { return heading(phase + static_cast<float>(j) * tau / 16); };
    Parts kites;
    for (int k = 0; k < 8; ++k) {
        const Vec2 tip = random.between(14, 22) * spoke(2 * k);
        kites.push_back({.count = 4, .corners = {Vec2{}, 10 * spoke(2 * k - 1), tip, 10 * spoke(2 * k + 1)}});
    }
    return kites;
}

Figure atMost(std::string name, double value, double limit) {
    return {std::move(name), value, std::abs(value) <= limit};
}

Figures judgeBalls(const Pile& pile, std::span<const Pile::Body> before) {
    return {atMost("energy_change", ballEnergy(pile, pile.bodies) / ballEnergy(pile, before) - 1, 0.001),
            atMost("escaped", escapedBodies(pile), 0),
            {"deepest", deepestOverlap(pile, 1)}};
}

Figures judgeRubble(const Pile& pile, std::span<const Pile::Body> /*before*/) {
    return {atMost("deepest", deepestOverlap(pile), 4.5), atMost("escaped", escapedBodies(pile), 0),
            atMost("mean_speed", meanSpeed(pile), restingSpeed)};
}

Figures judgePyramid(const Pile& pile, std::span<const Pile::Body> before) {
    return {atMost("sag", pile.bodies.back().position.y - before.back().position.y, 25),
            {"deepest", deepestOverlap(pile)},
            atMost("mean_speed", meanSpeed(pile), restingSpeed)};
}

Figures judgeTumbler(const Pile& pile, std::span<const Pile::Body> /*before*/) {
    return {atMost("deepest", deepestOverlap(pile), 3), atMost("escaped", escapedBodies(pile), 0)};
}

} // namespace

Pile makeBalls(int columns, int rows) {
    Pile pile = enclose({{0, 0}, whole(24 * columns, 24 * rows)}, 64);
    pile.gravity = {};
    pile.friction = 0;
    pile.restitution = 1;
    pile.judge = judgeBalls;
    Random random{1};
    for (int i = 0; i < columns * rows; ++i) {
        pile.shapes.push_back({Convex::circle({}, random.between(4, 8))});
        const Vec2 position = whole(24 * (i % columns) + 12, 24 * (i / columns) + 12) + random.within({-3, -3}, {3, 3});
        addBody(pile, position, random.polar(0, 200));
    }
    return pile;
}

Pile makeRubble() {
    Pile pile = enclose({{0, -1600}, {1968, 0}}, 64);
    pile.judge = judgeRubble;
    Random random{4};
    for (int i = 0; i < 1000; ++i) {
        const int row = i / 40;
        pile.shapes.push_back(star(random));
        addBody(pile, whole(48 * (i % 40) + 36 + 24 * (row % 2), -48 * row - 32));
    }
    return pile;
}

Pile makePyramid() {
    Pile pile{.shapes = {{Convex::box({-3200, 0}, {3200, 64})}, {Convex::box({-16, -16}, {16, 16})}},
              .bodies = {{.motion = Pile::Motion::Static}},
              .judge = judgePyramid};
    for (int row = 0; row < 100; ++row)
        for (int k = 0; k < 100 - row; ++k)
            addBody(pile, whole(16 * (row + 1) + 32 * k - 1600, -16 - 32 * row));
    return pile;
}

Pile makeTumbler() {
    Pile pile = enclose({{-304, -304}, {304, 304}}, 32);
    pile.bodies.front() = {.spin = tau * 25 / 360, .motion = Pile::Motion::Kinematic};
    pile.cellSize = 24;
    pile.judge = judgeTumbler;
    pile.shapes.push_back({Convex::box({-4, -4}, {4, 4})});
    for (int i = 0; i < 2025; ++i)
        addBody(pile, whole(12 * (i % 45 - 22), 12 * (i / 45 - 22)));
    return pile;
}

} // namespace carom::bench
