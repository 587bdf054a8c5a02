// What an .aseprite file holds, after Aseprite's docs/ase-file-specs.md. Its pixels stay packed until they are drawn.
#pragma once

#include "sprites/blend.hpp"
#include "sprites/sheet.hpp"

namespace carom::formats::ase {

struct Layer {
    std::string name;
    std::string userData;
    std::optional<std::size_t> parent;
    bool isGroup = false;
    bool isVisible = true; ///< With the groups around it.
    bool isReference = false;
    bool isBackground = false;
    std::uint8_t opacity = 255;
    BlendMode blend = BlendMode::Normal;
    std::optional<std::uint32_t> tileset;
};

/// How a cell of a tilemap holds its tile and its flips.
struct TileBits {
    std::size_t bytes = 4;
    std::uint32_t id = 0;
    std::uint32_t flipX = 0;
    std::uint32_t flipY = 0;
    std::uint32_t transpose = 0;
};

struct Cel {
    PixelRect bounds; ///< On the canvas, which it may overhang.
    std::uint8_t opacity = 255;
    int zIndex = 0;
    std::string_view data; ///< Pixels or, in a tilemap, cells.
    bool isPacked = true;
    std::optional<TileBits> tiles;
};

struct Tileset {
    PixelRect tile;
    std::uint32_t count = 0;
    std::string_view data;        ///< Packed. Empty if the tiles are in another file.
    std::uint32_t firstDrawn = 1; ///< Tile 0 stands for an empty cell, except in files from early builds of 1.3.
};

using Palette = std::array<Rgba, 256>;

struct Frame {
    float duration = 0;
    std::size_t palette = 0;
    std::map<std::size_t, Cel> cels; ///< By layer.
};

/// It points into the bytes of its Document.
struct File {
    int width = 0;
    int height = 0;
    std::size_t pixelBytes = 4; ///< 4 for RGBA, 2 for grey and alpha, 1 for an index.
    std::uint8_t transparentIndex = 0;
    std::vector<Layer> layers; ///< From back to front, each group before what is in it.
    std::vector<Frame> frames;
    std::vector<Palette> palettes;
    std::map<std::uint32_t, Tileset> tilesets;
    std::vector<Clip> tags;
    std::vector<Slice> slices;
    std::optional<Vec2> pivot;
};

/// Throws Error, naming the frame and the byte, for a damaged file or one past carom::limits.
[[nodiscard]] File parse(const Value& root);

} // namespace carom::formats::ase
