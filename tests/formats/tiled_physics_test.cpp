// Joints, materials, fields and filters in Tiled maps.
#include "formats/tiled_maps.hpp"

using namespace carom;
using namespace carom::test;
using namespace carom::test::tmx;

namespace {

using TiledSettings = std::vector<std::pair<std::string, std::string>>;

std::string propertiesOf(const TiledSettings& settings) {
    std::string text = "<properties>";
    for (const auto& [name, value] : settings)
        text.append(R"(<property name=")").append(name).append(R"(" value=")").append(value).append(R"("/>)");
    return text + "</properties>";
}

/// A dynamic box of 40 x 20 whose top left is at (x, 50).
std::string crateObject(int id, const std::string& name, int x, TiledSettings settings = {}) {
    settings.emplace_back("body_type", "dynamic");
    return R"(<object id=")" + std::to_string(id) + R"(" name=")" + name + R"(" x=")" + std::to_string(x) +
           R"(" y="50" width="40" height="20">)" + propertiesOf(settings) + "</object>";
}

/// An object named "hip" at (40, 60), which comes before the crates "left" and "right".
std::string mapWithLink(const TiledSettings& settings, const std::string& form = "<point/>") {
    return mapOf(objects(R"(<object id="9" name="hip" x="40" y="60">)" + propertiesOf(settings) + form + "</object>" +
                         crateObject(1, "left", 0) + crateObject(2, "right", 40)));
}

const std::string diagonalLine = R"(<polyline points="0,0 30,40"/>)";

/// A row of ice, sand and a belt, and below it the belt flipped. Each cell is 16 x 16.
std::string groundMap(const TiledSettings& ofLayer) {
    const auto tile = [](int id, const TiledSettings& settings) {
        return R"(<tile id=")" + std::to_string(id) + R"(">)" + propertiesOf(settings) + "</tile>";
    };
    return R"(<map width="3" height="2" )" + square +
           R"(><tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="3" columns="3">)" +
           R"(<image source="t.png" width="48" height="16"/>)" + tile(0, {{"friction", "0"}, {"material_id", "1"}}) +
           tile(1, {{"friction", "0.9"}, {"restitution", "0.25"}, {"rolling_resistance", "0.5"}}) +
           tile(2, {{"surface_speed", "60"}}) + R"(</tileset><layer name="ground" width="3" height="2">)" +
           propertiesOf(ofLayer) + R"(<data encoding="csv">1,2,3,0,0,2147483651</data></layer></map>)";
}

BodyPiece pieceAt(const World& world, Vec2 point) {
    const std::vector<BodyPiece> pieces = world.pieces(Rect{point, point});
    REQUIRE(pieces.size() == 1);
    return pieces.front();
}

} // namespace

TEST_CASE("a point or polyline with the property joint joins the bodies that it refers to") {
    const auto jointOf = [](const TiledSettings& settings, const std::string& form) {
        const TiledMap map = mapFrom(mapWithLink(settings, form));
        CHECK(map.scene.bodies.size() == 2);
        return map.scene.joints.at(map.object("hip").joint.value());
    };
    CHECK(jointOf({{"joint", "Hinge"},
                   {"a", "1"},
                   {"b", "right"},
                   {"limits", "-30, 45"},
                   {"motor_speed", "90"},
                   {"motor_max", "1e6"},
                   {"break_force", "500"},
                   {"collide", "true"}},
                  "<point/>") == SceneJoint{0,
                                            1,
                                            {.name = "hip",
                                             .anchor = {40, 60},
                                             .angleLimits = {{degrees(-30), degrees(45)}},
                                             .angularMotor = {{degrees(90), 1e6F}},
                                             .breakForce = 500.0F,
                                             .collide = true}});
    CHECK(jointOf({{"joint", "distance"}, {"a", "0"}, {"b", "2"}, {"limits_max", "80"}}, diagonalLine) ==
          SceneJoint{{}, 1, {JointType::Distance, "hip", {40, 60}, Vec2{70, 100}, {1, 0}, {}, {{0, 80}}}});
    CHECK(
        jointOf({{"joint", "wheel"}, {"b", "2"}, {"springHertz", "4"}, {"spring-damping", "0.5"}}, diagonalLine).def ==
        JointDef{.type = JointType::Wheel, .name = "hip", .anchor = {40, 60}, .axis = {30, 40}, .spring = {{4, 0.5F}}});
    CHECK(jointOf({{"joint", "slider"}, {"b", "2"}, {"axis", "0, -1"}}, "<point/>").def.axis == Vec2{0, -1});
    CHECK(jointOf({{"joint", "drag"}, {"b", "2"}}, diagonalLine).def.target == Vec2{70, 100});
}

TEST_CASE("a JSON map's joint may refer to objects, and group its options in class properties") {
    const SceneDef scene = sceneFrom(R"({"type": "map", "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16,
        "layers": [{"type": "objectgroup", "offsetx": 100, "objects": [
            {"id": 4, "name": "5", "width": 8, "height": 8}, {"id": 5, "type": "dynamic", "width": 8, "height": 8},
            {"id": 6, "x": 3, "y": 4, "point": true, "properties": [{"name": "joint", "value": "hinge"},
                {"name": "b", "type": "object", "value": 5},
                {"name": "motor", "type": "class", "value": {"speed": 10, "max": 20}}]}]}]})");
    CHECK(scene.joints == std::vector<SceneJoint>{
                              {{}, 1, {.name = "object 6", .anchor = {103, 4}, .angularMotor = {{degrees(10), 20}}}}});
}

