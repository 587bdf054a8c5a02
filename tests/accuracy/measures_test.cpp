// The measures themselves, against geometry and GEOS. They must also notice a hitbox that is wrong.
#include "fitting/masks.hpp"
#include "support/catch.hpp"

#include <carom/fitting/accuracy.hpp>
#include <carom/fitting/fit.hpp>

#include <cmath>

using namespace carom;
using namespace carom::test;

namespace {

PixelMask square(int side) {
    return maskWhere(side, side, [](int /*x*/, int /*y*/) { return true; });
}

} // namespace

TEST_CASE("Area measures of plain shapes are what geometry gives") {
    const AreaAccuracy shifted = measureArea(square(10), box({7.5F, 5}, {10, 10}));
    CHECK_THAT(shifted.coverage, WithinAbs(0.75, 1e-12));
    CHECK_THAT(shifted.iou, WithinAbs(75.0 / 125, 1e-12));
    CHECK_THAT(shifted.largestGap, WithinAbs(2.5, 0.001));

    const AreaAccuracy round = measureArea(square(10), circle({5, 5}, 8));
    CHECK(round.coverage == 1);
    CHECK_THAT(round.iou, WithinAbs(100 / (64 * std::numbers::pi), 1e-5));
    CHECK_THAT(round.largestGap, WithinAbs(3, 0.001));

    // The largest gap is inside the hitbox: at the centre of four specks.
    const PixelMask specks = drawnMask({"#...#", ".....", ".....", ".....", "#...#"});
    CHECK_THAT(measureArea(specks, box({2.5F, 2.5F}, {5, 5})).largestGap, WithinAbs(std::hypot(1.5, 1.5), 0.001));

    const AreaAccuracy line = measureArea(square(10), segment({0, 0}, {-6, 0}));
    CHECK(line.coverage == 0);
    CHECK_THAT(line.largestGap, WithinAbs(6, 0.001));
}

TEST_CASE("Area measures of random hitboxes agree with GEOS") {
    Random random{21};
    for (int trial = 0; trial < 40; ++trial) {
        CAPTURE(trial);
        const PixelMask mask = randomMask(random, 24);
        std::vector<Hitbox> leaves{Hitbox{random.polygon({10, 10}, 8)}};
        for (int i = 0; i < 3; ++i) {
            const Pose pose = random.pose(12);
            leaves.push_back(Hitbox{random.shape(8)}.at(pose.position + Vec2{10, 10}, pose.angle));
        }
        const AreaAccuracy area = measureArea(mask, group(leaves));
        const Region solid = regionOf(mask);
        const Region hitbox = regionOf(group(leaves));
        CHECK_THAT(area.coverage, WithinAbs((solid & hitbox).area() / solid.area(), 1e-3));
        CHECK_THAT(area.iou, WithinAbs((solid & hitbox).area() / (solid | hitbox).area(), 1e-3));
        CHECK(areaBeyond(hitbox, solid, area.largestGap + 0.001) < 1e-9);
        CHECK((hitbox - solid.grown(area.largestGap - 0.01)).distance(solid) >= area.largestGap * 0.998 - 0.01);
    }
}

TEST_CASE("Queries count misses for a hitbox that is too small and false hits for one that is too large") {
    const PixelMask mask = square(30);
    const QueryAccuracy exact = measureQueries(mask, box({15, 15}, {30, 30}));
    const QueryAccuracy small = measureQueries(mask, box({15, 15}, {29, 29}));
    const QueryAccuracy large = measureQueries(mask, box({15, 15}, {31, 31}));
    CHECK(exact.trueHits > 400);
    CHECK(exact.trueHits < 1600);
    CHECK(exact.missedHits + exact.falseHits == 0);
    CHECK(small.missedHits > 50);
    CHECK(small.falseHits == 0);
    CHECK(large.missedHits == 0);
    CHECK(large.falseHits > 50);
    CHECK(small.trueHits == exact.trueHits);
    CHECK(measureQueries(mask, Hitbox{}).missedHits == exact.trueHits);
    CHECK(measureQueries(mask, Hitbox{}, {.seed = 2}).trueHits != exact.trueHits);
}

TEST_CASE("Gates keep a pixel-perfect hitbox cheap") {
    const PixelMask ring =
        maskWhere(256, 256, [](int x, int y) { return std::abs(std::hypot(x - 128, y - 128) - 100) < 20; });
    const QueryAccuracy queries = measureQueries(ring, fit(ring, {.tolerance = 0.0F}).hitbox, {.poses = 500});
    CHECK(queries.missedHits + queries.falseHits == 0);
    CHECK(queries.testsWithGates < queries.testsWithoutGates / 4);
}

TEST_CASE("What cannot be measured is refused") {
    CHECK_THROWS_WITH(measureArea(PixelMask{4, 4}, circle(1)), mentions("no pixel is solid"));
    CHECK_THROWS_WITH(measureArea(square(4), circle(5000)), mentions("outside the image"));
    CHECK_THROWS_WITH(measureQueries(square(4), animated({{circle(1)}, {circle(2)}})), mentions("animated"));
    CHECK_THROWS_WITH(measureQueries(square(4), circle(1), {.poses = 0}), mentions("one pose"));
}
