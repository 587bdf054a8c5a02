#include "sprites/ase_file.hpp"

#include "drawn.hpp"
#include "text.hpp"

#include <algorithm>
#include <utility>

namespace carom::formats::ase {
namespace {

constexpr std::size_t mostPixels = std::size_t{limits::imageSide} * limits::imageSide;

/// Reads little-endian values from a stretch of the file, and throws Error at its end.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : m_rest(bytes) {}

    std::string_view take(std::size_t count) {
        if (count > m_rest.size())
            throw Error("the file is cut short or damaged: " + std::to_string(count) + " bytes are needed, but " +
                        std::to_string(m_rest.size()) + " are left");
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(count);
        return taken;
    }

    /// What follows a size that counts its own four bytes.
    ByteReader block() {
        const std::uint32_t size = dword();
        if (size < 6)
            throw Error("the file is damaged: a block has a size of " + std::to_string(size));
        return ByteReader(take(size - 4));
    }

    std::uint8_t byte() { return static_cast<std::uint8_t>(take(1).front()); }
    std::uint16_t word() {
        const unsigned low = byte();
        return static_cast<std::uint16_t>(low | unsigned{byte()} << 8U);
    }
    std::uint32_t dword() {
        const std::uint32_t low = word();
        return low | std::uint32_t{word()} << 16U;
    }
    int signedWord() { return static_cast<std::int16_t>(word()); }
    int signedDword() { return static_cast<std::int32_t>(dword()); }
    std::string text() { return std::string(take(word())); }
    [[nodiscard]] std::string_view rest() const { return m_rest; }

private:
    std::string_view m_rest;
};

enum class Chunk : std::uint16_t {
    OldPalette = 0x0004,
    OlderPalette = 0x0011,
    Layer = 0x2004,
    Cel = 0x2005,
    Tags = 0x2018,
    Palette = 0x2019,
    UserData = 0x2020,
    Slice = 0x2022,
    Tileset = 0x2023
};

enum class CelType : std::uint16_t { Raw, Linked, Packed, Tilemap };

class FileParser {
public:
    explicit FileParser(const Value& root) : m_root(root), m_place(root.raw().data()) {}

    File parse() && {
        ByteReader bytes(m_root.raw());
        try {
            const std::size_t frameCount = readHeader(ByteReader(bytes.take(128)));
            while (m_file.frames.size() < frameCount) {
                m_file.frames.push_back({.palette = m_file.palettes.size() - 1, .cels = {}});
                m_place = bytes.rest().data();
                readFrame(bytes.block());
            }
        } catch (const Error& error) {
            m_root.fail((m_file.frames.empty() ? "in the header" : "in frame " + std::to_string(m_file.frames.size())) +
                        ", at byte " + std::to_string(m_place - m_root.raw().data()) + ": " + error.what());
        }
        return std::move(m_file);
    }

private:
    /// Returns the number of frames.
    std::size_t readHeader(ByteReader header) {
        header.take(6);
        const std::size_t frameCount = header.word();
        m_file.width = header.word();
        m_file.height = header.word();
        const unsigned depth = header.word();
        const std::uint32_t flags = header.dword();
        m_layersHaveOpacity = (flags & 1U) != 0;
        m_groupsHaveOpacity = (flags & 2U) != 0;
        m_defaultDuration = header.word();
        header.take(8);
        m_file.transparentIndex = header.byte();
        if (depth != 8 && depth != 16 && depth != 32)
            throw Error("the colour depth must be 8, 16 or 32 bits, not " + std::to_string(depth));
        if (frameCount == 0 || m_file.width == 0 || m_file.height == 0)
            throw Error("the sprite has no frames or no size");
        if (std::max(m_file.width, m_file.height) > limits::imageSide)
            throw Error("a canvas of " + std::to_string(m_file.width) + "x" + std::to_string(m_file.height) +
                        " is past the limit of " + std::to_string(limits::imageSide) + " pixels a side");
        m_file.pixelBytes = depth / 8;
        m_file.palettes.emplace_back().fill({0, 0, 0, 255});
        return frameCount;
    }

    void readFrame(ByteReader frame) {
        if (frame.word() != 0xF1FA)
            throw Error("the file is damaged: no frame starts here");
        const std::uint32_t oldCount = frame.word();
        const unsigned milliseconds = frame.word();
        frame.take(2);
        const std::uint32_t newCount = frame.dword();
        m_file.frames.back().duration =
            static_cast<float>(std::max(milliseconds > 0 ? milliseconds : m_defaultDuration, 1U)) / 1000;
        for (std::uint32_t left = newCount > 0 ? newCount : oldCount; left > 0; --left) {
            m_place = frame.rest().data();
            readChunk(frame.block());
        }
    }

