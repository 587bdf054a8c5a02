#include "support/catch.hpp"
#include "support/random.hpp"

#include <carom/box2d_backend/box2d_backend.hpp>
#include <carom/collision/world.hpp>

#include <algorithm>
#include <cmath>
#include <set>

using namespace carom;

namespace {

class BlockAll final : public ContactFilter {
    [[nodiscard]] bool blocks(const BodyPiece&, const BodyPiece&, Vec2, float, bool) const override { return true; }
};

std::optional<Manifold> manifoldOn(Backend& backend, const Shape& a, const Shape& b) {
    const auto bodyOf = [](BodyId id, const Shape& shape) {
        return BackendBody{.motion = {id}, .mass = {1}, .pieces = {{.body = id, .shape = shape}}};
    };
    backend.define(std::array{bodyOf({0, 1}, a), bodyOf({1, 1}, b)});
    BackendOutput output;
    backend.step({1e-4F, {}, {}, BlockAll{}}, output);
    if (output.contacts.empty())
        return std::nullopt;
    Manifold manifold = output.contacts[0].manifold;
    manifold.normal *= output.contacts[0].a.index == 0 ? 1.0F : -1.0F;
    return manifold;
}

/// Box2D 2.4 builds a capsule of a rectangle and two circles, and may give the normal of any of the three.
std::vector<Shape> shapesOf(const Shape& shape) {
    const auto* capsule = std::get_if<Capsule>(&shape);
    if (capsule == nullptr || !box2dVersion().starts_with('2'))
        return {shape};
    const Vec2 side = perpendicular(normalized(capsule->to - capsule->from)) * capsule->radius;
    return {Polygon{capsule->from - side, capsule->to - side, capsule->to + side, capsule->from + side},
            Circle{capsule->from, capsule->radius}, Circle{capsule->to, capsule->radius}};
}

/// Box2D's normal may be that of another edge, if the shapes overlap along it by little more.
bool agrees(const Shape& a, const Shape& b, const std::optional<Manifold>& theirs, float allowance) {
    const float depth = -distance(a, {}, b, {}).distance;
    if (!theirs)
        return depth < 0.01F;
    const Pose upright{{}, -angleOf(theirs->normal)};
    const auto along = [&](const Shape& first, const Shape& second) {
        return bounds(first, upright).max.x - bounds(second, upright).min.x;
    };
    if (depth < 0)
        return along(a, b) >= -1.01F * allowance;
    bool normalFits = depth < allowance;
    for (const Shape& first : shapesOf(a))
        for (const Shape& second : shapesOf(b))
            normalFits = normalFits || std::abs(along(first, second) - depth) <= allowance;
    return normalFits && std::abs(theirs->depth - depth) <= 1.01F * allowance;
}

} // namespace

