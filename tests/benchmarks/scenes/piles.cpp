// The scenes that need a solver, and the quality that each asks for.
#include "scenes/measures.hpp"

#include <algorithm>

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

Figures judgeManyPyramids(const Pile& pile, std::span<const Pile::Body> before) {
    return {atMost("sag", greatestSag(pile, before), 1), atMost("mean_speed", meanSpeed(pile), restingSpeed)};
}

constexpr Vec2 ringCenter{0, -1024};
constexpr float ringRadius = 1280;

Figures judgeSpinner(const Pile& pile, std::span<const Pile::Body> /*before*/) {
    return {atMost("escaped", bodiesBeyond(pile, ringCenter, ringRadius), 0)};
}

Figures judgeJunkyard(const Pile& pile, std::span<const Pile::Body> /*before*/) {
    return {atMost("escaped", escapedBodies(pile), 0)};
}

Figures judgeJoints(const Pile& pile, std::span<const Pile::Body> before) {
    return {{.name = "mean_joint_gap", .value = meanJointGap(pile, before), .boundedByPeers = true}};
}

Figures judgeRagdolls(const Pile& pile, std::span<const Pile::Body> before) {
    return {judgeJoints(pile, before).front(), atMost("escaped", escapedBodies(pile), 0)};
}

Convex boxAt(Vec2 center, Vec2 size) {
    return Convex::box(center - size / 2, center + size / 2);
}

/// The hull of five points on a circle, a golden angle apart.
Convex junk() {
    std::array<float, 5> angles{};
    for (std::size_t k = 0; k < angles.size(); ++k)
        angles[k] = std::fmod(static_cast<float>(k) * tau / 2 * (std::sqrt(5.0F) - 1), tau);
    std::ranges::sort(angles);
    Convex hull{.count = 5};
    std::ranges::transform(angles, hull.corners.begin(), [](float angle) { return 8 * heading(angle); });
    return hull;
}

struct Bone {
    Vec2 from;
    Vec2 to;
    std::size_t parent = 0; ///< The first bone has none.
};

std::vector<Bone> skeleton() {
    std::vector<Bone> bones{{{0, 0}, {0, -12}}, {{0, -12}, {0, -32}, 0}, {{0, -32}, {0, -44}, 1}};
    for (const float side : {-1.0F, 1.0F}) {
        bones.push_back({{0, -30}, {12 * side, -18}, 1});
        bones.push_back({bones.back().to, {22 * side, -6}, bones.size() - 1});
        bones.push_back({{0, 0}, {8 * side, 22}, 0});
        bones.push_back({bones.back().to, {10 * side, 44}, bones.size() - 1});
    }
    return bones;
}

} // namespace

