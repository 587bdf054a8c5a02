#include "cli/command.hpp"
#include "support/catch.hpp"

using namespace carom;
using namespace carom::test;

namespace {

/// Box2D does not bounce this slowly.
constexpr std::string_view slowBounce = R"({"format": "carom-scene", "version": 1, "bodies": [
    {"name": "slow", "velocity": [10, 0], "restitution": 1, "hitbox": {"shape": "circle", "radius": 10}},
    {"name": "still", "position": [20, 0], "hitbox": {"shape": "circle", "radius": 10, "name": "rim"}},
    {"name": "far", "position": [0, 300], "hitbox": {"shape": "circle", "radius": 10}}]})";

} // namespace

#if CAROM_HAS_BOX2D

TEST_CASE("carom validate passes every scene that ships") {
    const Scratch folder;
    int scenes = 0;
    for (const auto& entry : std::filesystem::directory_iterator{CAROM_SCENES}) {
        const Outcome outcome = runCarom(folder, "validate --steps 300 \"" + entry.path().string() + '"');
        INFO(entry.path() << '\n' << outcome.out);
        CHECK(outcome.status == 0);
        CHECK(outcome.err.empty());
        ++scenes;
    }
    CHECK(scenes >= 12);
}

TEST_CASE("carom validate reports an approximation as JSON, and draws a picture") {
    const Scratch folder;
    folder.write("slow.scene.json", slowBounce);
    const Outcome outcome = runCarom(folder, "validate slow.scene.json --steps 10 --json --picture both.png");
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out, mentions(R"("agree":true)") && mentions(R"("cause":"bounce-threshold")"));
    CHECK(readFile(folder / "both.png").substr(1, 3) == "PNG");
}

TEST_CASE("carom validate fails on a disagreement, and saves a small scene over no other file") {
    const Scratch folder;
    folder.write("slow.scene.json", slowBounce);
    folder.write("slow.repro.scene.json", "mine");
    const Outcome outcome = runCarom(folder, "validate slow.scene.json --steps 10 --strict");
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.out, mentions("step 1, slow and still/rim") && mentions("slow.repro2.scene.json"));
    CHECK(readFile(folder / "slow.repro.scene.json") == "mine");
    CHECK(loadScene(folder / "slow.repro2.scene.json").bodies.size() == 2);
    CHECK(runCarom(folder, "validate slow.repro2.scene.json --steps 1 --strict").status == 1);
}

TEST_CASE("carom validate refuses bad input") {
    const Scratch folder;
    folder.write("slow.scene.json", slowBounce);
    const std::string arguments =
        GENERATE("missing.scene.json", "slow.scene.json --steps 0", "slow.scene.json --picture slow.scene.json");
    const Outcome outcome = runCarom(folder, "validate " + arguments);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK(readFile(folder / "slow.scene.json") == slowBounce);
}

#else

TEST_CASE("carom validate says that it was built without Box2D") {
    const Scratch folder;
    folder.write("slow.scene.json", slowBounce);
    const Outcome outcome = runCarom(folder, "validate slow.scene.json");
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, mentions("without Box2D"));
}

#endif
