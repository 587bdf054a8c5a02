#include "fitting/masks.hpp"
#include "support/catch.hpp"

#include <carom/collision/world.hpp>
#include <carom/fitting/fit.hpp>

#include <cmath>

using namespace carom;
using namespace carom::test;

namespace {

constexpr double noArea = 1e-7;

void checkPromises(const Region& source, const Hitbox& hitbox, float tolerance, std::size_t frame = 0) {
    const Region fitted = regionOf(hitbox, frame);
    CHECK((source - fitted).area() < noArea);
    CHECK(areaBeyond(fitted, source, tolerance) < noArea);
}

PixelMask ringMask() {
    return maskWhere(64, 64, [](int x, int y) { return std::abs(std::hypot(x - 31.5, y - 31.5) - 24) < 6; });
}

/// An L of two bars, 40 long and 10 thick.
PixelMask cornerMask() {
    return maskWhere(40, 40, [](int x, int y) { return x < 10 || y < 10; });
}

} // namespace

TEST_CASE("Pieces cover random masks and keep within any tolerance") {
    const float tolerance = GENERATE(0.0F, 0.05F, 0.3F, 0.75F, 1.0F, 2.0F, 3.7F, 9.0F);
    Random random{static_cast<std::uint64_t>(100 * tolerance)};
    for (int trial = 0; trial < 25; ++trial) {
        CAPTURE(tolerance, trial);
        const PixelMask mask = randomMask(random);
        const Fit fitted = fit(mask, {.tolerance = tolerance});
        checkPromises(regionOf(mask), fitted.hitbox, tolerance);
        CHECK(fitted.tolerance == tolerance);
        CHECK(fitted.pieces == fitted.hitbox.pieces().size());
        CHECK(fitted.hitbox == fit(mask, {.tolerance = tolerance}).hitbox);
    }
}

TEST_CASE("The largest tolerance gives one piece, close around the hull") {
    Random random{2};
    for (int trial = 0; trial < 25; ++trial) {
        const PixelMask mask = randomMask(random);
        const Fit fitted = fit(mask, {.tolerance = limits::coordinate});
        CHECK(fitted.pieces == 1);
        checkPromises(regionOf(mask).hull(), fitted.hitbox, 5);
    }
}

TEST_CASE("Pieces keep holes, islands, antennae and corner contacts") {
    const PixelMask mask = GENERATE(ringMask(), drawnMask({"#"}), drawnMask({"#.#.", ".#.#", "#.#.", ".#.#"}),
                                    drawnMask({"#..............#"}), drawnMask({"###", "#.#", "###"}),
                                    maskWhere(60, 60, [](int x, int y) { return x == y || x == 30 || y > 50; }));
    const float tolerance = GENERATE(0.0F, 0.49F, 2.0F);
    checkPromises(regionOf(mask), fit(mask, {.tolerance = tolerance}).hitbox, tolerance);
}

TEST_CASE("Plain shapes take the fewest pieces that they can") {
    CHECK(fit(cornerMask(), {.tolerance = 0.0F}).pieces == 2);
    CHECK(fit(cornerMask()).pieces == 2);
    CHECK(fit(maskWhere(24, 24, [](int x, int y) { return std::hypot(x - 11.5, y - 11.5) < 12; })).pieces == 1);
    CHECK(fit(maskWhere(200, 200, [](int x, int y) { return x == y; })).pieces == 1);
}

TEST_CASE("A fit stays where its pixels are, up to the far corner of the largest image") {
    PixelMask mask{limits::imageSide, limits::imageSide};
    mask.setSolid(4095, 4094);
    const std::vector<Piece> pieces = fit(mask).hitbox.pieces();
    REQUIRE(pieces.size() == 1);
    CHECK(bounds(pieces[0].shape) == Rect{{4095, 4094}, {4096, 4095}});
}

