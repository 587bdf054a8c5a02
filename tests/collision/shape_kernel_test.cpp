// The kernel that measures pairs of shapes must be able to stand in for proximity(), which geometry_test.cpp
// checks against an independent library.
#include "simd/kernels.hpp"
#include "simd/shape_batch.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

#include <carom/collision/world.hpp>

namespace {

namespace inner = carom::detail;

/// Some lie square and on whole numbers, where faces tie and corners meet exactly.
inner::Frame frameForKernel(carom::test::Random& random, bool square) {
    if (!square)
        return inner::Frame::of({random.point(18), random.angle()});
    const auto whole = [&] { return static_cast<float>(random.below(5)) * 4; };
    return inner::Frame::of({{whole(), whole()}, carom::degrees(static_cast<float>(random.below(4)) * 90)});
}

inner::Convex shapeForKernel(carom::test::Random& random, bool square, std::size_t mostCorners) {
    using carom::Vec2;
    static constexpr std::array corners{Vec2{-4, 0}, Vec2{4, 0},  Vec2{4, 8},  Vec2{-4, 8},
                                        Vec2{-6, 7}, Vec2{-7, 5}, Vec2{-7, 3}, Vec2{-6, 1}};
    const std::size_t count = 1 + random.below(mostCorners);
    const inner::Frame frame = square ? inner::Frame{} : frameForKernel(random, false);
    const Vec2 stretch = square ? Vec2{1, 1} : Vec2{random.uniform(0.1F, 4), random.uniform(0.1F, 4)};
    const float taper = square || count > 4 || random.chance(0.5F) ? 0 : random.uniform(0, 0.12F);
    std::vector<Vec2> placed;
    for (const Vec2 corner : std::span{corners}.first(count))
        placed.push_back(frame.apply(Vec2{corner.x * (1 - taper * corner.y) * stretch.x, corner.y * stretch.y}));
    return inner::Convex::of(placed, random.chance(0.5F) ? 0 : 2);
}

/// All that may be read of a result.
std::vector<float> meaningOf(const inner::Proximity& near) {
    std::vector<float> numbers{near.distance,
                               near.normal.x,
                               near.normal.y,
                               near.gaps[0],
                               static_cast<float>(near.count),
                               static_cast<float>(near.face)};
    for (unsigned i = 0; i < near.count; ++i)
        numbers.insert(numbers.end(), {near.points[i].x, near.points[i].y, near.gaps[i]});
    return numbers;
}

} // namespace

TEST_CASE("Shapes that are measured in vectors get exactly the results that they get one by one") {
    for (const std::string& target : carom::simdTargets()) {
        const inner::Kernels kernels = inner::kernelsFor(target);
        carom::test::Random random{41};
        std::array<std::size_t, 3> withPoints{};
        for (int round = 0; round < 2000; ++round) {
            const bool square = round % 3 == 0;
            std::array<std::array<inner::Convex, 2>, inner::lanes> shapes;
            inner::ShapeBatch batch{};
            for (std::size_t lane = 0; lane < inner::lanes; ++lane) {
                for (std::size_t side = 0; side < 2; ++side) {
                    shapes[lane][side] = shapeForKernel(random, square, round % 5 < 2 ? 8 : 4);
                    batch.put(side, lane, shapes[lane][side], frameForKernel(random, square), round % 2 == 0 ? 0 : 1);
                }
                batch.margin[lane] = random.uniform(0, 20);
            }
            const auto count = static_cast<std::uint32_t>(1 + random.below(inner::lanes));
            kernels.measureShapes(batch, count);
            for (std::size_t lane = 0; lane < count; ++lane) {
                const auto placed = [&](const inner::ShapeBatch::Side& side) {
                    return side.shapes[lane]->placed(side.frames[lane], side.extraRadius[lane]);
                };
                const inner::Proximity expected =
                    inner::proximity(placed(batch.sides[0]), placed(batch.sides[1]), batch.margin[lane]);
                CAPTURE(target, round, lane);
                REQUIRE(meaningOf(batch.resultOf(lane)) == meaningOf(expected));
                ++withPoints[expected.count];
            }
        }
        CHECK(std::ranges::min(withPoints) > 1000);
    }
}
