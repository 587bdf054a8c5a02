// The samples of docs/fitting.md.
#include "fitting/masks.hpp"
#include "support/catch.hpp"

#include <carom/fitting/accuracy.hpp>
#include <carom/fitting/fit.hpp>

using namespace carom;

TEST_CASE("The manual's fits") {
    constexpr int width = 32;
    constexpr int height = 16;
    const std::vector<std::uint8_t> rgba(std::size_t{4} * width * height, 255);
    const std::vector<Vec2> outline{{0, 0}, {8, 0}, {4, 1}, {0, 6}};

    const ImageView image{width, height, rgba};
    const Hitbox pieces = fit(image).hitbox;
    const Hitbox exact = fit(image, {.tolerance = 0.0F}).hitbox;
    const Fit cheap = fit(image, {.maxPieces = 4}); // cheap.tolerance is the one that holds.
    const Hitbox walk = fit(image, {.sheet = SheetLayout{16, 16}}).hitbox;
    const Hitbox round = fit(polygon(outline), {.shape = FitShape::Circle}).hitbox;

    const PixelMask mask{image};
    const AreaAccuracy area = measureArea(mask, pieces);
    const QueryAccuracy queries = measureQueries(mask, pieces, {.poses = 500});

    CHECK(test::regionOf(exact).area() == width * height);
    CHECK(cheap.tolerance == 0.0F);
    CHECK(walk.frameCount() == 2);
    CHECK(round == circle({4, 3}, 5));
    CHECK(area.coverage == 1);
    CHECK(queries.missedHits == 0);
}
