// The small calls of Collider and Overlay, each held to the effect that it must have.
#include "engine/display.hpp"

#include <carom/collision_plugin/collision_module.hpp>
#include <carom/validation/live_check.hpp>

#include <cmath>

using namespace carom;

namespace {

struct Yard {
    Engine engine{{.size = {600, 300}, .background = rgb(0)}};
    CollisionModule& collision = engine.add<CollisionModule>({.gravity = {0, 100}});

    Collider& add(Vec2 position, const Hitbox& hitbox, BodyType type = BodyType::Kinematic) {
        return engine.scene().spawn("", position).add<Collider>(hitbox, type);
    }

    /// How many pixels of a region are not black.
    int litIn(const Rect& region) {
        const Image picture = engine.screenshot();
        int lit = 0;
        for (auto y = static_cast<int>(region.min.y); y < static_cast<int>(region.max.y); ++y) {
            for (auto x = static_cast<int>(region.min.x); x < static_cast<int>(region.max.x); ++x)
                lit += picture.pixel(x, y) != rgb(0) ? 1 : 0;
        }
        return lit;
    }
};

} // namespace

TEST_CASE_METHOD(Yard, "A collider's damping, gravity scale and fixed rotation reach its body") {
    Collider& damped = add({0, 0}, circle(5), BodyType::Dynamic).setVelocity({200, 0}).setDamping(2);
    Collider& balloon = add({-100, 0}, circle(5), BodyType::Dynamic).setGravityScale(-3);
    Collider& upright = add({-200, 0}, box({10, 10}), BodyType::Dynamic).setFixedRotation(true);
    upright.applyImpulse({0, 1000}, Vec2{-195, 0});
    engine.step(30);
    CHECK_THAT(damped.velocity().x, WithinRel(200 * std::exp(-1.F), 1e-3F));
    CHECK_THAT(balloon.velocity().y, WithinRel(-150.F, 1e-4F));
    CHECK(upright.object().angle() == Angle{});
}

TEST_CASE_METHOD(Yard, "A shot that does not pierce strikes the first of three targets only") {
    const bool pierce = GENERATE(false, true);
    for (const float x : {50.F, 100.F, 150.F})
        add({x, 0}, circle(5).as(Role::Hurt));
    int strikes = 0;
    add({}, circle(1).as(Role::Hit)).setVelocity({600, 0}).setPierce(pierce).onHit([&](const HitEvent&) { ++strikes; });
    engine.step(30);
    CHECK(strikes == (pierce ? 3 : 1));
}

TEST_CASE_METHOD(Yard, "Fire with a hit interval of a quarter of a second strikes four times a second") {
    add({}, circle(5).as(Role::Hurt));
    int strikes = 0;
    add({}, circle(5).as(Role::Hit)).setHitInterval(0.25F).onHit([&](const HitEvent&) { ++strikes; });
    engine.step(60);
    CHECK(strikes == 4);
}

TEST_CASE_METHOD(Yard, "A character climbs a kerb only if its mover's settings allow it") {
    const float stepHeight = GENERATE(0.F, 8.F);
    add({0, 20}, box({400, 20}), BodyType::Static);
    add({120, 7}, box({200, 6}), BodyType::Static);
    Collider& hero = add({0, 0}, box({10, 20})).setMover({.stepHeight = stepHeight});
    engine.onUpdate([&](float) { hero.moveAndSlide({60, 20}); });
    engine.step(60);
    CHECK(hero.mover().settings().stepHeight == stepHeight);
    CHECK_THAT(hero.object().position().x, WithinAbs(stepHeight > 0 ? 60 : 15, 1));
}

TEST_CASE_METHOD(Yard, "The overlay draws the lines that are chosen, and its panel where it is put") {
    if (!canDraw(engine))
        return;
    add({550, 50}, circle(20));
    const Rect aroundBody{{520, 20}, {580, 80}};
    const Rect corner{{0, 0}, {100, 40}};
    Overlay& overlay = collision.overlay();
    CHECK_FALSE(overlay.isVisible());
    overlay.setVisible(true);
    CHECK(overlay.isVisible());
    CHECK(litIn(aroundBody) > 100);
    CHECK(litIn(corner) > 100);
    overlay.setOptions({.parts = false});
    overlay.setPanelPosition({8, 150});
    CHECK(litIn(aroundBody) == 0);
    CHECK(litIn(corner) == 0);
    CHECK(litIn({{0, 150}, {100, 190}}) > 100);
}

TEST_CASE_METHOD(Yard, "The overlay has a ghost of each dynamic body while ghosts are shown") {
    add({50, 50}, circle(20), BodyType::Dynamic);
    collision.overlay().showGhosts({});
    engine.step(2);
    REQUIRE(collision.overlay().liveCheck() != nullptr);
    CHECK(collision.overlay().liveCheck()->ghosts().size() == 1);
    collision.overlay().hideGhosts();
    CHECK(collision.overlay().liveCheck() == nullptr);
}