TEST_CASE("A budget of pieces is met at the tolerance that is reported") {
    Random random{7};
    for (int trial = 0; trial < 10; ++trial) {
        const PixelMask mask = randomMask(random, 32);
        float looser = limits::coordinate;
        for (const std::size_t budget : {1U, 2U, 5U, 12U}) {
            CAPTURE(trial, budget);
            const Fit fitted = fit(mask, {.maxPieces = budget});
            const float tolerance = fitted.tolerance.value();
            CHECK(fitted.pieces <= budget);
            checkPromises(regionOf(mask), fitted.hitbox, tolerance);
            CHECK(fit(mask, {.tolerance = tolerance}).hitbox == fitted.hitbox);
            if (tolerance > 0)
                CHECK(fit(mask, {.tolerance = std::floor(16 * 0.96F * tolerance) / 16}).pieces > budget);
            CHECK(tolerance <= looser);
            looser = tolerance;
        }
    }
}

TEST_CASE("The least tolerance for a budget is near what geometry gives") {
    // One piece holds the hull of the L, whose long edge passes 15 px from both bars.
    const float least = fit(cornerMask(), {.maxPieces = 1}).tolerance.value();
    CHECK(least >= 15);
    CHECK(least <= 15 * 1.05F);
    CHECK(fit(cornerMask(), {.maxPieces = 2}).tolerance == 0.0F);
    CHECK(fit(cornerMask(), {.tolerance = 1.3F, .maxPieces = 2}).tolerance == 1.3F);
}

TEST_CASE("A sheet gives a hitbox for each frame, row by row, in the frame's own pixels") {
    const PixelMask sheet = drawnMask({"#.....", "##...#", "...###", "...###"});
    const Fit fitted = fit(sheet, {.tolerance = 0.0F, .sheet = SheetLayout{3, 2, 0.25F}});
    REQUIRE(fitted.hitbox.frameCount() == 4);
    checkPromises(regionOf(drawnMask({"#.", "##"})), fitted.hitbox, 0, 0);
    checkPromises(regionOf(drawnMask({"...", "..#"})), fitted.hitbox, 0, 1);
    CHECK(fitted.hitbox.pieces(2).empty());
    checkPromises(regionOf(drawnMask({"###", "###"})), fitted.hitbox, 0, 3);
    CHECK(fitted.pieces == 2);
    CHECK(std::get<Animation>(fitted.hitbox.node().content).frames[3].duration == 0.25F);
    CHECK(fit(sheet, {.maxPieces = 1, .sheet = SheetLayout{3, 2}}).pieces == 1);
}

TEST_CASE("Tolerance 0 collides as the pixels do under turning, scaling and mirroring") {
    Random random{11};
    int hits = 0;
    for (int trial = 0; trial < 20; ++trial) {
        const PixelMask mask = randomMask(random, 24);
        const Pose pose = random.pose(100);
        const Vec2 scale{random.uniform(0.5F, 3) * (trial % 2 == 0 ? 1.0F : -1.0F), random.uniform(0.5F, 3)};
        World world;
        world.create({.hitbox = fit(mask, {.tolerance = 0.0F}).hitbox,
                      .position = pose.position,
                      .angle = pose.angle,
                      .scale = scale});
        for (int probe = 0; probe < 200; ++probe) {
            const int x = random.between(-1, mask.width());
            const int y = random.between(-1, mask.height());
            const Vec2 inPixel =
                Vec2{static_cast<float>(x), static_cast<float>(y)} + random.point({{0.01F, 0.01F}, {0.99F, 0.99F}});
            REQUIRE(world.overlapAny(Transform::from(pose, scale).apply(inPixel)) == mask.isSolid(x, y));
            hits += mask.isSolid(x, y) ? 1 : 0;
        }
    }
    CHECK(hits > 200);
}

TEST_CASE("Pieces of a hitbox cover it, keep within the tolerance and are never more") {
    Random random{5};
    for (int trial = 0; trial < 8; ++trial) {
        CAPTURE(trial);
        std::vector<Hitbox> leaves(12);
        for (Hitbox& leaf : leaves) {
            const Pose pose = random.pose(30);
            leaf = Hitbox{random.shape(20)}.at(pose.position, pose.angle);
        }
        const Hitbox source = group(leaves).at(random.point(500));
        const Fit budgeted = fit(source, {.tolerance = 4.0F, .maxPieces = 3});
        CHECK(budgeted.pieces <= 3);
        for (const Fit& fitted : {budgeted, fit(source), fit(source, {.tolerance = 0.0F})}) {
            CHECK(fitted.pieces <= leaves.size());
            checkPromises(regionOf(source), fitted.hitbox, fitted.tolerance.value());
        }
    }
}

