#include "fitting/masks.hpp"
#include "support/catch.hpp"

#include <carom/fitting/fit.hpp>

#include <algorithm>
#include <cmath>

using namespace carom;
using namespace carom::test;

namespace {

template <typename Kind, typename Source>
Kind fitOne(const Source& source, FitShape shape) {
    return std::get<Kind>(std::get<Shape>(fit(source, {.shape = shape}).hitbox.node().content));
}

std::vector<Vec2> hullCornersOf(const PixelMask& mask) {
    std::vector<Vec2> corners;
    for (const Box& bar : solidBoxes(mask))
        for (const Vec2 side : {Vec2{-1, -1}, Vec2{1, -1}, Vec2{1, 1}, Vec2{-1, 1}})
            corners.push_back(bar.center + Vec2{side.x * bar.size.x, side.y * bar.size.y} / 2);
    return convexHull(corners);
}

double areaOfBoxAlong(Vec2 axis, const std::vector<Vec2>& points) {
    const auto extent = [&](Vec2 along) {
        const auto [first, last] = std::ranges::minmax(points, {}, [&](Vec2 point) { return dot(point, along); });
        return dot(last - first, along);
    };
    return extent(axis) * extent(perpendicular(axis));
}

} // namespace

TEST_CASE("Bounding fits of random masks enclose them and are the smallest of their kind") {
    Random random{3};
    for (int trial = 0; trial < 60; ++trial) {
        CAPTURE(trial);
        const PixelMask mask = randomMask(random);
        const Region hull = regionOf(mask).hull();
        const std::vector<Vec2> corners = hullCornersOf(mask);

        const Fit hullFit = fit(mask, {.shape = FitShape::Hull});
        CHECK((hull - regionOf(hullFit.hitbox)).area() < 1e-9);
        CHECK_THAT(regionOf(hullFit.hitbox).area(), WithinRel(hull.area(), 1e-9));
        CHECK(hullFit.pieces == (corners.size() + 3) / 6); // Each piece after the first adds six corners.

        const Region upright{fitOne<Box>(mask, FitShape::Box)};
        CHECK((hull - upright).area() == 0);
        CHECK(upright.area() == areaOfBoxAlong({1, 0}, corners));

        const Region oriented{fitOne<Polygon>(mask, FitShape::OrientedBox)};
        CHECK((hull - oriented).area() < 1e-9);
        double least = upright.area();
        for (int degree = 1; degree < 90; ++degree)
            least = std::min(least, areaOfBoxAlong(direction(degrees(degree)), corners));
        CHECK(oriented.area() <= least * 1.0001);

        // A circle around points is the smallest exactly when its centre is in the hull of those on its rim.
        const auto round = fitOne<Circle>(mask, FitShape::Circle);
        const auto rounded = fitOne<Capsule>(mask, FitShape::Capsule);
        std::vector<Region> rim;
        for (const Vec2 corner : corners) {
            const double reach = std::hypot(double{corner.x} - round.center.x, double{corner.y} - round.center.y);
            CHECK(reach <= round.radius);
            CHECK(signedGap(rounded, {}, Circle{corner}, {}) <= 1e-9);
            if (reach > round.radius - 1e-3)
                rim.emplace_back(Box{corner, {0.01F, 0.01F}});
        }
        CHECK(Region::unionOf(rim).hull().distance(round.center) == 0);
        CHECK(massProperties(rounded).mass <= massProperties(round).mass * 1.0001F);
    }
}

TEST_CASE("A turned shape is its own bounding fit") {
    const Angle angle = degrees(GENERATE(0, 17, 45, 133));
    const Vec2 place{300, -70};

    const Hitbox plank = box({80, 10}).at(place, angle);
    CHECK_THAT(massProperties(fitOne<Polygon>(plank, FitShape::OrientedBox)).mass, WithinAbs(800, 0.05));
    CHECK_THAT(fitOne<Circle>(plank, FitShape::Circle).radius, WithinAbs(std::hypot(40, 5), 1e-3));

    const Hitbox pill = capsule({-30, 0}, {30, 0}, 8).at(place, angle);
    const auto found = fitOne<Capsule>(pill, FitShape::Capsule);
    CHECK_THAT(found.radius, WithinAbs(8, 0.05));
    CHECK_THAT(length(found.to - found.from), WithinAbs(60, 0.1));
}

TEST_CASE("Every kind of fit encloses every kind of shape") {
    Random random{9};
    for (int trial = 0; trial < 15; ++trial) {
        const Hitbox source = group({random.shape(20), Hitbox{random.shape(20)}.at(random.point(40))});
        for (const FitShape shape : allFitShapes) {
            CAPTURE(trial, nameOf(shape));
            // GEOS's chords fall short of a round edge.
            CHECK((regionOf(source) - regionOf(fit(source, {.shape = shape}).hitbox).grown(0.01)).area() < 1e-9);
        }
    }
}

TEST_CASE("A line or a point has bounding fits with no area") {
    const Hitbox line = segment({1, 2}, {7, 10});
    CHECK(fitOne<Segment>(line, FitShape::Hull) == Segment{{1, 2}, {7, 10}});
    CHECK(fitOne<Segment>(line, FitShape::OrientedBox) == Segment{{1, 2}, {7, 10}});
    CHECK(fitOne<Circle>(line, FitShape::Circle) == Circle{{4, 6}, 5});
    CHECK(fitOne<Capsule>(line, FitShape::Capsule).radius == 0);
    for (const FitShape shape : allFitShapes)
        CHECK(bounds(fit(circle({3, 4}, 0), {.shape = shape}).hitbox.pieces().at(0).shape) == Rect{{3, 4}, {3, 4}});
}