TEST_CASE_METHOD(Yard, "Shapes and polygons are filled and outlined") {
    if (!canDraw(engine))
        return;
    const std::array<Vec2, 4> square{{{210, 10}, {250, 10}, {250, 50}, {210, 50}}};
    const std::array<Vec2, 4> frame{{{310, 10}, {350, 10}, {350, 50}, {310, 50}}};
    engine.onDraw([&](Canvas& canvas) {
        fillShape(canvas, Box{{30, 30}, {40, 40}}, {});
        strokeShape(canvas, Box{{130, 30}, {40, 40}}, {}, 2);
        canvas.fillPolygon(square, {});
        canvas.strokePolygon(frame, {}, 2);
        canvas.glow({430, 30}, 20, {});
    });
    for (const float left : {0.F, 200.F}) {
        CHECK_THAT(litIn({{left, 0}, {left + 100, 100}}), WithinAbs(1600, 170));
        CHECK(litIn({{left + 100, 0}, {left + 200, 100}}) > 300);
        CHECK(litIn({{left + 114, 14}, {left + 146, 46}}) == 0);
    }
    const Image picture = engine.screenshot();
    CHECK(picture.pixel(430, 30).r > picture.pixel(440, 30).r);
    CHECK(picture.pixel(440, 30).r > 0);
    CHECK(picture.pixel(452, 30).r == 0);
}

TEST_CASE_METHOD(Yard, "A force on a collider acts for one step") {
    Collider& ball = add({}, circle(5), BodyType::Dynamic).setGravityScale(0);
    ball.applyForce({600 * collision.world().mass(ball.body()).mass, 0});
    engine.step(3);
    CHECK_THAT(ball.velocity().x, WithinRel(10.F, 1e-4F));
}

TEST_CASE_METHOD(Yard, "Handlers for one part hear of that part alone, and one part can be re-armed") {
    const auto twoParts = [](Role role) {
        return group({circle({0, 0}, 5).named("upper"), circle({0, 50}, 5).named("lower")}).as(role);
    };
    std::string heard;
    Collider& attacker = add({}, twoParts(Role::Hit)).onHit("upper", [&](const HitEvent&) { heard += 'h'; });
    Collider& target = add({}, twoParts(Role::Hurt)).onHurt("lower", [&](const HitEvent&) { heard += 'u'; });
    engine.step(2);
    CHECK(heard.size() == 2);
    heard.clear();
    attacker.rearm("lower");
    engine.step(2);
    CHECK(heard == "u");

    int ends = 0;
    add({200, 0}, twoParts(Role::Sensor)).onEnd("lower", [&](const CollisionEvent&) { ++ends; });
    target.object().setPosition({200, 0});
    engine.step(2);
    CHECK(ends == 0);
    target.object().setPosition({300, 0});
    engine.step(2);
    CHECK(ends == 1);
}

TEST_CASE_METHOD(Yard, "The module's casts and searches name the objects that they find") {
    const Object first = add({50, 0}, circle(10)).object();
    const Object second = add({100, 0}, circle(10)).object();
    const ShapeCast ball{Circle{{}, 5}, {}, {200, 0}};
    CHECK(collision.cast(ball).value().object == first);
    CHECK_THAT(collision.cast(ball).value().distance, WithinAbs(35, 1e-3));
    for (const std::vector<ObjectHit>& all : {collision.castAll(ball), collision.castAll(Ray{{}, {200, 0}})}) {
        REQUIRE(all.size() == 2);
        CHECK((all[0].object == first && all[1].object == second));
    }
    CHECK(collision.nearest(Vec2{80, 0}, 15).value().object == second);
    CHECK_FALSE(collision.nearest(Vec2{80, 0}, 5));
}

TEST_CASE_METHOD(Yard, "A canvas draws an open path, and a texture or a part of one") {
    if (!canDraw(engine))
        return;
    const Texture texture{Image{20, 10, std::vector<std::uint8_t>(800, 255)}};
    engine.onDraw([&](Canvas& canvas) {
        canvas.path(std::array{Vec2{10, 10}, Vec2{90, 10}, Vec2{90, 90}}, rgb(0xffffff), 2);
        canvas.image(texture, Transform::from({{110, 10}}));
        canvas.image(texture, {{0, 0}, {5, 10}}, Transform::from({{210, 10}}));
    });
    CHECK(litIn({{20, 0}, {80, 20}}) == 120);
    CHECK(litIn({{30, 30}, {70, 70}}) == 0);
    CHECK(litIn({{100, 0}, {200, 100}}) == 200);
    CHECK(litIn({{200, 0}, {300, 100}}) == 50);
}