TEST_CASE("A finely traced outline becomes a few pieces") {
    std::vector<Vec2> outline;
    outline.reserve(360);
    for (int degree = 0; degree < 360; ++degree)
        outline.push_back(direction(degrees(degree)) * (degree % 2 == 0 ? 20.0F : 19.5F));
    const Fit fitted = fit(polygon(outline), {.tolerance = 3.0F}); // An octagon stands out by 1.65 px.
    CHECK(fitted.pieces <= 2);
    checkPromises(Region::inside(outline), fitted.hitbox, 3);
}

TEST_CASE("A fit of an animation keeps its durations and clips") {
    const Animation source{{{circle(4), 0.5F}, {box({6, 2}), 0.25F}}, {{"swing", 0, 1}}};
    const Hitbox fitted = fit(animated(source.frames, source.clips), {.shape = FitShape::Box}).hitbox;
    const auto& animation = std::get<Animation>(fitted.node().content);
    CHECK(animation.clips == source.clips);
    CHECK(animation.frames[0].duration == 0.5F);
    CHECK(animation.frames[1] == source.frames[1]);
}

TEST_CASE("Alpha at the threshold is solid, and an image with none says how near it came") {
    const std::vector<std::uint8_t> rgba{9, 9, 9, 40, 9, 9, 9, 127, 9, 9, 9, 126};
    const ImageView image{3, 1, rgba};
    CHECK(fit(image, {.shape = FitShape::Box, .alpha = 127}).hitbox == box({1.5F, 0.5F}, {1, 1}));
    CHECK(fit(image, {.shape = FitShape::Box, .alpha = 0}).hitbox == box({1.5F, 0.5F}, {3, 1}));
    CHECK_THROWS_WITH(fit(image), mentions("highest alpha is 127"));
    CHECK_THROWS_WITH(fit(image, {.alpha = 256}), mentions("0 to 255"));
    CHECK_THROWS_WITH(fit(ImageView{2, 2, rgba}), mentions("16 bytes"));
}

TEST_CASE("Bad options and sources are refused with their cause") {
    const PixelMask mask = cornerMask();
    for (const float tolerance : {-1.0F, std::nanf(""), HUGE_VALF})
        CHECK_THROWS_WITH(fit(mask, {.tolerance = tolerance}), mentions("tolerance"));
    CHECK_THROWS_WITH(fit(mask, {.maxPieces = 0}), mentions("1 or more"));
    CHECK_THROWS_WITH(fit(mask, {.sheet = SheetLayout{7, 10}}), mentions("do not divide the image of 40x40"));
    CHECK_THROWS_AS(fit(mask, {.sheet = SheetLayout{}}), Error);
    CHECK_THROWS_AS(fit(mask, {.sheet = SheetLayout{10, 10, 0}}), Error);
    CHECK_THROWS_WITH(fit(PixelMask{300, 300}, {.sheet = SheetLayout{1, 1}}), mentions("90000 frames"));
    CHECK_THROWS_WITH(fit(ringMask(), {.shape = FitShape::Hull, .maxPieces = 1}), mentions("budget"));
    CHECK_THROWS_WITH(fit(PixelMask{0, 0}), mentions("no pixel is solid"));
    CHECK_THROWS_WITH(fit(Hitbox{}), mentions("no shape"));
    CHECK_THROWS_WITH(PixelMask(4097, 1), mentions("4096"));
    CHECK_THROWS_WITH(fitShapeNamed("blob"), mentions("oriented-box"));
}

TEST_CASE("Specks are fitted up to the limit of pieces, and refused past it") {
    const auto specks = [](int columns, int rows) {
        return maskWhere(2 * columns, 2 * rows, [](int x, int y) { return x % 2 == 0 && y % 2 == 0; });
    };
    CHECK(fit(specks(128, 128), {.tolerance = 0.0F}).pieces == limits::fitPieces);
    CHECK_THROWS_WITH(fit(specks(129, 128), {.tolerance = 0.0F}), mentions("16384 pieces"));
    CHECK(fit(specks(129, 128)).pieces == 1);
}
