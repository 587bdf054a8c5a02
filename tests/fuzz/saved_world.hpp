// The fuzzers' target for saved worlds.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace carom::fuzz {

/// The same bytes with the size and the checksum put right, as someone who forges a saved world would.
[[nodiscard]] std::vector<std::byte> resealed(std::span<const std::byte> bytes);

/// Returns whether the bytes were loaded, as a world or as a mover. A broken promise throws std::logic_error.
bool tryLoading(std::span<const std::byte> bytes);

/// The input is a saved world or mover. It is resealed, or nearly every input would stop at the checksum.
void savedWorld(std::string_view input);

} // namespace carom::fuzz
