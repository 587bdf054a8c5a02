// All that needs zlib or zstd. Each call throws Error for damaged data, and for data that inflates past `size` bytes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace carom::formats {

using Bytes = std::vector<std::uint8_t>;

/// Reads zlib and gzip alike.
[[nodiscard]] Bytes inflateZlib(std::string_view packed, std::size_t size);
[[nodiscard]] Bytes inflateZstd(std::string_view packed, std::size_t size);

} // namespace carom::formats
