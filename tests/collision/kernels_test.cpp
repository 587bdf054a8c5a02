// Kernels that few words describe, on every instruction set that this processor has.
#include "simd/kernels.hpp"
#include "support/catch.hpp"

#include <carom/collision/world.hpp>

#include <numbers>
#include <random>

namespace {

using namespace carom;

/// Their edges are whole numbers above 0, so that many only touch. Their ids count from `firstId`.
detail::BoxColumns scatteredBoxes(std::uint32_t count, std::uint32_t firstId, std::mt19937& random) {
    const auto upTo = [&](unsigned most) { return static_cast<float>(random() % most + 1); };
    detail::BoxColumns boxes;
    boxes.resize(count);
    // What lies beyond the last box meets all, and must not show.
    for (std::uint32_t i = 0; i < count + detail::lanes; ++i) {
        const Vec2 corner{upTo(60), upTo(60)};
        boxes.set(i, i < count ? Rect{corner, corner + Vec2{upTo(20), upTo(20)}} : Rect{{}, {99, 99}}, firstId + i);
    }
    return boxes;
}

} // namespace

TEST_CASE("Comparing all boxes lists each pair that meets once, wherever a vector or a word of bits ends") {
    const std::string target = GENERATE(from_range(simdTargets()));
    const std::uint32_t count = GENERATE(0U, 1U, 15U, 16U, 17U, 32U, 33U, 49U, 300U);
    const bool areSame = GENERATE(false, true);
    CAPTURE(target, count, areSame);
    std::mt19937 random{count};
    const detail::BoxColumns boxes = scatteredBoxes(count, 0, random);
    const detail::BoxColumns apart = scatteredBoxes(37, 1000, random);
    const detail::BoxColumns& others = areSame ? boxes : apart;
    const std::uint32_t end = areSame ? count : 37;
    std::vector<detail::IdPair> expected;
    for (std::uint32_t i = 0; i < count; ++i) {
        for (std::uint32_t j = areSame ? i + 1 : 0; j < end; ++j) {
            const Rect a = boxes.box(i);
            const Rect b = others.box(j);
            if (a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y)
                expected.push_back({boxes.ids[i], others.ids[j]});
        }
    }

    std::vector<detail::IdPair> found;
    for (const detail::Range run : {detail::Range{0, end / 7}, detail::Range{end / 7, end}})
        detail::kernelsFor(target).pairBoxes(boxes, count, others, run, found);
    std::ranges::sort(found);
    CHECK(found == expected);
}

TEST_CASE("Directions that are found in vectors have the bits of direction(), and the values of the C library") {
    const std::string target = GENERATE(from_range(simdTargets()));
    CAPTURE(target);
    std::vector<double> angles{0, -0., 1e-60, -1e-60, 1e-15, -1e-15, 9.9e8, -9.9e8};
    for (int eighths = -20; eighths <= 20; ++eighths) {
        const double angle = eighths * std::numbers::pi / 4;
        angles.insert(angles.end(), {std::nextafter(angle, -99.), angle, std::nextafter(angle, 99.)});
    }
    std::mt19937 random{3};
    while (angles.size() < std::size_t{100} * detail::lanes)
        angles.push_back(static_cast<double>(random()) * 1e-7 - 200);

    std::vector<Vec2> found(angles.size());
    const detail::Kernels kernels = detail::kernelsFor(target);
    for (std::size_t i = 0; i < angles.size(); i += detail::lanes)
        kernels.findDirections(&angles[i], &found[i]);
    for (std::size_t i = 0; i < angles.size(); ++i) {
        CAPTURE(angles[i]);
        REQUIRE(std::bit_cast<std::uint64_t>(found[i]) == std::bit_cast<std::uint64_t>(direction(radians(angles[i]))));
        REQUIRE(std::hypot(found[i].x - std::cos(angles[i]), found[i].y - std::sin(angles[i])) < 2e-7);
    }
}