TEST_CASE("a bad joint in a map is refused with its name and the cause") {
    const auto [settings, cause] = GENERATE(table<TiledSettings, std::string>({
        {{{"joint", "hinge"}, {"b", "middle"}}, "no body is named \"middle\""},
        {{{"joint", "hinge"}, {"b", "7"}}, "no object 7"},
        {{{"joint", "hinge"}, {"b", "9"}}, "has no body"},
        {{{"joint", "hinge"}, {"a", "2"}, {"b", "2"}}, "itself"},
        {{{"joint", "hinge"}, {"b", "2"}, {"limits", "45, -30"}}, "wrong way round"},
        {{{"joint", "hinge"}, {"b", "2"}, {"limits", "wide"}}, "two numbers"},
        {{{"joint", "hinge"}, {"b", "2"}, {"motor_speed", "90"}}, "motor_max"},
        {{{"joint", "slider"}, {"b", "2"}}, "axis"},
        {{{"joint", "distance"}, {"b", "2"}}, "polyline"},
    }));
    CHECK_THROWS_WITH(sceneFrom(mapWithLink(settings)), mentions("\"hip\"") && mentions(cause));
}

TEST_CASE("a game's own property named joint gives a warning, and leaves the object as it is") {
    MemoryFiles memory{{{"in", mapWithLink({{"joint", "elbow"}}, diagonalLine)}}};
    const SceneDef scene = loadScene("in", memory.options());
    CHECK(scene.joints.empty());
    CHECK(scene.bodies.size() == 3);
    CHECK_THAT(memory.warnings.at(0), mentions("elbow"));
}

TEST_CASE("a layer has a body for each friction and restitution, or is one body on request") {
    const bool oneBody = GENERATE(false, true);
    const World world(sceneFrom(groundMap({{"solid", "true"}, {"one_body", oneBody ? "true" : "false"}})));
    CHECK(world.bodyCount() == (oneBody ? 1 : 3));
    const auto frictionAt = [&](Vec2 point) {
        const BodyPiece piece = pieceAt(world, point);
        return piece.material.friction.value_or(world.friction(piece.body));
    };
    CHECK(frictionAt({8, 8}) == 0);
    CHECK(frictionAt({24, 8}) == 0.9F);
    CHECK(frictionAt({40, 8}) == 0.3F);
    const BodyPiece sand = pieceAt(world, {24, 8});
    CHECK(sand.material.restitution.value_or(world.restitution(sand.body)) == 0.25F);
    CHECK(sand.material.rollingResistance == 0.5F);
    CHECK(world.overlap(Vec2{8, 8}).value().material == 1);
    CHECK(pieceAt(world, {40, 8}).material.surfaceSpeed == 60.0F);
    CHECK(pieceAt(world, {40, 24}).material.surfaceSpeed == -60.0F);
}

TEST_CASE("a field makes an object or a layer a sensor, and a magnet pulls towards the middle of its shape") {
    const World pond(sceneFrom(groundMap({{"field_density", "2"}, {"field_flow", "40, 0"}, {"one_body", "true"}})));
    CHECK(pieceAt(pond, {8, 8}).role == Role::Sensor);
    CHECK(pieceAt(pond, {8, 8}).field == ForceField{.density = 2, .flow = {40, 0}});

    const std::vector<Piece> magnet =
        piecesIn(objects(crateObject(1, "magnet", 100, {{"field_point_gravity", "900"}})));
    CHECK(magnet.at(0).field == ForceField{.center = {120, 60}, .pointGravity = 900});
}

TEST_CASE("an object's properties give its body's options, its density and its filters") {
    const SceneDef scene = sceneFrom(
        mapOf(objects(crateObject(1, "cart", 0,
                                  {{"density", "2"},
                                   {"restitution", "1.5"},
                                   {"corner_radius", "5"},
                                   {"angular_damping", "3"},
                                   {"gravity_scale", "-1"},
                                   {"locked_axes", "y"},
                                   {"top_speed", "400"},
                                   {"impact_speed", "30"},
                                   {"collision_group", "7"},
                                   {"filters_contacts", "true"},
                                   {"ignored_bodies", "2, third"}}) +
                      crateObject(2, "second", 50, {{"body_enabled", "false"}}) + crateObject(3, "third", 100))));
    const BodyDef& cart = scene.bodies.at(0);
    CHECK((cart.angularDamping == 3.0F && cart.gravityScale == -1 && cart.lockedAxes == Axes::Y));
    CHECK((cart.topSpeed == 400.0F && cart.impactSpeed == 30.0F && cart.filtersContacts));
    CHECK(cart.collisionGroup == CollisionGroup{7});
    CHECK_FALSE(scene.bodies.at(1).enabled);
    CHECK(scene.ignoredPairs == std::vector<IgnoredPair>{{0, 1}, {0, 2}});
    const World world(scene);
    CHECK(world.material(world.bodies().front()).restitution == 1.5F);
    CHECK_THAT(world.mass(world.bodies().front()).mass, WithinRel(2 * (40 * 20 - (4 - 3.14159) * 5 * 5), 1e-3));
}

TEST_CASE("a material or field that makes no sense gives a warning, and is not used") {
    const auto [name, value] = GENERATE(table<std::string, std::string>({{"density", "-1"},
                                                                         {"surface_speed", "fast"},
                                                                         {"field_drag", "-2"},
                                                                         {"field_flow", "3"},
                                                                         {"locked_axes", "z"}}));
    MemoryFiles memory{{{"in", mapOf(objects(crateObject(1, "cart", 0, {{name, value}})))}}};
    CHECK(loadScene("in", memory.options()) == sceneFrom(mapOf(objects(crateObject(1, "cart", 0)))));
    REQUIRE(memory.warnings.size() == 1);
    CHECK_THAT(memory.warnings.front(), mentions(name));
}
