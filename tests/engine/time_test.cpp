// Time scales, hit-stops, and the count of steps in snapshots.
#include "support/catch.hpp"

#include <carom/engine/engine.hpp>

#include <cmath>
#include <utility>

using namespace carom;

namespace {

using Rates = std::vector<float>;

/// Notes the seconds that each step gives it, in steps.
Object spawnTimed(Engine& engine, Rates& rates) {
    return engine.scene().spawn("timed").onUpdate(
        [&rates](Object, float seconds) { rates.push_back(seconds / Engine::stepSeconds); });
}

struct Errand final : Module {
    using Module::Module;
    std::function<void()> task;

    void update(float /*seconds*/) override {
        if (task)
            std::exchange(task, {})();
    }
};

} // namespace

TEST_CASE("The game's time scale and hit-stop change the seconds of a step, and steps still count") {
    Rates rates;
    Engine engine;
    spawnTimed(engine, rates);
    engine.setTimeScale(0.5F);
    CHECK(engine.timeScale() == 0.5F);
    engine.onUpdate([&](float) {
        if (engine.steps() == 1)
            engine.hitStop(3);
        if (engine.steps() == 2)
            engine.hitStop(1);
    });
    engine.step(6);
    CHECK(rates == Rates{0.5F, 0.5F, 0, 0, 0, 0.5F});
    CHECK(engine.steps() == 6);
    CHECK_THROWS_WITH(engine.setTimeScale(NAN), mentions("time scale"));
    CHECK_THROWS_WITH(engine.hitStop(-1), mentions("hit-stop"));
}

TEST_CASE("An object's time is its children's too, and nobody else's") {
    Rates ofParent;
    Rates ofChild;
    Rates ofOther;
    Engine engine;
    const Object parent = spawnTimed(engine, ofParent).setTimeScale(2);
    const Object child = spawnTimed(engine, ofChild).setParent(parent).setTimeScale(0.25F);
    spawnTimed(engine, ofOther);
    engine.step();
    parent.hitStop(2);
    engine.step(3);
    CHECK(ofParent == Rates{2, 0, 0, 2});
    CHECK(ofChild == Rates{0.5F, 0, 0, 0.5F});
    CHECK(ofOther == Rates{1, 1, 1, 1});
    CHECK(engine.scene().retimedObjects() == std::vector{parent, child});
    child.setTimeScale(1);
    engine.step();
    CHECK(engine.scene().retimedObjects() == std::vector{parent, child});
    CHECK_THROWS_WITH(child.setTimeScale(-1), mentions("\"timed\": its time scale"));
}

TEST_CASE("A snapshot takes back time scales and what is left of hit-stops") {
    Rates rates;
    Engine engine;
    const Object object = spawnTimed(engine, rates).hitStop(4);
    engine.hitStop(2);
    engine.step();
    SceneSnapshot snapshot;
    engine.scene().save(snapshot);
    engine.step(10);
    engine.setTimeScale(3);
    object.setTimeScale(2);
    engine.scene().restore(snapshot);
    rates.clear();
    CHECK(engine.secondsPerStep() == 0);
    engine.step(5);
    CHECK(rates == Rates{0, 0, 0, 1, 1});
}

TEST_CASE("After a restore, steps() counts the updates that objects have had, wherever in a step it was") {
    enum class When : std::uint8_t { Between, BeforeObjects, AfterObjects };
    const When saving = GENERATE(When::Between, When::BeforeObjects, When::AfterObjects);
    const When restoring = GENERATE(When::Between, When::BeforeObjects, When::AfterObjects);
    Engine engine;
    std::function<void()> early;
    engine.onUpdate([&](float) {
        if (early)
            std::exchange(early, {})();
    });
    auto& errand = engine.add<Errand>();
    const Object counter = engine.scene().spawn().onUpdate([](Object self, float) { self.move({1, 0}); });
    const auto run = [&](When when, const std::function<void()>& task) {
        if (when == When::Between)
            task();
        else
            (when == When::BeforeObjects ? early : errand.task) = task;
        engine.step(7);
    };
    SceneSnapshot snapshot;
    run(saving, [&] { engine.scene().save(snapshot); });
    run(restoring, [&] { engine.scene().restore(snapshot); });
    CHECK(engine.steps() <= 8);
    CHECK(static_cast<float>(engine.steps()) == counter.position().x);
}