    void readChunk(ByteReader chunk) {
        std::string* const userData = std::exchange(m_userData, nullptr);
        switch (const auto type = static_cast<Chunk>(chunk.word())) {
        case Chunk::OldPalette:
        case Chunk::OlderPalette:
            return readOldPalette(chunk, type == Chunk::OldPalette ? 255 : 63);
        case Chunk::Palette:
            return readPalette(chunk);
        case Chunk::Layer:
            return readLayer(chunk);
        case Chunk::Cel:
            return readCel(chunk);
        case Chunk::Tags:
            return readTags(chunk);
        case Chunk::Slice:
            return readSlice(chunk);
        case Chunk::Tileset:
            return readTileset(chunk);
        case Chunk::UserData:
            if (userData != nullptr && (chunk.dword() & 1U) != 0)
                *userData = chunk.text();
        }
    }

    Palette& paletteOfFrame() {
        if (m_file.frames.size() > 1 && m_file.frames.back().palette == m_file.frames.end()[-2].palette) {
            m_file.frames.back().palette = m_file.palettes.size();
            m_file.palettes.push_back(m_file.palettes.back());
        }
        return m_file.palettes.back();
    }

    void readOldPalette(ByteReader chunk, unsigned brightest) {
        if (m_hasNewPalette)
            return;
        Palette& palette = paletteOfFrame();
        const auto channel = [&] { return static_cast<std::uint8_t>(chunk.byte() * 255U / brightest); };
        std::size_t index = 0;
        for (unsigned packets = chunk.word(); packets > 0; --packets) {
            index += chunk.byte();
            const std::size_t count = chunk.byte();
            for (const std::size_t end = index + (count == 0 ? 256 : count); index < end; ++index)
                if (const Rgba color{channel(), channel(), channel()}; index < palette.size())
                    palette[index] = color;
        }
    }

    void readPalette(ByteReader chunk) {
        m_hasNewPalette = true;
        Palette& palette = paletteOfFrame();
        chunk.take(4);
        const std::uint32_t first = chunk.dword();
        const std::uint32_t last = chunk.dword();
        chunk.take(8);
        for (std::size_t index = first; index <= last && index < palette.size(); ++index) {
            const bool hasName = (chunk.word() & 1U) != 0;
            palette[index] = {chunk.byte(), chunk.byte(), chunk.byte(), chunk.byte()};
            if (hasName)
                chunk.text();
        }
    }

    void readLayer(ByteReader chunk) {
        Layer layer;
        const unsigned flags = chunk.word();
        const unsigned type = chunk.word();
        const std::size_t level = chunk.word();
        chunk.take(4);
        const unsigned blend = chunk.word();
        const std::uint8_t opacity = chunk.byte();
        chunk.take(3);
        layer.name = chunk.text();
        layer.isGroup = type == 1;
        if (type == 2)
            layer.tileset = chunk.dword();
        if (m_file.layers.size() > std::numeric_limits<std::uint16_t>::max() || level >= limits::hitboxDepth)
            throw Error("the sprite is past the limit of 65536 layers, or of " + std::to_string(limits::hitboxDepth) +
                        " levels of groups");
        m_groups.resize(std::min(m_groups.size(), level));
        if (!m_groups.empty())
            layer.parent = m_groups.back();
        layer.isVisible = (flags & 1U) != 0 && (!layer.parent || m_file.layers[*layer.parent].isVisible);
        layer.isBackground = (flags & 8U) != 0;
        layer.isReference = (flags & 64U) != 0;
        if (!layer.isBackground && (!layer.isGroup || m_groupsHaveOpacity)) {
            layer.opacity = m_layersHaveOpacity ? opacity : layer.opacity;
            layer.blend =
                blend <= static_cast<unsigned>(BlendMode::Divide) ? static_cast<BlendMode>(blend) : BlendMode::Normal;
        }
        if (layer.isGroup)
            m_groups.push_back(m_file.layers.size());
        m_userData = &m_file.layers.emplace_back(std::move(layer)).userData;
    }

    void readCel(ByteReader chunk) {
        const std::size_t layer = chunk.word();
        if (layer >= m_file.layers.size())
            throw Error("a cel is on layer " + std::to_string(layer) + ", which the sprite does not have");
        Cel cel;
        cel.bounds.x = chunk.signedWord();
        cel.bounds.y = chunk.signedWord();
        cel.opacity = chunk.byte();
        const auto type = static_cast<CelType>(chunk.word());
        cel.zIndex = chunk.signedWord();
        chunk.take(5);
        if (m_file.layers[layer].isReference || m_file.layers[layer].isGroup)
            return;
        if (type > CelType::Tilemap)
            throw Error("a cel of layer " + cited(m_file.layers[layer].name) + " is of an unknown type");
        if (type == CelType::Linked)
            link(cel, layer, chunk.word());
        else
            readCelContent(chunk, type, m_file.layers[layer], cel);
        m_file.frames.back().cels.insert_or_assign(layer, cel);
    }

    void link(Cel& cel, std::size_t layer, std::size_t frame) const {
        if (frame >= m_file.frames.size() || !m_file.frames[frame].cels.contains(layer))
            throw Error("a cel of layer " + cited(m_file.layers[layer].name) + " is linked to frame " +
                        std::to_string(frame + 1) + ", which has none before it");
        const Cel& original = m_file.frames[frame].cels.at(layer);
        cel = {{cel.bounds.x, cel.bounds.y, original.bounds.width, original.bounds.height},
               cel.opacity,
               cel.zIndex,
               original.data,
               original.isPacked,
               original.tiles};
    }

