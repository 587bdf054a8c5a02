#include "engine/near.hpp"
#include "support/catch.hpp"

#include <carom/core/limits.hpp>
#include <carom/engine/engine.hpp>

#include <SFML/Graphics/Transformable.hpp>

#include <cmath>

using namespace carom;

namespace {

struct Health {
    int points = 0;
};

/// Counts its calls, and refuses to go left of the y axis.
struct Watcher final : Component {
    Watcher(Object object, int& removals) : Component(object), removalCount(removals) {}

    void update(float /*seconds*/) override { ++updates; }
    void changed(Change /*change*/) override {
        if (object().worldPosition().x < 0)
            throw Error("too far left");
    }
    void removed() override { ++removalCount; }

    int updates = 0;
    int& removalCount;
};

Texture blank(int width, int height) {
    return Texture{{width, height, std::vector<std::uint8_t>(static_cast<std::size_t>(width * height) * 4)}};
}

} // namespace

TEST_CASE("An object's transform is SFML's") {
    Engine engine;
    const Object object = engine.scene().spawn("", {30, 40}, degrees(25)).setScale({-2, 3}).setOrigin({5, 7});
    sf::Transformable reference;
    reference.setPosition({30, 40});
    reference.setScale({-2, 3});
    reference.setOrigin({5, 7});
#if SFML_VERSION_MAJOR >= 3
    reference.setRotation(sf::degrees(25));
#else
    reference.setRotation(25);
#endif
    CHECK(object.transform().apply(Vec2{11, -4}) == Near{reference.getTransform().transformPoint({11, -4})});
}

TEST_CASE("A placement is the whole transform, and setWorldPose undoes it, under any parents") {
    const Vec2 scale = GENERATE(Vec2{1, 1}, Vec2{-2, 2}, Vec2{-1, -1}, Vec2{3, 0.5F}, Vec2{1, -2});
    Engine engine;
    const Object top = engine.scene().spawn("", {100, 50}, degrees(30)).setScale(scale).setOrigin({4, 9});
    const Object middle = engine.scene().spawn("", {10, 5}, degrees(-70)).setParent(top).setScale({-1, 1});
    const Object leaf = engine.scene().spawn("", {-3, 8}, degrees(15)).setParent(middle).setOrigin({2, 2});
    const Placement placement = leaf.placement();
    for (const Vec2 point : {Vec2{}, Vec2{10, 0}, Vec2{0, 10}})
        CHECK(Transform::from(placement.pose).apply(placement.shape.apply(point)) ==
              Near{leaf.transform().apply(point)});

    leaf.setWorldPose({{7, 8}, degrees(40)});
    CHECK(leaf.worldPosition() == Near{{7, 8}});
    CHECK_THAT(leaf.placement().pose.angle.asDegrees(), WithinAbs(40, 1e-4));
}

TEST_CASE("A destroyed object lasts until the step ends, and its handle never names another") {
    int removals = 0;
    Engine engine;
    const Object parent = engine.scene().spawn("parent");
    const Object child = engine.scene().spawn("child").setParent(parent);
    child.add<Health>(3);
    child.add<Watcher>(removals);
    parent.onUpdate([&](Object self, float) {
        self.destroy();
        self.destroy();
        CHECK_FALSE(child.alive());
        CHECK(child.get<Health>().points == 3);
        CHECK_FALSE(engine.scene().spawn("orphan").setParent(self).alive());
    });
    engine.step();
    CHECK(removals == 1);
    CHECK(engine.scene().size() == 0);
    for (int i = 0; i < 3; ++i)
        engine.scene().spawn("newcomer").add<Health>();
    child.destroy();
    CHECK(engine.scene().size() == 3);
    CHECK(child.find<Health>() == nullptr);
    CHECK_THROWS_WITH(child.position(), mentions("destroyed"));
    CHECK_THROWS_AS(Object{}.setPosition({}), Error);
}

TEST_CASE("Components are one per type, and start with the step after they were added") {
    int removals = 0;
    Engine engine;
    const Object object = engine.scene().spawn("hero");
    engine.onUpdate([&](float) {
        if (engine.steps() == 0)
            object.add<Watcher>(removals);
    });
    engine.step(3);
    CHECK(object.get<Watcher>().updates == 2);
    CHECK_THROWS_WITH(object.add<Watcher>(removals), mentions("\"hero\" already has") && mentions("Watcher"));
    CHECK_THROWS_WITH(object.get<Health>(), mentions("Health"));
    object.remove<Watcher>();
    object.remove<Watcher>();
    CHECK(removals == 1);
    CHECK(engine.scene().objectsWith<Watcher>().empty());
    CHECK(object.add<Watcher>(removals).updates == 0);
}

