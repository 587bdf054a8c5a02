#include "formats/probes.hpp"
#include "formats/schemas.hpp"
#include "formats/scratch.hpp"
#include "support/random.hpp"

using namespace carom;
using namespace carom::test;

namespace {

std::string hitboxFile(const std::string& node) {
    return R"({"format": "carom-hitbox", "version": 1, "hitbox": )" + node + "}";
}

std::string sceneFile(const std::string& bodies) {
    return R"({"format": "carom-scene", "version": 1, "bodies": [)" + bodies + "]}";
}

const std::string ball = R"({"shape": "circle", "radius": 16})";

Hitbox randomNode(Random& random, int depth) {
    const std::array leaves{Hitbox(Circle{random.point(50), random.uniform(0, 9)}),
                            Hitbox(Box{random.point(50), random.point({{1, 1}, {9, 9}})}),
                            Hitbox(Capsule{random.point(50), random.point(50), random.uniform(0, 9)}),
                            Hitbox(Segment{random.point(50), random.point(50)}),
                            Hitbox(random.polygon({}, 20)),
                            polygon({{0, 0}, {8, 0}, random.point({{1, 3}, {7, 5}}), {8, 8}, {0, 8}})};
    HitboxNode node = random.pick(leaves).node();
    if (depth > 0 && random.chance(0.6F))
        node.content =
            Group{{randomNode(random, depth - 1), randomNode(random, depth - 1)}, static_cast<Gate>(random.below(3))};
    node.name = std::array{"", "épée", "a \"b\"\\\n"}.at(random.below(3));
    node.pose = {random.point(100), radians(random.uniform(-7, 7))};
    if (random.chance(0.5F)) {
        node.role = static_cast<Role>(random.below(16));
        node.layer = Layers::fromBits(static_cast<std::uint32_t>(random.bits()));
        node.mask = Layers::fromBits(static_cast<std::uint32_t>(random.bits()));
        node.priority = random.between(-5, 5);
        node.sweep = static_cast<Sweep>(random.below(3));
        node.oneWay = random.chance(0.5F);
    }
    return Hitbox(node);
}

} // namespace

TEST_CASE("a hitbox file's keys mean what the manual says") {
    const Hitbox loaded = hitboxFrom(hitboxFile(R"({"name": "wing", "gate": "circle", "layer": [3], "children": [
        {"name": "left", "shape": "box", "size": [10, 4], "offset": [20, 0], "angle": 90, "role": ["hit", "hurt"]},
        {"shape": "capsule", "from": [0, 0], "to": [5, 0], "radius": 1, "one_way": true, "mask": [0, 31]}]})"));
    CHECK(loaded == group({box({10, 4}).named("left").at({20, 0}, degrees(90)).as(Role::Hit | Role::Hurt),
                           capsule({0, 0}, {5, 0}, 1).oneWay().mask({0, 31})})
                        .named("wing")
                        .gate(Gate::Circle)
                        .layer({3}));
}

TEST_CASE("a tile grid is written as rows with runs") {
    const Hitbox loaded =
        hitboxFrom(hitboxFile(R"({"columns": 4, "tiles": [)" + ball + R"(], "rows": ["0 1*3", "1 0*2 1"]})"));
    CHECK(loaded == tileGrid({.columns = 4, .rows = 2, .tiles = {circle(16)}, .cells = {0, 1, 1, 1, 1, 0, 0, 1}}));
    CHECK(hitboxFrom(toJson(loaded)) == loaded);
    checkSchemaHasKeysOf(toJson(loaded));
}

TEST_CASE("hitboxes and scenes come back equal from their files") {
    Random random(8);
    for (int round = 0; round < 60; ++round) {
        const Hitbox frames = animated({{randomNode(random, 3), random.uniform(0.01F, 1)}, {randomNode(random, 1)}},
                                       {{"run", 0, 1, static_cast<ClipDirection>(random.below(4)), 3}});
        REQUIRE(hitboxFrom(toJson(frames)) == frames);

        const BodyDef body{.name = "ünit",
                           .type = random.chance(0.5F) ? BodyType::Dynamic : BodyType::Kinematic,
                           .hitbox = frames,
                           .position = random.point(1e5F),
                           .angle = radians(random.uniform(-99, 99)),
                           .scale = {-1, random.uniform(0.5F, 2)},
                           .origin = random.point(9),
                           .velocity = random.point(900),
                           .spin = random.angle(),
                           .mass = random.uniform(1, 9),
                           .friction = random.uniform(0, 1),
                           .restitution = random.uniform(0, 1),
                           .damping = random.uniform(0, 1),
                           .gravityScale = random.uniform(-1, 1),
                           .report = Report::Contacts | Report::Overlaps,
                           .hitRules = {false, 0.25F},
                           .clip = "run",
                           .userData = random.bits()};
        const SceneDef scene{random.point(900),
                             Walls({{-3, -4}, {500, 600}}, 0.7F, 0.2F),
                             {body, {.hitbox = frames, .fixedRotation = true, .frame = 1}}};
        REQUIRE(sceneFrom(toJson(scene)) == scene);
        checkSchemaHasKeysOf(toJson(scene));
    }
}

