#include "compression.hpp"

#include <carom/core/error.hpp>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <string>

namespace carom::formats {
namespace {

[[noreturn]] void refuseExcess(std::size_t size) {
    throw Error("the data inflates past its declared size of " + std::to_string(size) + " bytes");
}

} // namespace

Bytes inflateZlib(std::string_view packed, std::size_t size) {
    constexpr int eitherHeader = MAX_WBITS + 32;
    constexpr std::size_t bestRatio = 1032;
    Bytes bytes(std::min(size, packed.size() * bestRatio) + 1);
    z_stream stream{};
    stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = bytes.data();
    stream.avail_out = static_cast<uInt>(bytes.size());
    if (inflateInit2(&stream, eitherHeader) != Z_OK)
        throw std::bad_alloc();
    const int status = inflate(&stream, Z_FINISH);
    bytes.resize(stream.total_out);
    inflateEnd(&stream);
    if (bytes.size() > size)
        refuseExcess(size);
    if (status != Z_STREAM_END)
        throw Error("the compressed data is damaged or cut short");
    return bytes;
}

Bytes inflateZstd(std::string_view packed, std::size_t size) {
    constexpr std::size_t bestRatio = 32'768;
    Bytes bytes(std::min(size, packed.size() * bestRatio));
    const std::size_t result = ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
    if (ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall)
        refuseExcess(size);
    if (ZSTD_isError(result) != 0)
        throw Error("the compressed data is damaged or cut short");
    bytes.resize(result);
    return bytes;
}

} // namespace carom::formats
