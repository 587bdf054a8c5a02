// Debug drawing, as plain lines and on a render target.
#include "sfml_bridge/support.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

using namespace carom;

namespace {

std::vector<DebugLine> linesOf(const World& world, DebugKind kind, const DebugView& view = {},
                               const DebugOptions& options = {}) {
    std::vector<DebugLine> lines;
    debugLines(world, lines, view, options);
    std::erase_if(lines, [&](const DebugLine& line) { return line.kind != kind; });
    return lines;
}

bool anyEndsAt(const std::vector<DebugLine>& lines, Vec2 point) {
    return std::ranges::any_of(
        lines, [&](const DebugLine& line) { return line.from == Near{point} || line.to == Near{point}; });
}

} // namespace

TEST_CASE("An outline lies on its shape's edge, and is as long as geometry says") {
    constexpr float pi = std::numbers::pi_v<float>;
    const Polygon triangle{{0, 0}, {40, 0}, {0, 30}};
    const auto [shape, perimeter] = GENERATE_COPY(table<Shape, float>({{Circle{{3, 4}, 50}, 100 * pi},
                                                                       {Box{{1, 2}, {40, 20}}, 120.0F},
                                                                       {Box{{}, {40, 20}, 5}, 80 + 10 * pi},
                                                                       {Box{{}, {40, 20}, 10}, 40 + 20 * pi},
                                                                       {Box{{}, {20, 20}, 10}, 20 * pi},
                                                                       {Capsule{{}, {30, 40}, 10}, 100 + 20 * pi},
                                                                       {Segment{{}, {30, 40}}, 100.0F},
                                                                       {triangle, 120.0F},
                                                                       {triangle.rounded(6), 120 + 12 * pi}}));
    const std::vector<Vec2> points = outlinePoints(shape, 0.1F);
    float way = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        way += length(points[(i + 1) % points.size()] - points[i]);
        CHECK_THAT(distance(shape, {}, Circle{points[i], 0}, {}).distance, WithinAbs(0, 1e-3));
    }
    CHECK_THAT(way, WithinRel(perimeter, 0.002F));
}

TEST_CASE("Debug lines show parts by role, gates, contacts, joints and fields, each of which can be left out") {
    World world{{.gravity = {0, 980}}};
    world.traceGates(true);
    world.create({.type = BodyType::Static, .hitbox = box({200, 20}), .position = {0, 20}});
    world.create({.hitbox = group({box({20, 20}), circle({0, -20}, 5).as(Role::Hurt)})});
    const BodyId bob = world.create({.hitbox = circle(5), .position = {500, 100}});
    world.join({}, bob, {.type = JointType::Distance, .anchor = {500, 0}, .anchorB = Vec2{500, 100}});
    world.create({.type = BodyType::Static, .hitbox = box({50, 50}).field({.flow = {9, 0}}), .position = {900, 0}});
    CHECK(anyEndsAt(linesOf(world, DebugKind::Joint), {500, 0}));
    CHECK(anyEndsAt(linesOf(world, DebugKind::Joint), {500, 100}));
    world.step();

    CHECK(anyEndsAt(linesOf(world, DebugKind::Solid), {-100, 10}));
    CHECK(anyEndsAt(linesOf(world, DebugKind::Sensor), {925, 25}));
    CHECK(anyEndsAt(linesOf(world, DebugKind::Field), {912, 0}));
    const std::vector<std::pair<DebugKind, bool DebugOptions::*>> switches{
        {DebugKind::Hurt, &DebugOptions::parts},
        {DebugKind::OpenGate, &DebugOptions::gates},
        {DebugKind::Contact, &DebugOptions::contacts},
        {DebugKind::Joint, &DebugOptions::joints},
        {DebugKind::Field, &DebugOptions::fields}};
    for (const auto& [kind, option] : switches) {
        INFO(static_cast<int>(kind));
        DebugOptions options;
        CHECK_FALSE(linesOf(world, kind, {}, options).empty());
        CHECK(linesOf(world, kind, {{{2000, -1e9F}, {1e9F, 1e9F}}}).empty());
        options.*option = false;
        CHECK(linesOf(world, kind, {}, options).empty());
    }
    CHECK_THROWS_WITH(linesOf(world, DebugKind::Solid, {.pixel = 0}), mentions("pixel"));
}

TEST_CASE("DebugDraw draws through the target's view and the given transform") {
    if (!hasGraphics())
        return;
    World world;
    world.create({.type = BodyType::Static, .hitbox = box({20.5F, 20.5F}).as(Role::Hurt), .position = {1000, 0}});
    sf::RenderTexture target;
    REQUIRE(compat::allocate(target, {100, 100}));
    target.setView(sf::View{{1000, 2000}, {50, 50}});
    target.clear();
    sf::Transform down;
    down.translate({0, 2000});
    target.draw(DebugDraw{world}, down);
    target.display();
    const sf::Image picture = target.getTexture().copyToImage();
    const auto greenAt = [&](std::size_t x, std::size_t y) { return +picture.getPixelsPtr()[(y * 100 + x) * 4 + 1]; };
    CHECK(greenAt(29, 50) == 255);
    CHECK(greenAt(50, 70) == 255);
    CHECK(greenAt(50, 50) == 0);
}
