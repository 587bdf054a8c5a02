#include "cli/command.hpp"
#include "formats/aseprite_files.hpp"
#include "formats/ldtk_projects.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

#include <carom/collision/world.hpp>

#include <nlohmann/json.hpp>

#include <sstream>

using namespace carom;
using namespace carom::test;
using nlohmann::json;

namespace {

std::vector<json> linesOf(const Outcome& outcome) {
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    std::vector<json> lines;
    std::istringstream stream(outcome.out);
    for (std::string line; std::getline(stream, line);)
        lines.push_back(json::parse(line));
    return lines;
}

SceneDef mixedPile() {
    Random random(2);
    SceneDef scene{{0, 980}, Walls({{0, 0}, {620, 480}})};
    for (int i = 0; i < 300; ++i) {
        const float size = random.uniform(6, 12);
        const std::array shapes{circle(size),
                                box({2 * size, size}),
                                capsule({-size / 2, 0}, {size / 2, 0}, size / 2),
                                Hitbox(random.polygon({}, size)),
                                polygon({{-size, -size}, {0, 0}, {size, -size}, {0, size}}),
                                group({box({2 * size, 4}).named("bar").as(Role::Solid | Role::Hurt),
                                       circle({size, 0}, 4).named("tip").as(Role::Solid | Role::Hit),
                                       circle(size).named("eye").as(Role::Sensor)})};
        const auto [row, column] = std::div(i, 20);
        scene.bodies.push_back(
            {.name = std::to_string(i),
             .hitbox = random.pick(shapes),
             .position = Vec2{static_cast<float>(column), static_cast<float>(row)} * 30 + Vec2{25, 25},
             .angle = random.angle(),
             .velocity = random.point(150),
             .restitution = i % 5 == 0 ? 0.6F : 0});
    }
    return scene;
}

const std::string oneBoxMap = R"(<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
    <objectgroup><object name="wall" x="10" y="20" width="40" height="20"/></objectgroup></map>)";

} // namespace

TEST_CASE("simulate prints the same for every broad phase, vector width and thread count, and without gates") {
    const Scratch folder;
    saveScene(folder / "pile.json", mixedPile());
    const std::string command = "simulate pile.json --steps 90 --every 30 ";
    const Outcome expected = runCarom(folder, command);
    REQUIRE(linesOf(expected).size() == 3);
    for (const std::string type : {"begin", "end", "hit"})
        REQUIRE(expected.out.find(R"("type": ")" + type) != std::string::npos);

    std::vector<std::string> variants{"--no-gates", "--threads 2", "--threads 5"};
    for (const std::string kind : {"pairwise", "hash", "bsp", "bvh"})
        variants.push_back("--broad-phase " + kind);
    for (const std::string& target : simdTargets())
        variants.push_back("--simd " + target);
    for (const std::string& variant : variants) {
        INFO(variant);
        const bool isSame = runCarom(folder, command + variant).out == expected.out;
        CHECK(isSame);
    }
}

// The gap of 95 px closes at 10 px a step, so in step 10; equal masses then trade their velocities.
TEST_CASE("simulate reports bodies, and each event once, on the line after it") {
    const Scratch folder;
    saveScene(folder / "a.json",
              {.walls = Walls({{-900, -900}, {900, 900}}),
               .bodies = {
                   {.name = "cue \"1\"", .hitbox = circle(10), .velocity = {600, 0}, .restitution = 1},
                   {.name = "ship", .hitbox = group({circle(10).named("left")}).named("wing"), .position = {115, 0}}}});
    const std::vector<json> lines = linesOf(runCarom(folder, "simulate a.json --steps 20 --every 8"));
    REQUIRE(lines.size() == 3);
    CHECK((lines[0]["step"] == 8 && lines[1]["step"] == 16 && lines[2]["step"] == 20));
    CHECK((lines[0]["events"].empty() && lines[2]["events"].empty()));
    CHECK(lines[0]["hash"] != lines[1]["hash"]);

    const json& events = lines[1]["events"];
    REQUIRE(events.size() == 2);
    CHECK((events[0]["step"] == 10 && events[0]["type"] == "begin" && events[1]["type"] == "end"));
    CHECK((events[0]["a"] == "cue \"1\"" && events[0]["b"] == "ship" && events[0]["b_part"] == "wing/left"));
    CHECK(events[0]["normal"] == json{1, 0});
    CHECK_THAT(events[0]["point"][0].get<double>(), WithinAbs(105, 0.05));
    REQUIRE(lines[2]["bodies"].size() == 2);
    CHECK_THAT(lines[2]["bodies"][1]["position"][0].get<double>(), WithinAbs(220, 0.05));
    CHECK_THAT(lines[2]["bodies"][1]["velocity"][0].get<double>(), WithinAbs(600, 0.01));
}

TEST_CASE("simulate prints floats that read back to the same bits") {
    const Scratch folder;
    const Vec2 position{1.0F / 3, 123456.79F};
    saveScene(folder / "a.json", {.bodies = {{.type = BodyType::Static, .position = position, .angle = degrees(30)}}});
    const json body = linesOf(runCarom(folder, "simulate a.json")).at(0)["bodies"][0];
    CHECK(Vec2{body["position"][0], body["position"][1]} == position);
    CHECK(body["angle"] == 30);
}

TEST_CASE("Files keep clashes and pivots, and simulate prints a clash only on request") {
    const Scratch folder;
    folder.write("a.json", R"({"format": "carom-scene", "version": 1, "bodies": [
        {"name": "bat", "type": "kinematic", "spin": 180, "pivot": [0, 0],
         "hitbox": {"shape": "box", "center": [50, 0], "size": [100, 2], "role": "hit", "clash": "stop"}},
        {"name": "shot", "position": [0, 80], "hitbox": {"shape": "circle", "radius": 2, "role": "hit"}}]})");
    REQUIRE(runCarom(folder, "import a.json -o b.json").status == 0);
    CHECK(linesOf(runCarom(folder, "simulate b.json")).at(0)["events"].empty());
    const json line = linesOf(runCarom(folder, "simulate b.json --clashes")).at(0);
    REQUIRE(line["events"].size() == 1);
    CHECK(
        (line["events"][0]["type"] == "clash" && line["events"][0]["step"] == 30 && line["events"][0]["b"] == "shot"));
    CHECK_THAT(line["bodies"][0]["position"][0].get<double>(), WithinAbs(0, 0.01));
}

