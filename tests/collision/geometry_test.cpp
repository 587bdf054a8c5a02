// The tests between shapes, and outline splitting, against GEOS.
#include "checks.hpp"
#include "support/geos.hpp"

#include <cmath>

using namespace carom;
using namespace carom::test;

namespace {

constexpr double slack = 0.005; // px.

struct Placed {
    Shape shape;
    Pose pose;
};

/// Every other pair lies on whole pixels and right angles, where edges coincide and corners meet.
Placed randomPlaced(Random& random, std::size_t kind, bool aligned) {
    if (!aligned)
        return {random.shape(kind, 30), random.pose(30)};
    const auto whole = [&](int least, int most) { return static_cast<float>(random.between(least, most)) * 4; };
    const Vec2 size{whole(1, 4), whole(0, 3)};
    const std::array<Shape, 5> shapes{Circle{{}, size.y}, Box{{}, size}, Capsule{{}, {size.y, 0}, size.x / 2},
                                      Segment{{}, size}, Polygon{{0, 0}, {size.x, 0}, {0, size.y + 4}}};
    return {shapes.at(kind), {{whole(-3, 3), whole(-3, 3)}, degrees(90 * random.between(0, 3))}};
}

double gapOf(const Placed& a, const Placed& b, Vec2 shiftOfA = {}, Vec2 move = {}) {
    return signedGap(a.shape, {a.pose.position + shiftOfA, a.pose.angle}, b.shape, b.pose, move);
}

void checkDistance(const Placed& a, const Placed& b) {
    const double gap = gapOf(a, b);
    const Separation found = distance(a.shape, a.pose, b.shape, b.pose);
    REQUIRE_THAT(found.distance, WithinAbs(gap, slack));
    REQUIRE_THAT(length(found.normal), WithinAbs(1, 1e-4));
    REQUIRE_THAT(gapOf(a, b, found.normal * found.distance), WithinAbs(0, slack));
    REQUIRE(gapOf({Circle{found.pointA}}, a) <= slack);
    REQUIRE(gapOf({Circle{found.pointB}}, b) <= slack);
    if (std::abs(gap) > slack)
        REQUIRE(overlaps(a.shape, a.pose, b.shape, b.pose) == (gap < 0));
    const auto contact = manifold(a.shape, a.pose, b.shape, b.pose, 3);
    REQUIRE((std::abs(gap - 3) < slack || contact.has_value() == (gap < 3)));
    for (std::size_t i = 0; contact && i < contact->count; ++i) {
        const auto [point, depth] = contact->points.at(i);
        REQUIRE_THAT(contact->depth, WithinAbs(-gap, slack));
        REQUIRE(depth <= contact->depth + slack);
        REQUIRE(gapOf({Circle{point + contact->normal * (depth / 2)}}, a) <= slack);
        REQUIRE(gapOf({Circle{point - contact->normal * (depth / 2)}}, b) <= slack);
    }
}

void checkCast(const Placed& a, const Placed& b, Vec2 move) {
    const auto hit = cast(a.shape, a.pose, move, b.shape, b.pose);
    if (!hit) {
        REQUIRE(gapOf(a, b, {}, move) > -slack);
        return;
    }
    const Vec2 way = move * hit->fraction;
    REQUIRE(gapOf({Circle{hit->point - way}}, a) <= 2 * slack);
    REQUIRE(gapOf({Circle{hit->point}}, b) <= 2 * slack);
    if (hit->fraction > 0) {
        REQUIRE(gapOf(a, b, {}, way) > -slack);
        REQUIRE_THAT(gapOf(a, b, way + hit->normal), WithinAbs(1, 2 * slack));
    }
}

void checkSplit(const std::vector<Vec2>& outline, const Region& inside) {
    std::vector<Region> pieces;
    double sum = 0;
    for (const Polygon& piece : splitOutline(outline))
        sum += pieces.emplace_back(piece).area();
    const Region all = Region::unionOf(pieces);
    REQUIRE_THAT(sum, WithinRel(inside.area(), 1e-6));
    REQUIRE(((all - inside) | (inside - all)).area() < 1e-6 * sum);
}

} // namespace

TEST_CASE("Every pair of shapes agrees with GEOS on overlap, distance, contact and cast") {
    Random random{11};
    for (std::size_t kinds = 0; kinds < 25; ++kinds) {
        for (int sample = 0; sample < 120; ++sample) {
            CAPTURE(kinds / 5, kinds % 5, sample);
            const bool aligned = sample % 2 == 0;
            const Placed a = randomPlaced(random, kinds / 5, aligned);
            const Placed b = randomPlaced(random, kinds % 5, aligned);
            checkDistance(a, b);
            const Vec2 move = aligned ? direction(degrees(90 * random.between(0, 3))) * 32 : random.point(80);
            checkCast({a.shape, {a.pose.position - move / 2, a.pose.angle}}, b, move);
        }
    }
}

