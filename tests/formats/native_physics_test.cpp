// Joints, materials, fields and filters in Carom's own files.
#include "formats/probes.hpp"
#include "formats/schemas.hpp"

using namespace carom;
using namespace carom::test;

namespace {

/// With the bodies "body" and "leg", and two named "twin".
std::string sceneWith(const std::string& keys) {
    std::string bodies;
    for (const char* name : {"body", "leg", "twin", "twin"})
        bodies.append(bodies.empty() ? "" : ", ")
            .append(R"({"name": ")")
            .append(name)
            .append(R"(", "position": [100, 200], "hitbox": {"shape": "box", "size": [40, 10]}})");
    return R"({"format": "carom-scene", "version": 1, "gravity": [0, 980], "bodies": [)" + bodies + "], " + keys + "}";
}

const std::string everyJoint = R"("ignored_pairs": [["body", 2]], "joints": [
    {"type": "hinge", "name": "hip", "a": "body", "b": "leg", "anchor": [100, 220], "limits": [-30, 45],
     "motor": {"speed": 90, "max": 1e7}, "break_force": 1e9, "break_torque": 1e12, "collide": true, "user_data": 7},
    {"type": "slider", "b": "body", "anchor": [100, 200], "axis": [1, 1], "limits": [-5, 60],
     "motor": {"speed": 20, "max": 100}},
    {"type": "distance", "a": "leg", "b": 2, "anchor": [90, 200], "anchor_b": [120, 200],
     "spring": {"hertz": 2, "damping": 0.5}},
    {"type": "wheel", "a": 2, "b": 3, "anchor": [110, 200], "axis": [0, 1], "motor": {"speed": -45, "max": 1e6}},
    {"type": "drag", "b": 3, "anchor": [100, 200], "target": [150, 100], "max_force": 1e5}])";

} // namespace

TEST_CASE("a scene file's joints mean what the manual says") {
    const SceneDef scene = sceneFrom(sceneWith(everyJoint));
    CHECK(scene.ignoredPairs == std::vector<IgnoredPair>{{0, 2}});
    REQUIRE(scene.joints.size() == 5);
    CHECK(scene.joints[0] == SceneJoint{0,
                                        1,
                                        {.name = "hip",
                                         .anchor = {100, 220},
                                         .angleLimits = {{degrees(-30), degrees(45)}},
                                         .angularMotor = {{degrees(90), 1e7F}},
                                         .breakForce = 1e9F,
                                         .breakTorque = 1e12F,
                                         .collide = true,
                                         .userData = 7}});
    CHECK(scene.joints[1] == SceneJoint{{},
                                        0,
                                        {.type = JointType::Slider,
                                         .anchor = {100, 200},
                                         .axis = {1, 1},
                                         .lengthLimits = {{-5, 60}},
                                         .linearMotor = {{20, 100}}}});
    CHECK(scene.joints[2].def ==
          JointDef{.type = JointType::Distance, .anchor = {90, 200}, .anchorB = {{120, 200}}, .spring = {{2, 0.5F}}});
    CHECK(scene.joints[3].def.angularMotor == AngularMotor{degrees(-45), 1e6F});
    CHECK(scene.joints[4].def ==
          JointDef{.type = JointType::Drag, .anchor = {100, 200}, .target = {{150, 100}}, .maxForce = 1e5F});
}

TEST_CASE("a scene that is saved in mid-swing loads with its joints as they were") {
    World world(sceneFrom(sceneWith(everyJoint)));
    for (int step = 0; step < 20; ++step)
        world.step();
    const std::string text = toJson(world.describe());
    REQUIRE(sceneFrom(text) == world.describe());
    checkSchemaHasKeysOf(text);
    const World loaded(sceneFrom(text));
    for (std::size_t i = 0; i < world.jointCount(); ++i) {
        const JointState before = world.jointState(world.joints()[i]);
        const JointState after = loaded.jointState(loaded.joints().at(i));
        CHECK_THAT(after.length, WithinAbs(before.length, 1e-3));
        if (before.type == JointType::Hinge || before.type == JointType::Wheel)
            CHECK_THAT(after.angle.asDegrees(), WithinAbs(before.angle.asDegrees(), 1e-3));
    }
}