    void readCelContent(ByteReader chunk, CelType type, const Layer& layer, Cel& cel) const {
        std::size_t width = chunk.word();
        std::size_t height = chunk.word();
        cel.isPacked = type != CelType::Raw;
        if (type == CelType::Tilemap) {
            const auto tileset = layer.tileset ? m_file.tilesets.find(*layer.tileset) : m_file.tilesets.end();
            cel.tiles = {chunk.word() / 8U, chunk.dword(), chunk.dword(), chunk.dword(), chunk.dword()};
            chunk.take(10);
            if (tileset == m_file.tilesets.end() || cel.tiles->bytes == 0 || cel.tiles->bytes > 4)
                throw Error("the tilemap of layer " + cited(layer.name) +
                            " has no tileset, or cells of an unknown size");
            width *= static_cast<std::size_t>(tileset->second.tile.width);
            height *= static_cast<std::size_t>(tileset->second.tile.height);
        }
        if (width > mostPixels || height > mostPixels || width * height > mostPixels)
            throw Error("a cel of " + std::to_string(width) + "x" + std::to_string(height) + " on layer " +
                        cited(layer.name) + " is past the limit of " + std::to_string(mostPixels) + " pixels");
        cel.bounds.width = static_cast<int>(width);
        cel.bounds.height = static_cast<int>(height);
        cel.data = chunk.rest();
    }

    void readTileset(ByteReader chunk) {
        const std::uint32_t id = chunk.dword();
        const std::uint32_t flags = chunk.dword();
        Tileset tileset{.tile = {}, .count = chunk.dword(), .data = {}};
        tileset.tile = {0, 0, chunk.word(), chunk.word()};
        tileset.firstDrawn = (flags & 4U) != 0 ? 1 : 0;
        chunk.take(16);
        const std::string name = chunk.text();
        chunk.take((flags & 1U) != 0 ? 8 : 0);
        if ((flags & 2U) != 0)
            tileset.data = chunk.take(chunk.dword());
        else
            m_root.warn("the tileset " + cited(name) + " is in another file, so its layers are left out");
        if (areaOf(tileset.tile) == 0 || m_file.tilesets.contains(id))
            throw Error("the tiles of " + cited(name) + " have no size, or its number is taken");
        m_tilePixels += areaOf(tileset.tile) * tileset.count;
        if (m_tilePixels > mostPixels)
            throw Error("the tilesets are past the limit of " + std::to_string(mostPixels) + " pixels");
        m_file.tilesets.emplace(id, tileset);
    }

    void readTags(ByteReader chunk) {
        const unsigned count = chunk.word();
        chunk.take(8);
        m_file.tags.clear();
        while (m_file.tags.size() < count) {
            Clip& tag = m_file.tags.emplace_back();
            tag.first = chunk.word();
            tag.last = chunk.word();
            constexpr std::array directions{ClipDirection::Forward, ClipDirection::Reverse, ClipDirection::PingPong,
                                            ClipDirection::PingPongReverse};
            const std::size_t direction = chunk.byte();
            tag.direction = directions[direction < directions.size() ? direction : 0];
            tag.repeat = chunk.word();
            chunk.take(10);
            tag.name = chunk.text();
        }
    }

    void readSlice(ByteReader chunk) {
        const std::uint32_t keyCount = chunk.dword();
        const std::uint32_t flags = chunk.dword();
        chunk.take(4);
        Slice slice{chunk.text(), {}, {}};
        for (std::uint32_t i = 0; i < keyCount; ++i) {
            const int frame = chunk.signedDword();
            const PixelRect bounds{chunk.signedDword(), chunk.signedDword(), chunk.signedDword(), chunk.signedDword()};
            slice.keys[std::max(frame, 0)] = bounds;
            chunk.take((flags & 1U) != 0 ? 16 : 0);
            if ((flags & 2U) != 0) {
                const PixelRect pivot{chunk.signedDword(), chunk.signedDword()};
                m_file.pivot = m_file.pivot.value_or(toRect(bounds).min + toRect(pivot).min);
            }
        }
        if (keyCount > 0)
            m_userData = &m_file.slices.emplace_back(std::move(slice)).userData;
    }

    Value m_root;
    const char* m_place; ///< The start of the header, frame or chunk at hand.
    File m_file;
    std::vector<std::size_t> m_groups; ///< Those around the last layer, from the outermost in.
    std::string* m_userData = nullptr; ///< That of the last chunk, if it is one whose user data counts.
    std::size_t m_tilePixels = 0;
    unsigned m_defaultDuration = 0;
    bool m_layersHaveOpacity = false;
    bool m_groupsHaveOpacity = false;
    bool m_hasNewPalette = false;
};

} // namespace

File parse(const Value& root) {
    return FileParser(root).parse();
}

} // namespace carom::formats::ase
