// libFuzzer's entry point, compiled once for each target.
#include "fuzz/targets.hpp"

#include <algorithm>
#include <cstdint>

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace carom::fuzz;
    std::ranges::find(targets(), CAROM_FUZZ_TARGET, &Target::name)->run({reinterpret_cast<const char*>(data), size});
    return 0;
}
