// A world's own pool of threads.
#include "simd/workers.hpp"
#include "support/catch.hpp"

using carom::detail::Chunk;
using carom::detail::Workers;

TEST_CASE("The pool runs each chunk once, and the next loop sees what it wrote") {
    const std::uint32_t threads = GENERATE(2U, 3U, 7U);
    const Workers workers{threads, nullptr};
    std::vector<std::uint32_t> runs(threads);
    std::vector<std::uint32_t> expected(threads);
    for (std::uint32_t loop = 0; loop < 3000; ++loop) {
        const std::uint32_t chunks = 1 + loop % threads;
        // Each place passes from thread to thread.
        workers.split(chunks, 1, [&](Chunk chunk) { ++runs[(chunk.index + loop) % threads]; });
        for (std::uint32_t chunk = 0; chunk < chunks; ++chunk)
            ++expected[(chunk + loop) % threads];
    }
    CHECK(runs == expected);
}

TEST_CASE("The pool's threads come back to work after they have fallen asleep") {
    const Workers workers{2, nullptr};
    const std::thread::id caller = std::this_thread::get_id();
    for (int nap = 0; nap < 3; ++nap) {
        std::this_thread::sleep_for(std::chrono::milliseconds{30});
        bool helped = false;
        for (int loop = 0; loop < 10'000 && !helped; ++loop) {
            workers.split(2, 1, [&](Chunk chunk) {
                if (chunk.index == 0)
                    std::this_thread::sleep_for(std::chrono::milliseconds{1});
                else
                    helped = std::this_thread::get_id() != caller;
            });
        }
        CHECK(helped);
    }
}