TEST_CASE("A bad or refused change leaves the object as it was") {
    int removals = 0;
    Engine engine;
    const Object parent = engine.scene().spawn("parent", {5, 5});
    const Object child = engine.scene().spawn("child").setParent(parent);
    child.add<Watcher>(removals);
    CHECK_THROWS_WITH(parent.setPosition({NAN, 0}), mentions("\"parent\": its position"));
    CHECK_THROWS_WITH(parent.setScale({1, INFINITY}), mentions("scale"));
    CHECK_THROWS_WITH(parent.setAngle(degrees(NAN)), mentions("angle"));
    CHECK_THROWS_WITH(parent.setPosition({-1, 0}), "too far left");
    CHECK_THROWS_WITH(parent.setParent(engine.scene().spawn("", {-50, 0})), "too far left");
    CHECK_THROWS_WITH(parent.setParent(child), mentions("own ancestor"));
    CHECK(child.worldPosition() == Vec2{5, 5});
    CHECK(parent.parent() == Object{});
    CHECK_THROWS_AS(engine.scene().spawn("", {2e7F, 0}), Error);
    CHECK(engine.scene().size() == 3);
}

TEST_CASE("A family is as deep as the limit and no deeper") {
    Engine engine;
    Object last = engine.scene().spawn();
    for (std::size_t depth = 1; depth < limits::objectDepth; ++depth)
        last = engine.scene().spawn().setParent(last);
    CHECK_THROWS_WITH(engine.scene().spawn().setParent(last), mentions("levels deep"));
}

TEST_CASE("A snapshot brings back objects and their data, and a replay gets the same handles") {
    SceneSnapshot snapshot;
    Engine engine;
    CHECK_THROWS_AS(engine.scene().restore(snapshot), Error);
    const Object hero = engine.scene().spawn("hero").onUpdate([](Object self, float) { self.move({1, 0}); });
    hero.add<Health>(5);
    engine.scene().save(snapshot);
    const auto play = [&] {
        hero.get<Health>().points -= 1;
        engine.step(2);
        CHECK(hero.get<Health>().points == 4);
        CHECK(hero.position() == Vec2{2, 0});
        const Object first = engine.scene().spawn("newer");
        hero.destroy();
        engine.step();
        return std::array{first, engine.scene().spawn(), engine.scene().spawn()};
    };
    const auto handles = play();
    engine.scene().restore(snapshot);
    CHECK(engine.scene().objects() == std::vector{hero});
    CHECK(play() == handles);
    CHECK_THROWS_AS(Engine{}.scene().restore(snapshot), Error);
}

TEST_CASE("A sprite plays its clips by the clock") {
    Engine engine;
    auto& sprite = engine.scene().spawn().add<Sprite>(
        SpriteSheet::grid(blank(32, 16), {8, 8}, 0.1F, {{"swing", {5, 2}, false}, {"walk", {1, 3}}}));
    CHECK(sprite.sheet().frames()[5].source == Rect{{8, 8}, {16, 16}});
    engine.step(54);
    CHECK(sprite.frame() == 0);
    engine.step(1);
    CHECK(sprite.frame() == 1);

    CHECK(sprite.play("swing").frame() == 5);
    engine.step(7);
    CHECK(sprite.play("swing").frame() == 2);
    engine.step(6);
    CHECK_FALSE(sprite.isPlaying());
    CHECK(sprite.frame() == 2);

    sprite.play("walk").setSpeed(2);
    engine.step(10);
    CHECK(sprite.frame() == 3);
    CHECK_THROWS_WITH(sprite.play("run"), mentions("\"swing\", \"walk\""));
    CHECK_THROWS_AS(sprite.setFrame(8), Error);
    CHECK_THROWS_AS(SpriteSheet::grid(blank(32, 16), {10, 8}), Error);
    CHECK_THROWS_AS(SpriteSheet::grid(blank(32, 16), {8, 8}, 0), Error);
}
