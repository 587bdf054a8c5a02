// Writes small .aseprite files, after Aseprite's docs/ase-file-specs.md.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace carom::test::ase {

inline const std::string red{'\xFF', 0, 0, '\xFF'};
inline const std::string blue{0, 0, '\xFF', '\xFF'};

/// Little-endian numbers of `size` bytes each.
inline std::string numbers(int size, std::initializer_list<std::int64_t> values) {
    std::string bytes;
    for (const std::int64_t value : values)
        for (int i = 0; i < size; ++i)
            bytes += static_cast<char>(value >> 8 * i);
    return bytes;
}

inline std::string repeated(const std::string& pixel, int count) {
    std::string pixels;
    for (int i = 0; i < count; ++i)
        pixels += pixel;
    return pixels;
}

inline std::string zeros(std::size_t count) {
    return repeated({'\0'}, static_cast<int>(count));
}

inline std::string text(const std::string& letters) {
    return numbers(2, {std::ssize(letters)}) + letters;
}

/// A zlib stream of one stored block.
inline std::string packed(const std::string& bytes) {
    std::int64_t low = 1;
    std::int64_t high = 0;
    for (const char byte : bytes) {
        low = (low + static_cast<unsigned char>(byte)) % 65521;
        high = (high + low) % 65521;
    }
    return numbers(1, {0x78, 1, 1}) + numbers(2, {std::ssize(bytes), ~std::ssize(bytes)}) + bytes +
           numbers(1, {high >> 8, high, low >> 8, low});
}

inline std::string chunk(int type, const std::string& content) {
    return numbers(4, {std::ssize(content) + 6}) + numbers(2, {type}) + content;
}

struct LayerStyle {
    int flags = 1; ///< 1 visible, 8 background, 64 reference.
    int type = 0;  ///< 1 group, 2 tilemap.
    int level = 0;
    int blend = 0;
    int opacity = 255;
};

inline std::string layer(const std::string& name, const LayerStyle& style = {}) {
    return chunk(0x2004, numbers(2, {style.flags, style.type, style.level, 0, 0, style.blend}) +
                             numbers(4, {style.opacity}) + text(name) + zeros(style.type == 2 ? 4 : 0));
}

inline std::string userData(const std::string& words) {
    return chunk(0x2020, numbers(4, {1}) + text(words));
}

inline std::string celOfType(int type, int layer, int x, int y, const std::string& content, int zIndex = 0) {
    return chunk(0x2005,
                 numbers(2, {layer, x, y}) + numbers(1, {255}) + numbers(2, {type, zIndex}) + zeros(5) + content);
}

/// A rectangle of one colour.
inline std::string cel(int layer, int x, int y, int width, int height, const std::string& pixel, int zIndex = 0) {
    return celOfType(2, layer, x, y, numbers(2, {width, height}) + packed(repeated(pixel, width * height)), zIndex);
}

inline std::string linkedCel(int layer, int x, int y, int frame) {
    return celOfType(1, layer, x, y, numbers(2, {frame}));
}

inline std::string tag(const std::string& name, int first, int last, int direction = 0, int repeat = 0) {
    return chunk(0x2018, numbers(2, {1}) + zeros(8) + numbers(2, {first, last}) + numbers(1, {direction}) +
                             numbers(2, {repeat}) + zeros(10) + text(name));
}

struct Header {
    int side = 16;
    int depth = 32;
    int flags = 1; ///< 1 layers have an opacity, 2 groups have one too.
    int transparentIndex = 0;
};

/// Each frame is a list of chunks. The first lasts 100 ms, the second 200, and so on.
inline std::string file(const std::vector<std::vector<std::string>>& frames, const Header& header = {}) {
    std::string body;
    std::int64_t milliseconds = 0;
    for (const std::vector<std::string>& chunks : frames) {
        std::string content;
        for (const std::string& one : chunks)
            content += one;
        milliseconds += 100;
        body += numbers(4, {std::ssize(content) + 16}) + numbers(2, {0xF1FA, std::ssize(chunks), milliseconds, 0}) +
                zeros(4) + content;
    }
    return numbers(4, {std::ssize(body) + 128}) +
           numbers(2, {0xA5E0, std::ssize(frames), header.side, header.side, header.depth}) +
           numbers(4, {header.flags}) + zeros(10) + numbers(1, {header.transparentIndex}) + zeros(99) + body;
}

} // namespace carom::test::ase