// The lamp weighs 980, so only the weaker rope breaks. It then falls 49 px, and lands at sqrt(2 * 980 * 49) px/s.
TEST_CASE("simulate prints a joint's break once, and blows only on request") {
    const Scratch folder;
    folder.write("a.json", R"({"format": "carom-scene", "version": 1, "gravity": [0, 980],
        "walls": {"min": [-99, -99], "max": [99, 54]},
        "bodies": [{"name": "lamp", "mass": 1, "hitbox": {"shape": "circle", "radius": 5}},
                   {"name": "bell", "mass": 1, "position": [50, 0], "hitbox": {"shape": "circle", "radius": 5}}],
        "joints": [{"type": "hinge", "name": "weak", "b": "lamp", "anchor": [0, -20], "break_force": 900},
                   {"type": "hinge", "name": "strong", "b": "bell", "anchor": [50, -20], "break_force": 1100}]})");
    const json plain = linesOf(runCarom(folder, "simulate a.json")).at(0)["events"];
    REQUIRE(plain.size() == 2);
    CHECK(plain[0] == json{{"step", 1}, {"type", "break"}, {"joint", "weak"}});
    CHECK(plain[1]["type"] == "begin");

    const json asked = linesOf(runCarom(folder, "simulate a.json --impacts 100")).at(0)["events"];
    REQUIRE(asked.size() == 3);
    const json& blow = asked[asked[1]["type"] == "impact" ? 1 : 2];
    CHECK((blow["a"] == "lamp" && blow["b"] == "walls"));
    CHECK_THAT(blow["speed"].get<double>(), WithinRel(309.9, 0.03));
    CHECK_THAT(blow["impulse"].get<double>(), WithinRel(309.9, 0.06));
}

// The anchor is 20 px above the box, so the picture is 42 x 42 units and not 42 x 22.
TEST_CASE("view frames a joint's anchor, and marks belts and fields") {
    const Scratch folder;
    const auto pictureOf = [&](const Hitbox& hitbox, const std::vector<SceneJoint>& joints = {}) {
        saveScene(folder / "a.json", {.bodies = {{.hitbox = hitbox}}, .joints = joints});
        REQUIRE(runCarom(folder, "view a.json --side 420 -o a.png").status == 0);
        return readFile(folder / "a.png");
    };
    const Hitbox plain = box({40, 20}).as(Role::Sensor);
    CHECK(pictureOf(plain, {{.def = {.anchor = {0, -30}}}}).substr(16, 8) ==
          std::string{0, 0, 1, '\xA4', 0, 0, 1, '\xA4'});
    const std::string unmarked = pictureOf(plain);
    CHECK((pictureOf(plain.surfaceSpeed(50)) != unmarked && pictureOf(plain.field({.flow = {9, 0}})) != unmarked));
}