TEST_CASE("a hitbox file is found from its scene, however the path is written, and is shared") {
    const Scratch folder;
    folder.write("art dépôt/ball 1.hitbox.json", "\xEF\xBB\xBF" + hitboxFile("\r\n// A comment\r\n" + ball));
    const std::string path = GENERATE("../art dépôt/ball 1.hitbox.json", R"(..\\art dépôt\\ball 1.hitbox.json)");
    const std::string body = R"({"hitbox": ")" + path + "\"}";
    const SceneDef scene = loadScene(folder.write("levels/one.scene.json", sceneFile(body + "," + body)));
    REQUIRE(scene.bodies.size() == 2);
    CHECK(scene.bodies[0].hitbox == circle(16));
    CHECK(&scene.bodies[0].hitbox.node() == &scene.bodies[1].hitbox.node());
}

TEST_CASE("an absolute path from the artist's machine is looked for beside the file") {
    const Scratch folder;
    folder.write("art/ball.json", hitboxFile(ball));
    const auto file = folder.write("a.json", sceneFile(R"({"hitbox": "Q:\\Users\\Zoë\\art\\ball.json"})"));
    CHECK(loadScene(file).bodies.at(0).hitbox == circle(16));
}

TEST_CASE("an unknown key gets a warning that names it") {
    MemoryFiles memory{{{"a", hitboxFile(R"({"shape": "circle", "radius": 2,)"
                                         "\n"
                                         R"("centre": [1, 1]})")}}};
    CHECK(loadHitbox("a", memory.options()) == circle(2));
    REQUIRE(memory.warnings.size() == 1);
    CHECK_THAT(memory.warnings[0], mentions("a, line 2") && mentions("\"centre\""));
}

TEST_CASE("a bad hitbox file is refused with its name and the cause") {
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {"", "empty"},
        {"PK\3\4", "neither JSON nor XML"},
        {R"({"format": "carom-hitbox", "version": 2})", "newer"},
        {R"({"format": "carom-hitbox", "vers)", "cut short"},
        {R"({"format": "carom-hitbox",})", "remove the comma"},
        {sceneFile(""), "this is a scene file"},
        {std::string(100'000, '['), "nested deeper"},
        {hitboxFile(R"({"shape": "circle", "radius": -1})"), "hitbox.radius: must be 0 or more"},
        {hitboxFile(R"({"shape": "circle", "radius": "3"})"), "must be a finite number"},
        {hitboxFile(R"({"shape": "circle", "radius": 1e60})"), "limit"},
        {hitboxFile(R"({"shape": "circle", "radius": 1, "radius": 2})"), "twice"},
        {hitboxFile(R"({"shape": "circle", "raduis": 1})"), "but there is \"raduis\""},
        {hitboxFile(R"({"shape": "star"})"), "not \"star\""},
        {hitboxFile(R"({"children": [], "layer": [32]})"), "from 0 to 31"},
        {hitboxFile(R"({"shape": "polygon", "points": [[0, 0], [9, 9], [9, 0], [0, 5]]})"), "cross"},
        {hitboxFile(R"({"columns": 2, "tiles": [], "rows": ["0*999999999999"]})"), "more cells"},
        {hitboxFile(R"({"columns": 2000000000, "tiles": [], "rows": ["0"]})"), "limit"},
    }));
    CHECK_THROWS_WITH(hitboxFrom(text), mentions("in.json") && mentions(cause));
}

TEST_CASE("a fault in a scene names its body, and the file that referred to a bad one") {
    CHECK_THROWS_WITH(sceneFrom(sceneFile(R"({"name": "cue", "mass": -1, "hitbox": )" + ball + "}")),
                      mentions("bodies[0]") && mentions("cue") && mentions("mass"));
    CHECK_THROWS_WITH(sceneFrom(sceneFile(R"({"hitbox": "./in"})")), mentions("includes itself"));
    CHECK_THROWS_WITH(sceneFrom(sceneFile(R"({"hitbox": "gone.json"})")),
                      mentions("in, line 1") && mentions("gone.json"));
    MemoryFiles memory{{{"level", sceneFile(R"({"hitbox": "bad"})")}, {"bad", hitboxFile("{}")}}};
    CHECK_THROWS_WITH(loadScene("level", memory.options()),
                      mentions("bad, line 1") && mentions("referred to by level"));
}

TEST_CASE("a file past the size limit is refused") {
    const Scratch folder;
    const auto file = folder.write("huge.json", "{");
    std::filesystem::resize_file(file, limits::fileBytes + 1);
    CHECK_THROWS_WITH(loadHitbox(file), mentions("huge.json") && mentions("limit"));
}

TEST_CASE("a save that fails leaves the old file, and nothing else") {
    const Scratch folder;
    const auto file = folder.write("a.json", "old");
    CHECK_THROWS_WITH(saveHitbox(file, circle(1).named("\xFF")), mentions("UTF-8"));
    CHECK_THROWS_WITH(saveHitbox(folder / "no/b.json", circle(1)), mentions("b.json"));
    CHECK(readFile(file) == "old");
    saveHitbox(file, circle(1));
    CHECK(loadHitbox(file) == circle(1));
    CHECK(std::distance(std::filesystem::directory_iterator(folder / ""), {}) == 1);
}
