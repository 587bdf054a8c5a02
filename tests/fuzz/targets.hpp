// What the fuzzers run. An Error from the library is a proper answer; a broken promise throws std::logic_error.
#pragma once

#include <span>
#include <string_view>

namespace carom::fuzz {

struct Target {
    std::string_view name; ///< Also its folder in corpus/.
    void (*run)(std::string_view input);
};

[[nodiscard]] std::span<const Target> targets();

} // namespace carom::fuzz