TEST_CASE("a bad joint in a scene file is refused with its name and the cause") {
    const auto [keys, cause] = GENERATE(table<std::string, std::string>({
        {R"("type": "hinge", "b": "arm")", "no body is named \"arm\""},
        {R"("type": "hinge", "a": "twin", "b": "leg")", "several bodies are named \"twin\""},
        {R"("type": "hinge", "a": "leg", "b": "leg")", "itself"},
        {R"("type": "hinge", "b": "leg", "limits": [45, -30])", "wrong way round"},
        {R"("type": "hinge", "b": "leg", "break_force": 1e60)", "break_force"},
        {R"("type": "hinge", "b": 4)", "from 0 to 3"},
        {R"("type": "slider", "b": "leg", "axis": [0, 0])", "axis is zero"},
        {R"("type": "distance", "b": "leg")", "anchor_b"},
        {R"("type": "weld", "b": "leg", "limits": [0, 1])", "takes no limits"},
        {R"("type": "pulley", "b": "leg")", "pulley"},
    }));
    CHECK_THROWS_WITH(sceneFrom(sceneWith(R"("joints": [{"name": "hip", "anchor": [0, 0], )" + keys + "}]")),
                      mentions("\"hip\"") && mentions(cause));
}

TEST_CASE("materials, fields and a body's options mean what the manual says, and are saved") {
    const SceneDef scene = sceneFrom(R"({"format": "carom-scene", "version": 1, "bodies": [
        {"angular_damping": 2, "locked_axes": ["x"], "top_speed": 300, "enabled": false, "collision_group": 4,
         "filters_contacts": true, "impact_speed": 20, "hitbox": {"friction": 0.5, "density": 3, "children": [
            {"shape": "box", "size": [9, 6], "radius": 2, "restitution": 1.5, "surface_speed": -60,
             "rolling_resistance": 0.25, "material_id": 4000000000},
            {"shape": "circle", "radius": 9, "role": "sensor", "field": {"density": 1, "drag": 2, "flow": [3, 4],
             "gravity": [5, 6], "push": [7, 8], "center": [9, 10], "point_gravity": 11, "point_push": 12,
             "falloff_radius": 13, "world_gravity": 0, "attached": true}}]}}]})");
    const Hitbox hitbox = group({roundedBox({9, 6}, 2).material({{}, 1.5F, {}, -60.0F, 0.25F, 4'000'000'000U}),
                                 circle(9).field({1, 2, {3, 4}, {5, 6}, {7, 8}, {9, 10}, 11, 12, 13, 0, true})});
    CHECK(scene.bodies.at(0) == BodyDef{.hitbox = hitbox.friction(0.5F).density(3),
                                        .angularDamping = 2.0F,
                                        .lockedAxes = Axes::X,
                                        .topSpeed = 300.0F,
                                        .enabled = false,
                                        .collisionGroup = CollisionGroup{4},
                                        .impactSpeed = 20.0F,
                                        .filtersContacts = true});
    CHECK(sceneFrom(toJson(scene)) == scene);
    checkSchemaHasKeysOf(toJson(scene));
    checkSchemaHasKeysOf(toJson(SceneDef{.bodies = {{.mover = MoverSettings{{}, degrees(30), 1, 2, true, 3, 4, 5}}}}));
}

TEST_CASE("a bad material or field in a file is refused with its part and the cause") {
    const auto [keys, cause] = GENERATE(table<std::string, std::string>({
        {R"("friction": -1)", "friction"},
        {R"("density": -1)", "density"},
        {R"("surface_speed": "fast")", "surface_speed"},
        {R"("field": {"drag": 1})", "not a sensor"},
        {R"("role": "sensor", "field": {"drag": -1})", "drag"},
    }));
    CHECK_THROWS_WITH(sceneFrom(R"({"format": "carom-scene", "version": 1, "bodies": [{"hitbox": {"children": [
                                    {"name": "pond", "shape": "circle", "radius": 9, )" +
                                keys + "}]}}]}"),
                      mentions("pond") && mentions(cause));
}
