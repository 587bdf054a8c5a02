// How the readers turn text into numbers.
#include "formats/tiled_maps.hpp"
#include "support/random.hpp"

#include <bit>
#include <clocale>

using namespace carom;
using namespace carom::test;

namespace {

float xFrom(const std::string& text) {
    return tmx::mapFrom(tmx::mapOf(tmx::objects(R"(<object x=")" + text + R"("/>)"))).objects.at(0).pose.position.x;
}

} // namespace

TEST_CASE("a number is the nearest float in every spelling, also where the locale has a decimal comma") {
    const std::string before = std::setlocale(LC_NUMERIC, nullptr);
    std::setlocale(LC_NUMERIC, GENERATE("C", "de_DE.UTF-8")); // If the system lacks it, nothing changes.
    CHECK(xFrom("0.1") == 0.1F);
    CHECK(xFrom(" -12.5E+2 ") == -1250);
    CHECK(xFrom(".5") == 0.5F);
    CHECK(xFrom("5.") == 5);
    CHECK(xFrom("16777217") == 16777216);
    CHECK(xFrom("1.00000005960464478") == 0x1.000002p0F); // By way of a double it would be 1.
    CHECK(xFrom("1e-999") == 0);
    for (const char* const bad : {"1,5", ".", "-", "1e", "1e+-2", "1e 2", ".-5", "1.2.3", "0x10", "1e39", ""})
        CHECK_THROWS_WITH(xFrom(bad), mentions("must be"));
    Random random(1);
    SceneDef scene;
    for (int i = 0; i < 200; ++i) // Any float below 2²², subnormal ones too.
        scene.bodies.push_back(
            {.position = {std::bit_cast<float>(static_cast<std::uint32_t>(random.below(0x4A800000))), 0}});
    CHECK(sceneFrom(toJson(scene)) == scene);
    std::setlocale(LC_NUMERIC, before.c_str());
}
