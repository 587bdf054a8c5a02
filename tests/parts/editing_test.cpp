// Finding and changing the parts of a hitbox.
#include "collision/checks.hpp"

using namespace carom;
using namespace carom::test;

namespace {

using Names = std::vector<std::string>;

Hitbox knight() {
    const Hitbox torso = circle(8).named("torso").as(Role::Hurt).layer({2});
    const auto arm = [](float angle) {
        return group({box({20, 4}), box({30, 2}).named("sword").at({20, 0}).as(Role::Hit).mask({3})})
            .named("arm")
            .at({5, 0}, degrees(angle));
    };
    return animated({{torso}, {group({torso, arm(0)})}, {group({torso, arm(90)})}}, {{"slash", 1, 2}});
}

std::vector<Piece> piecesOf(const Hitbox& hitbox, std::size_t frame, std::string_view path) {
    std::vector<Piece> pieces = hitbox.pieces(frame);
    std::erase_if(pieces, [&](const Piece& piece) { return piece.path != path; });
    return pieces;
}

} // namespace

TEST_CASE("A part is found by its name, in whichever frame first has it") {
    CHECK(knight().partPaths() == Names{"arm", "arm/sword", "torso"});
    CHECK(knight().part("sword") == box({30, 2}).named("sword").at({20, 0}).as(Role::Hit).mask({3}));
    CHECK(knight().part("") == knight());
    CHECK_THROWS_WITH(knight().part("shield"), mentions("\"arm/sword\""));
    CHECK_THROWS_AS(knight().removePart("shield"), Error);
    CHECK_THROWS_AS(knight().changePart("arm", {}), Error);
}

TEST_CASE("An edit acts on every frame, and keeps the rest of the hitbox") {
    const Hitbox changed = knight().changePart("sword", [](const Hitbox& sword) { return sword.priority(7); });
    const Hitbox replaced = knight().replacePart("sword", circle(3));
    const Hitbox added = knight().addToPart("sword", circle({15, 0}, 1).named("tip"));
    const std::array hilts{Vec2{25, 0}, Vec2{5, 20}};
    const std::array tips{Vec2{40, 0}, Vec2{5, 35}};
    for (std::size_t frame = 1; frame <= 2; ++frame) {
        CHECK(piecesOf(changed, frame, "arm/sword").at(0).priority == 7);
        const Piece ball = piecesOf(replaced, frame, "arm/sword").at(0);
        CHECK(std::get<Circle>(ball.shape).center == Near{hilts.at(frame - 1)});
        CHECK((ball.role == Role::Hit && ball.mask == Layers{3}));
        const Piece tip = piecesOf(added, frame, "arm/sword/tip").at(0);
        CHECK(std::get<Circle>(tip.shape).center == Near{tips.at(frame - 1)});
        CHECK(piecesOf(added, frame, "arm/sword").size() == 1);
    }
    CHECK(knight().removePart("arm").partPaths() == Names{"torso"});
    CHECK(knight().removePart("torso").pieces(0).empty());
    CHECK(knight().addToPart("", circle(1)).pieces(2).size() == 4);
    CHECK(std::get<Animation>(replaced.node().content).clips.size() == 1);
}

TEST_CASE("An edit reaches the tiles of a grid") {
    const Hitbox map =
        tileGrid({.columns = 2, .rows = 1, .tiles = {circle(1).named("coin"), circle(2)}, .cells = {1, 2}});
    CHECK(map.removePart("coin").pieces().size() == 1);
    CHECK(map.overrideRole(Role::Sensor).pieces().at(1).role == Role::Sensor);
}

TEST_CASE("An override wins over what the children set") {
    const Hitbox ghost = group({knight(), circle(5).field({.drag = 1})});
    const std::vector<Piece> pieces = ghost.overrideRole(Role::Hurt).overrideLayer({9}).overrideMask({8}).pieces(1);
    REQUIRE(pieces.size() == 4);
    for (const Piece& piece : pieces)
        CHECK((piece.role == Role::Hurt && piece.layer == Layers{9} && piece.mask == Layers{8} && !piece.field));
}

TEST_CASE("An animation can be grouped with fixed parts, and with another of as many frames") {
    const Hitbox both = group({knight().named("hero").at({0, 100}), box({10, 10}).named("feet")});
    World world;
    world.create({.type = BodyType::Kinematic, .hitbox = both, .clip = "slash"});
    CHECK(world.overlap(Vec2{38, 100}).value().part.path() == "hero/arm/sword");
    run(world, 8);
    CHECK(world.overlap(Vec2{5, 133}).value().part.is("sword"));
    CHECK(world.overlap(Vec2{}).value().part.is("feet"));

    CHECK(group({knight(), knight().named("twin")}).gate(Gate::Box).pieces(1).size() == 6);
    CHECK_THROWS_WITH(group({knight(), animated({{}})}), mentions("one has 3 and another 1"));
    CHECK_THROWS_WITH(animated({{knight()}}), mentions("cannot be an animation"));
}