TEST_CASE("Shapes that exactly touch count, at depth 0") {
    const std::array<Shape, 5> shapes{Circle{{}, 8}, Box{{}, {16, 6}}, Capsule{{-5, 0}, {5, 0}, 3},
                                      Segment{{-8, 0}, {8, 0}}, Polygon{{-8, 0}, {8, 0}, {0, 9}}};
    for (const Shape& a : shapes) {
        for (const Shape& b : shapes) {
            CAPTURE(a.index(), b.index());
            CHECK(overlaps(a, {}, b, {{16, 0}}));
            CHECK(manifold(a, {}, b, {{16, 0}}).value().depth == 0);
            CHECK_FALSE(overlaps(a, {}, b, {{16.001F, 0}}));
            CHECK_THAT(cast(a, {{-16, 0}}, {32, 0}, b, {{16, 0}}).value().fraction, WithinAbs(0.5, 1e-6));
        }
    }
    const Rect square{{0, 0}, {10, 10}};
    CHECK(overlaps(square, {{10, 10}, {20, 20}}));
    CHECK_FALSE(overlapsStrictly(square, {{10, 0}, {20, 10}}));
    CHECK(overlapsStrictly(square, {{9, 9}, {20, 20}}));
}

TEST_CASE("Bounds, area, centre and hull agree with GEOS") {
    Random random{12};
    for (int sample = 0; sample < 100; ++sample) {
        CAPTURE(sample);
        const Shape shape = random.shape(30);
        const Pose pose = random.pose(100);
        const Region region{shape, pose};
        const Rect around = bounds(shape, pose);
        CHECK_THAT(region.distance(Region{Segment{around.min - Vec2{1, 0}, {around.min.x - 1, around.max.y}}}),
                   WithinAbs(1, slack));
        CHECK_THAT(region.distance(Region{Segment{around.max + Vec2{0, 1}, {around.min.x, around.max.y + 1}}}),
                   WithinAbs(1, slack));
        const MassProperties mass = massProperties(placed(shape, pose));
        CHECK_THAT(mass.mass, WithinRel(region.area(), 3e-4));
        CHECK(mass.center == Near{region.centroid()});
        const std::vector<Vec2> star = randomStar(random, 50, 20);
        CHECK_THAT(Region::inside(convexHull(star)).area(), WithinRel(Region::inside(star).hull().area(), 1e-6));
    }
}

TEST_CASE("The pieces of an outline cover exactly its inside") {
    Random random{13};
    for (int sample = 0; sample < 100; ++sample) {
        CAPTURE(sample);
        std::vector<Vec2> outline = randomStar(random, 100, 4 + random.below(60));
        if (sample % 2 == 0)
            std::ranges::reverse(outline);
        checkSplit(outline, Region::inside(outline));
    }
    checkSplit({{0, 0}, {4, 0}, {4, 4}, {8, 4}, {8, 8}, {4, 8}, {4, 4}, {0, 4}},
               Region{Box{{2, 2}, {4, 4}}} | Region{Box{{6, 6}, {4, 4}}});
    checkSplit({{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {3, 3}, {3, 6}, {6, 6}, {6, 3}, {3, 3}},
               Region{Box{{4.5F, 4.5F}, {9, 9}}} - Region{Box{{4.5F, 4.5F}, {3, 3}}});
}

TEST_CASE("Any list of points is split if GEOS finds it simple, and refused if it crosses itself") {
    Random random{14};
    int simple = 0;
    for (int sample = 0; sample < 3000; ++sample) {
        CAPTURE(sample);
        const bool onLattice = sample % 2 == 0;
        std::vector<Vec2> outline(4 + random.below(5));
        for (Vec2& point : outline) {
            point = random.point(3);
            point = onLattice ? Vec2{std::round(point.x), std::round(point.y)} : point;
        }
        if (const Region inside = Region::inside(outline); inside.isValid()) {
            ++simple;
            checkSplit(outline, inside);
        } else if (!onLattice) {
            REQUIRE_THROWS_WITH(splitOutline(outline), mentions("crosses itself"));
        }
    }
    CHECK(simple > 300);
}

TEST_CASE("The bounce formula keeps momentum, and energy if it is elastic") {
    const auto [light, heavy] = bounce({{30, 5}, 1}, {{-10, 0}, 3}, {2, 0});
    CHECK(light == Near{{-30, 5}});
    CHECK(heavy == Near{{10, 0}});
    CHECK(bounce({{0, 10}}, {{}, std::numeric_limits<float>::infinity()}, {0, 1}, 0.5F)[0] == Near{{0, -5}});
    CHECK(bounce({{-1, 0}}, {}, {1, 0})[0] == Vec2{-1, 0});
}
