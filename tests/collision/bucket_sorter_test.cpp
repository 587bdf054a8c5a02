// The sort behind the spatial hash, which threads share by buckets.
#include "broad_phase/bucket_sorter.hpp"
#include "support/catch.hpp"

#include <carom/collision/world.hpp>

#include <numeric>
#include <random>

TEST_CASE("Boxes are put in the order that a stable sort by bucket gives, however threads share the buckets") {
    using namespace carom;
    const std::size_t threads = GENERATE(1U, 2U, 5U);
    const std::string target = GENERATE(from_range(simdTargets()));
    CAPTURE(threads, target);
    const detail::Workers workers{threads, nullptr};
    detail::BucketSorter sorter{detail::kernelsFor(target)};
    std::mt19937 random{7};
    struct Case {
        std::uint32_t boxes;
        std::uint32_t spare;
        std::uint32_t firstUsed; ///< Of the buckets.
    };
    // Each sort divides the buckets by the keys of the one before, which here say nothing of its own.
    for (const auto [count, spare, firstUsed] : {Case{10'243, 4096, 0}, Case{10'243, 4096, 0}, Case{12'001, 64, 60},
                                                 Case{4099, 32'768, 0}, Case{5000, 32, 32}, Case{3, 32, 0}, Case{}}) {
        CAPTURE(count, spare);
        std::vector<Rect> boxes(count);
        std::vector<std::uint32_t> bucketOf(count);
        std::vector<std::uint32_t> starts(spare + 2);
        std::size_t sharing = 0;
        for (std::uint32_t i = 0; i < count; ++i) {
            const auto x = static_cast<float>(i);
            boxes[i] = {{x, -x}, {2 * x, 3 * x}};
            bucketOf[i] = firstUsed + static_cast<std::uint32_t>(random() % (spare + 1 - firstUsed));
            sharing += bucketOf[i] < spare ? starts[bucketOf[i] + 1] : 0;
            ++starts[bucketOf[i] + 1];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        std::vector<std::uint32_t> order(count);
        std::iota(order.begin(), order.end(), 0U);
        std::ranges::stable_sort(order, {}, [&](std::uint32_t box) { return bucketOf[box]; });

        sorter.sort(boxes, bucketOf, spare, workers);
        REQUIRE(sorter.starts == starts);
        CHECK(sorter.sharing == sharing);
        std::size_t misplaced = 0;
        for (std::uint32_t place = 0; place < starts[spare]; ++place) {
            const std::uint32_t box = order[place];
            const bool fits = sorter.columns.ids[place] == box && sorter.keys[place] == bucketOf[box] &&
                              sorter.columns.box(place) == boxes[box];
            misplaced += fits ? 0 : 1;
        }
        CHECK(misplaced == 0);
        CHECK(sorter.keys[starts[spare]] == detail::Buckets::lastKey);
    }
}