TEST_CASE("overlap, normal and depth agree with Box2D's on 100,000 pairs of shapes") {
    const std::unique_ptr<Backend> backend = box2dBackend({.pixelsPerMeter = 5});
    const float gap = backend->limits().skin;
    test::Random random{1};
    int overlapping = 0;
    int sameNormal = 0;
    std::vector<int> disagreeing;
    for (int pair = 0; pair < 100'000; ++pair) {
        const Shape a = placed(random.shape(60), {{}, random.angle()});
        const Shape afar = placed(random.shape(60), {direction(random.angle()) * 250, random.angle()});
        const Separation apart = distance(a, {}, afar, {});
        const Shape b = placed(afar, {apart.normal * (random.uniform(-1, 0.5F) - apart.distance)});
        const auto theirs = manifoldOn(*backend, a, b);
        if (!agrees(a, b, theirs, gap))
            disagreeing.push_back(pair);
        if (const auto ours = manifold(a, {}, b, {}); ours && theirs) {
            ++overlapping;
            sameNormal += dot(ours->normal, theirs->normal) > direction(degrees(2)).x ? 1 : 0;
        }
    }
    CAPTURE(disagreeing);
    CHECK(disagreeing.empty());
    CHECK(overlapping > 60'000);
    CHECK(sameNormal > overlapping / 100 * 95);
}

TEST_CASE("a running pile survives 1,000 swaps") {
    const Rect bin{{0, 0}, {260, 600}};
    World world{WorldSettings{.gravity = {0, 980}, .walls = Walls{bin}}};
    world.addBackend(box2dBackend());
    test::Random random{2};
    const std::array<std::size_t, 4> kindsWithArea{0, 1, 2, 4};
    for (int row = 0; row < 8; ++row)
        for (const float x : {30.0F, 80.0F, 130.0F, 180.0F, 230.0F})
            world.create({.hitbox = random.shape(random.pick(kindsWithArea), 18),
                          .position = {x, 560 - 50 * static_cast<float>(row)},
                          .report = Report::Contacts});
    std::set<std::pair<BodyId, BodyId>> touching;
    int unpaired = 0;
    float fastest = 0;
    for (int swap = 0; swap < 1000; ++swap) {
        const std::uint64_t before = world.hash();
        world.useBackend(swap % 2 == 0 ? "box2d" : "carom");
        REQUIRE(world.hash() == before);
        for (int step = random.between(1, 3); step > 0; --step) {
            world.step();
            for (const TouchEvent& event : world.bodyEvents())
                unpaired += (event.phase == TouchPhase::Begin ? touching.emplace(event.a, event.b).second
                                                              : touching.erase({event.a, event.b}) == 1)
                                ? 0
                                : 1;
        }
        for (const BodyId body : world.bodies())
            fastest = std::max(fastest, length(world.velocity(body)));
    }
    CHECK(unpaired == 0);
    CHECK(touching.size() >= 40);
    CHECK(fastest < std::sqrt(2 * 980 * bin.size().y));
    CHECK(std::ranges::count_if(world.bodies(), [&](BodyId body) { return bin.contains(world.mass(body).center); }) ==
          40);
}

TEST_CASE("bodies that stay in touch get no event from a swap") {
    World world{WorldSettings{.gravity = {0, 980}, .walls = Walls{{{0, 0}, {400, 300}}}}};
    world.addBackend(box2dBackend());
    for (const float y : {284.0F, 252.0F, 220.0F})
        world.create({.hitbox = box({32, 32}), .position = {100, y}, .report = Report::Contacts});
    world.create({.hitbox = circle(10), .position = {200, 290}, .report = Report::Contacts});
    world.create({.hitbox = capsule({-20, 0}, {20, 0}, 8), .position = {300, 292}, .report = Report::Contacts});
    world.step();
    REQUIRE(world.touches().size() == 5);
    std::size_t events = 0;
    const int period = GENERATE(1, 7, 60);
    for (int step = 0; step < 360; ++step) {
        if (step % period == 0)
            world.useBackend(world.backend() == "carom" ? "box2d" : "carom");
        world.step();
        events += world.partEvents().size();
    }
    CHECK(events == 0);
}

TEST_CASE("Box2D keeps to the limits that it states") {
    World world;
    world.addBackend(box2dBackend({.pixelsPerMeter = 10}));
    world.useBackend("box2d");
    const BackendLimits stated = world.backendLimits();
    const BodyId fast = world.create({.hitbox = circle(5), .position = {0, 900}, .velocity = {1e5F, 0}});
    world.create({.type = BodyType::Static, .hitbox = box({10, 0}, {10, 100})});
    const auto throwAt = [&](float y, float speed) {
        return world.create({.hitbox = circle(5), .position = {0.01F, y}, .velocity = {speed, 0}, .restitution = 1});
    };
    const BodyId below = throwAt(-20, 0.9F * stated.bounceThreshold);
    const BodyId above = throwAt(20, 1.1F * stated.bounceThreshold);
    world.step();
    CHECK_THAT(world.velocity(fast).x, WithinRel(stated.maxSpeed.value_or(60 * stated.maxMove.value_or(0)), 0.001F));
    CHECK_THAT(world.velocity(below).x, WithinAbs(0, 0.1));
    CHECK_THAT(world.velocity(above).x, WithinRel(-1.1F * stated.bounceThreshold, 0.001F));
    CHECK_THROWS_WITH(box2dBackend({.pixelsPerMeter = 0}), mentions("pixelsPerMeter"));
}
