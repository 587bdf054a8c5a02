#include "images.hpp"

#include "command.hpp"

#include <carom/formats/files.hpp>

#include <SFML/Graphics/Image.hpp>
#include <SFML/System/Err.hpp>
#include <zlib.h>

namespace carom::cli {
namespace {

constexpr std::string_view pngSignature = "\x89PNG\r\n\x1A\n";

std::uint32_t readBigEndian(std::string_view bytes) {
    std::uint32_t value = 0;
    for (const char byte : bytes.substr(0, 4))
        value = value << 8U | static_cast<unsigned char>(byte);
    return value;
}

std::string bigEndian(std::size_t value) {
    return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U), static_cast<char>(value >> 8U),
            static_cast<char>(value)};
}

std::string pngChunk(const std::string& type, const std::string& data) {
    const std::string body = type + data;
    return bigEndian(data.size()) + body +
           bigEndian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

void checkSize(const std::filesystem::path& file, std::uint64_t width, std::uint64_t height) {
    if (width * height > limits::imagePixels)
        throw Error(toUtf8(file) + ": an image of " + std::to_string(width) + "x" + std::to_string(height) +
                    " is past the limit of " + std::to_string(limits::imagePixels) + " pixels");
}

} // namespace

Bitmap loadImage(const std::filesystem::path& file) {
    const std::string bytes = readFile(file);
    if (bytes.starts_with(pngSignature) && bytes.size() >= 24)
        checkSize(file, readBigEndian(bytes.substr(16, 4)), readBigEndian(bytes.substr(20, 4)));

    sf::err().rdbuf(nullptr); // SFML's own complaint would be a second message, without the file's name.
    sf::Image image;
    if (!image.loadFromMemory(bytes.data(), bytes.size()) || image.getSize().x == 0 || image.getSize().y == 0)
        throw Error(toUtf8(file) + ": the file is damaged, or is not a PNG, BMP, TGA, JPEG, GIF or PSD image");
    const auto [width, height] = image.getSize();
    checkSize(file, width, height);
    const std::uint8_t* const pixels = image.getPixelsPtr();
    return {static_cast<int>(width), static_cast<int>(height), {pixels, pixels + std::size_t{4} * width * height}};
}

// SFML 2.5 can encode only straight into a file, and picks the format by the file's name.
std::string encodePng(const Bitmap& image) {
    const auto width = static_cast<std::size_t>(image.width);
    const auto height = static_cast<std::size_t>(image.height);
    std::vector<Bytef> rows;
    for (std::size_t y = 0; y < height; ++y) {
        const auto row = std::span(image.rgba).subspan(4 * width * y, 4 * width);
        rows.push_back(0); // No filter.
        rows.insert(rows.end(), row.begin(), row.end());
    }
    uLongf size = compressBound(static_cast<uLong>(rows.size()));
    std::string packed(size, '\0');
    if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, rows.data(), static_cast<uLong>(rows.size())) != Z_OK)
        throw std::bad_alloc();
    packed.resize(size);

    const std::string eightBitRgba{8, 6, 0, 0, 0};
    return std::string(pngSignature) + pngChunk("IHDR", bigEndian(width) + bigEndian(height) + eightBitRgba) +
           pngChunk("IDAT", packed) + pngChunk("IEND", {});
}

void savePng(const std::filesystem::path& file, const Bitmap& image) {
    writeFile(file, encodePng(image));
}

LoadOptions loadOptions() {
    return {.loadImage = loadImage, .warn = warn};
}

} // namespace carom::cli