Pile makeBalls(int columns, int rows) {
    Pile pile = enclose({{0, 0}, whole(24 * columns, 24 * rows)}, 64);
    pile.gravity = {};
    pile.surface = {.friction = 0, .restitution = 1};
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

Pile makeManyPyramids() {
    Pile pile{.shapes = {{}, {boxAt({}, {32, 32})}},
              .bodies = {{.motion = Pile::Motion::Static}},
              .judge = judgeManyPyramids};
    for (int floor = 0; floor < 20; ++floor) {
        pile.shapes.front().push_back(Convex::segment(whole(-3520, -352 * floor), whole(3520, -352 * floor)));
        for (int c = 0; c < 20; ++c)
            for (int row = 0; row < 10; ++row)
                for (int k = 0; k < 10 - row; ++k)
                    addBody(pile, whole(352 * c + 16 * row + 32 * k - 3488, -16 - 32 * row - 352 * floor));
    }
    return pile;
}

Pile makeSpinner() {
    Pile pile{.shapes = {{},
                         {boxAt({}, {38.4F, 1292.8F})},
                         {Convex::capsule({-8, 0}, {8, 0}, 8)},
                         {Convex::circle({}, 11.2F)},
                         {boxAt({}, {22.4F, 22.4F})}},
              .bodies = {{.motion = Pile::Motion::Static, .surface = Pile::Surface{0.1F, 0}},
                         {.shape = 1,
                          .position = {0, -384},
                          .spin = -5,
                          .motion = Pile::Motion::Kinematic,
                          .surface = Pile::Surface{0, 0}}},
              .surface = {0.1F, 0.1F},
              .judge = judgeSpinner};
    const auto corner = [](int k) {
        return ringCenter + ringRadius * heading(static_cast<float>(k % 360) * tau / 360);
    };
    for (int k = 0; k < 360; ++k)
        pile.shapes.front().push_back(Convex::segment(corner(k), corner(k + 1)));
    for (int i = 0; i < 6076; ++i)
        pile.bodies.push_back({static_cast<std::size_t>(2 + i % 3), whole(16 * (i % 92) - 736, -64 - 16 * (i / 92))});
    return pile;
}

Pile makeJunkyard() {
    Pile pile{.shapes = {{}, {boxAt({}, {128, 256})}, {junk()}},
              .bodies = {{.motion = Pile::Motion::Static},
                         {.shape = 1, .position = {0, -128}, .motion = Pile::Motion::Kinematic}},
              .inside = {{-2544, -100'000}, {2544, -16}},
              .pusher = Pile::Pusher{1,
                                     [](float seconds) {
                                         return Vec2{1920 * std::sin(0.2F * seconds), -128};
                                     }},
              .judge = judgeJunkyard};
    for (int i = 0; i < 161; ++i)
        pile.shapes.front().push_back(boxAt(whole(32 * i - 2560, 0), {35.2F, 32}));
    for (const int x : {-2560, 2560})
        for (int j = 0; j < 50; ++j)
            pile.shapes.front().push_back(boxAt(whole(x, -32 * (j + 1)), {32, 35.2F}));
    for (int i = 0; i < 200; ++i)
        for (int j = 0; j < 40; ++j)
            addBody(pile, whole(24 * i - 2400, -480 - 32 * j) + Vec2{j % 2 == 1 ? 3.2F : -3.2F, 0});
    return pile;
}

Pile makeNet() {
    Pile pile{.shapes = {{Convex::circle({}, 12.8F)}}, .bodies = {}, .collides = false, .judge = judgeJoints};
    for (int k = 0; k < 100; ++k) {
        for (int i = 0; i < 100; ++i) {
            const std::size_t knot = pile.bodies.size();
            const Vec2 position = whole(32 * k, 32 * i);
            const bool pinned = i == 0 && 47 <= k && k <= 53;
            pile.bodies.push_back(
                {.position = position, .motion = pinned ? Pile::Motion::Static : Pile::Motion::Dynamic});
            if (i > 0)
                pile.hinges.push_back({knot - 1, knot, position - Vec2{0, 16}});
            if (k > 0)
                pile.hinges.push_back({knot - 100, knot, position - Vec2{16, 0}});
        }
    }
    return pile;
}

Pile makeRagdolls() {
    Pile pile = enclose({{0, -3200}, {1600, 0}}, 64);
    pile.judge = judgeRagdolls;
    const std::vector<Bone> bones = skeleton();
    for (const Bone& bone : bones)
        pile.shapes.push_back({Convex::capsule({}, bone.to - bone.from, 4)});
    Random random{8};
    for (int i = 0; i < 500; ++i) {
        const Vec2 place = whole(64 * (i % 25) + 32, -160 * (i / 25) - 100) + random.within({-4, -4}, {4, 4});
        const std::size_t hip = pile.bodies.size();
        for (std::size_t b = 0; b < bones.size(); ++b) {
            pile.bodies.push_back({.shape = b + 1, .position = place + bones[b].from, .group = i + 1});
            if (b > 0)
                pile.hinges.push_back({hip + bones[b].parent, hip + b, place + bones[b].from, tau / 8});
        }
    }
    return pile;
}

Pile makeChain(int links) {
    Pile pile{.shapes = {{Convex::capsule({0, -6}, {0, 6}, 2)}},
              .bodies = {{.motion = Pile::Motion::Static}},
              .judge = judgeJoints};
    for (int i = 1; i <= links; ++i) {
        addBody(pile, whole(0, 16 * i), {100 * std::sin(0.05F * static_cast<float>(i)), 0});
        pile.hinges.push_back({pile.bodies.size() - 2, pile.bodies.size() - 1, whole(0, 16 * i - 8)});
    }
    return pile;
}

} // namespace carom::bench
