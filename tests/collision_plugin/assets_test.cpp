// Hitboxes, sheets and levels from files, and the overlay.
#include "collision_plugin/project.hpp"

using namespace carom;
using test::Project;

TEST_CASE_METHOD(Project, "A fit is in the sprite's pixels, and is made once for each set of options") {
    const Hitbox fitted = collision.fit("sheet.png", {.shape = FitShape::Box});
    CHECK(boundsOf(fitted) == Rect{{2, 2}, {6, 6}});
    CHECK(&collision.fit("sheet.png", {.shape = FitShape::Box}).data() == &fitted.data());
    CHECK(collision.fit("sheet.png", {.shape = FitShape::Circle}) != fitted);
    engine.assets().add("sheet.png", Texture{{1, 1, {0, 0, 0, 0}}});
    CHECK_THROWS_WITH(collision.fit("sheet.png", {.shape = FitShape::Box}), mentions("sheet.png"));
    CHECK_THROWS_WITH(collision.load("gone.hitbox.json"), mentions("gone.hitbox.json"));
}

TEST_CASE_METHOD(Project, "A trimmed Aseprite frame is fitted where it is drawn") {
    writeAseprite(R"("direction": "forward")");
    const Hitbox fitted = collision.fit("hero.json", {.shape = FitShape::Box});
    CHECK(boundsOf(fitted) == Rect{{12, 22}, {16, 26}});
    CHECK(fitted.pieces(1).empty());
    engine.scene().spawn().add<Sprite>("hero.json");
    if (canDraw(engine))
        CHECK(engine.screenshot().pixel(13, 23) == rgb(0xff0000));
}

TEST_CASE_METHOD(Project, "A sprite plays an Aseprite tag as the World does") {
    const std::string direction = GENERATE("forward", "reverse", "pingpong", "pingpong_reverse");
    const std::string repeat = GENERATE("", R"(, "repeat": "1")", R"(, "repeat": "3")");
    writeAseprite(R"("direction": ")" + direction + '"' + repeat);
    const Sprite& sprite = engine.scene().spawn().add<Sprite>("hero.json").play("go");
    World& world = collision.world();
    const BodyId body = world.create({.hitbox = collision.load("hero.json"), .clip = "go"});
    for (int step = 0; step < 40; ++step, engine.step()) {
        REQUIRE(sprite.frame() == world.frame(body));
        REQUIRE(sprite.isPlaying() == world.isPlaying(body));
    }
}

TEST_CASE_METHOD(Project, "A map's tiles collide where they are drawn, and a tile object's picture follows it") {
    writeMap("sheet.png");
    const Level level = spawnLevel(engine, "map.tmx");
    CHECK(collision.overlap(Vec2{12, 4}));
    CHECK_FALSE(collision.overlap(Vec2{4, 4}));
    level.object("lift").move({100, 0});
    CHECK(collision.overlap(Vec2{144, 44}).value().object == level.object("lift"));
    CHECK_THROWS_WITH(level.object("door"), mentions("\"lift\""));
    if (canDraw(engine)) {
        const Image picture = engine.screenshot();
        CHECK(picture.pixel(12, 4) == rgb(0xff0000));
        CHECK(picture.pixel(44, 44) == rgb(0));
        CHECK(picture.pixel(144, 44) == rgb(0xff0000));
    }
    level.root.destroy();
    CHECK(collision.world().bodyCount() == 0);
}

TEST_CASE_METHOD(Project, "A map with a missing image leaves nothing behind") {
    writeMap("lost.png");
    CHECK_THROWS_WITH(spawnLevel(engine, "map.tmx"), mentions("lost.png"));
    CHECK(engine.scene().size() == 0);
    CHECK(collision.world().bodyCount() == 0);
}

TEST_CASE_METHOD(Project, "A scene file brings its gravity and its walls") {
    folder.write("drop.scene.json", R"({"format": "carom-scene", "version": 1, "gravity": [0, 900],
        "walls": {"min": [0, 0], "max": [99, 99]},
        "bodies": [{"name": "ball", "position": [50, 20], "hitbox": {"shape": "circle", "radius": 9}}]})");
    const Level level = spawnLevel(engine, "drop.scene.json");
    engine.step(90);
    CHECK(level.object("ball").position() == Near{{50, 90}, 0.3F});
}

TEST_CASE_METHOD(Project, "F1 shows the parts, and a gate lights up only while it is opened") {
    collision.spawn({.type = BodyType::Static,
                     .hitbox = group({circle({-30, 0}, 20), circle({30, 0}, 20)}).gate(Gate::Box),
                     .position = {300, 300}});
    if (!canDraw(engine))
        return;
    // Sums a column of pixels across the top of the gate, which the left circle also touches.
    const auto lightAt = [&](int x) {
        engine.step();
        const Image picture = engine.screenshot();
        std::array<int, 2> redAndBlue{};
        for (int y = 276; y < 284; ++y)
            redAndBlue = {redAndBlue[0] + picture.pixel(x, y).r, redAndBlue[1] + picture.pixel(x, y).b};
        return redAndBlue;
    };
    CHECK(lightAt(270)[1] == 0);
    engine.input().press(Key::F1);
    CHECK(lightAt(270)[1] > 200);
    CHECK(lightAt(300)[0] < 100);
    collision.spawn({.hitbox = circle(3).as(Role::Sensor), .position = {330, 300}});
    CHECK(lightAt(300)[0] > 200);
}