TEST_CASE("import recognises a file by its content") {
    const Scratch folder;
    folder.write("my map.txt", oneBoxMap);
    REQUIRE(runCarom(folder, "import \"my map.txt\" -o out.json").status == 0);
    CHECK(loadScene(folder / "out.json").bodies ==
          std::vector<BodyDef>{{"wall", BodyType::Static, box({20, 10}, {40, 20}), {10, 20}}});

    folder.write(
        "shapes",
        R"(<bodydef><body name="a"/><body name="b"><fixture><circle r="2" x="3" y="4"/></fixture></body></bodydef>)");
    REQUIRE(runCarom(folder, "import shapes --body b --size 10x20 -o out.json").status == 0);
    CHECK(loadHitbox(folder / "out.json") == group({circle({3, 16}, 2)}));
}

TEST_CASE("import and view take a level of an LDtk project, an Aseprite file and a sprite of an atlas") {
    const Scratch folder;
    folder.write("w.ldtk", ldtk::project(ldtk::level("A", "") + "," + ldtk::level("B", ldtk::intGrid("1,0,0, 0,0,0"))));
    REQUIRE(runCarom(folder, "import w.ldtk --level B --roles dirt=hit,dirt=solid --in-world -o out.json").status == 0);
    const BodyDef ground = loadScene(folder / "out.json").bodies.at(0);
    CHECK(ground.position == Vec2{101, 202});
    CHECK(ground.hitbox.pieces().at(0).role == (Role::Hit | Role::Solid));
    CHECK_THAT(runCarom(folder, "import w.ldtk -o out.json").err, mentions("--level"));

    folder.write("s.ase", ase::file({{ase::layer("a"), ase::cel(0, 2, 2, 4, 6, ase::red)}, {}}));
    REQUIRE(runCarom(folder, "import s.ase -o out.json").status == 0);
    CHECK(loadHitbox(folder / "out.json").frameCount() == 2);

    folder.write("atlas.json",
                 R"({"frames": {"a": {"frame": {"x": 2, "y": 2, "w": 3, "h": 2}}}, "meta": {"image": "s.ase"}})");
    REQUIRE(runCarom(folder, "import atlas.json --body a -o out.json").status == 0);
    CHECK(bounds(loadHitbox(folder / "out.json").pieces().at(0).shape) == Rect{{}, {3, 2}});
    for (const std::string source : {"w.ldtk --level B", "s.ase", "atlas.json --body a"})
        CHECK(runCarom(folder, "view " + source + " --side 32 -o out.png").status == 0);
}

// The box is 40 x 20 with a margin of 1, so each unit gets 10 pixels.
TEST_CASE("view writes a PNG file that frames the shapes") {
    const Scratch folder;
    folder.write("a.tmx", oneBoxMap);
    REQUIRE(runCarom(folder, "view a.tmx --side 420 -o a.png").status == 0);
    const std::string png = readFile(folder / "a.png");
    CHECK(png.substr(1, 3) == "PNG");
    CHECK(png.substr(16, 8) == std::string{0, 0, 1, '\xA4', 0, 0, 0, '\xDC'});
}

TEST_CASE("bad input or usage gives status 2 and one line, and harms no file") {
    const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
        {"simulate gone.json", "gone.json"},
        {"simulate a.tmx --steps -1", "--steps"},
        {"simulate a.tmx --every 0", "--every"},
        {"simulate a.tmx --broad-phase octree", "bvh"},
        {"simulate a.tmx --simd mmx", "scalar"},
        {"import cut.tmx -o old.txt", "cut.tmx, line 2"},
        {"import a.tmx", "--output"},
        {"import a.tmx -o ./a.tmx", "would replace"},
        {"import a.tmx --size 3 -o old.txt", "32x48"},
        {"view cut.tmx -o old.txt", "cut short"},
        {"explode", "explode"},
    }));
    const Scratch folder;
    folder.write("a.tmx", oneBoxMap);
    folder.write("cut.tmx", oneBoxMap.substr(0, 120));
    folder.write("old.txt", "old");
    const Outcome outcome = runCarom(folder, arguments);
    CHECK((outcome.status == 2 && outcome.out.empty()));
    CHECK_THAT(outcome.err, mentions(cause));
    CHECK(std::ranges::count(outcome.err, '\n') == 1);
    CHECK(readFile(folder / "old.txt") == "old");
    CHECK(readFile(folder / "a.tmx") == oneBoxMap);
}

TEST_CASE("--version names the release, and --help gives an example of each command") {
    const Scratch folder;
    CHECK_THAT(runCarom(folder, "--version").out, mentions("carom " CAROM_VERSION));
    for (const std::string command : {"simulate", "import", "view"}) {
        CHECK_THAT(runCarom(folder, "--help").out, mentions(command));
        const Outcome help = runCarom(folder, command + " --help");
        CHECK(help.status == 0);
        CHECK_THAT(help.out, mentions(": carom " + command + " ") && mentions("Example"));
    }
}
