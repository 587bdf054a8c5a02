// Characters in the engine and in files. It has the engine's samples of characters.md.
#include "collision_plugin/project.hpp"

using namespace carom;
using namespace carom::test;

TEST_CASE_METHOD(Project, "After each step, characters have their feet on a lift, however it is moved") {
    const Vec2 velocity = GENERATE(Vec2{0, -300}, Vec2{120, 300});
    const bool coasts = GENERATE(true, false);
    CAPTURE(velocity, coasts);
    // The upper character comes first, and the lift last.
    std::vector<Object> stack;
    for (const float y : {-20.F, 0.F}) {
        stack.push_back(
            collision.spawn({.type = BodyType::Kinematic, .hitbox = box({0, -10}, {10, 20}), .position = {0, y}}));
        stack.back().onUpdate([](Object self, float) { self.get<Collider>().moveAndSlide({0, 16}); });
    }
    const Object lift = collision.spawn({.type = BodyType::Kinematic, .hitbox = box({0, 3}, {60, 6})});
    engine.step(2);
    if (coasts)
        lift.get<Collider>().setVelocity(velocity);
    else
        lift.onUpdate([velocity](Object self, float seconds) { self.move(velocity * seconds); });
    for (int step = 1; step <= 30; ++step) {
        engine.step();
        REQUIRE(lift.position() == Near{velocity * (static_cast<float>(step) / 60), 0.01F});
        REQUIRE(stack[1].position() == Near{lift.position(), 0.02F});
        REQUIRE(stack[0].position() == Near{lift.position() - Vec2{0, 20}, 0.02F});
        REQUIRE(stack[0].get<Collider>().mover().onFloor());
    }
}

TEST_CASE_METHOD(Project, "A collider tries moves and shapes, and keeps its floor when its settings change") {
    collision.spawn({.type = BodyType::Static, .hitbox = group({box({0, 5}, {200, 10}), box({60, -25}, {20, 10})})});
    const Object hero = engine.scene().spawn("hero");
    hero.add<Collider>(box({0, -8}, {10, 16})).setMover({.stepHeight = 4, .pushes = true});
    hero.onUpdate([](Object self, float seconds) {
        auto& collider = self.get<Collider>();
        const float walk = self.engine().input().axis(Key::Left, Key::Right);
        collider.moveAndSlide({walk * 120, collider.mover().last().velocity.y + 980 * seconds});
    });
    auto& collider = hero.get<Collider>();
    const Hitbox tall = box({0, -15}, {10, 30});
    CHECK(collider.fitsWith(tall));
    engine.input().press(Key::Right);
    engine.step(30);
    CHECK_FALSE(collider.fitsWith(tall));
    CHECK((collider.fitsAt({60, -3}) && !collider.fitsAt({60, -5})));
    CHECK(collider.tryMove({0, -600}).moved == Near{{0, -4}});
    CHECK(hero.position() == Near{{60, 0}});
    CHECK(collider.setMover({.stepHeight = 9}).mover().onFloor());
    CHECK(collider.mover().settings().stepHeight == 9);
}

TEST_CASE_METHOD(Project, "A scene file holds a mover's options") {
    const MoverSettings all{{1, 0}, degrees(GENERATE(0.0, 33.3)), 3, 0, true, 70, 5e4F, 2};
    const SceneDef scene{.bodies = {{.name = "hero", .type = BodyType::Kinematic, .hitbox = circle(4), .mover = all},
                                    {.name = "plain", .hitbox = circle(4), .mover = MoverSettings{}}}};
    saveScene(folder / "in.json", scene);
    CHECK(loadScene(folder / "in.json") == scene);
    CHECK(spawnLevel(engine, "in.json").object("hero").get<Collider>().mover().settings() == all);

    folder.write("bad.json", R"({"format": "carom-scene", "version": 1, "bodies": [
        {"hitbox": {"shape": "circle", "radius": 4}, "mover": {"step_height": -1}}]})");
    CHECK_THROWS_WITH(loadScene(folder / "bad.json"), mentions("bad.json") && mentions("stepHeight"));
}

TEST_CASE_METHOD(Project, "A Tiled object holds a mover's options, and a bad one is a warning") {
    folder.write("map.tmx", R"(<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
        <objectgroup><object id="1" width="4" height="4"><properties>
          <property name="Mover Step Height" value="5"/><property name="mover_up" value="0, 0"/>
          <property name="mover" type="class"><properties><property name="mass" value="70"/>
            <property name="pushes" value="true"/><property name="max_slope" value="95"/>
            <property name="strength" value="900"/></properties></property>
        </properties></object><object id="2" width="4" height="4"/></objectgroup></map>)");
    std::string warnings;
    const SceneDef scene = loadScene(folder / "map.tmx", {.warn = [&](const std::string& text) { warnings += text; }});
    CHECK(scene.bodies.at(0).mover ==
          MoverSettings{.up = {}, .stepHeight = 5, .pushes = true, .mass = 70, .strength = 900});
    CHECK_FALSE(scene.bodies.at(0).mass);
    CHECK_FALSE(scene.bodies.at(1).mover);
    CHECK_THAT(warnings, mentions("maxSlope"));
}
