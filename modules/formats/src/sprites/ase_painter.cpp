#include "sprites/ase_painter.hpp"

#include "text.hpp"

#include <algorithm>

namespace carom::formats::ase {
namespace {

Bytes unpackExactly(std::string_view data, bool isPacked, std::size_t size) {
    const std::string_view plain = data.substr(0, size);
    Bytes bytes = isPacked ? inflateZlib(data, size) : Bytes(plain.begin(), plain.end());
    if (bytes.size() != size)
        throw Error("the pixels are cut short");
    return bytes;
}

/// Finds the pixels of a tilemap in its tileset.
struct TileLookup {
    const Bytes& cells;
    TileBits bits;
    const Tileset& tileset;
    int columns;

    /// The number of a pixel in the tileset, if the cell has a tile.
    [[nodiscard]] std::optional<std::size_t> pixelAt(int x, int y) const {
        const int width = tileset.tile.width;
        const int height = tileset.tile.height;
        const int place = y / height * columns + x / width;
        std::uint32_t cell = 0;
        for (std::size_t i = 0; i < bits.bytes; ++i)
            cell |= std::uint32_t{cells[static_cast<std::size_t>(place) * bits.bytes + i]} << 8 * i;
        int u = (cell & bits.flipX) != 0 ? width - 1 - x % width : x % width;
        int v = (cell & bits.flipY) != 0 ? height - 1 - y % height : y % height;
        if ((cell & bits.transpose) != 0)
            std::swap(u, v);
        const std::uint32_t tile = cell & bits.id;
        if (tile < tileset.firstDrawn || tile >= tileset.count || u >= width || v >= height)
            return std::nullopt;
        const int withinTile = v * width + u;
        return tile * areaOf(tileset.tile) + static_cast<std::size_t>(withinTile);
    }
};

Rgba colorOf(const std::uint8_t* pixel, const File& file, const Frame& frame, const Layer& layer) {
    if (file.pixelBytes == 4)
        return {pixel[0], pixel[1], pixel[2], pixel[3]};
    if (file.pixelBytes == 2)
        return {pixel[0], pixel[0], pixel[0], pixel[1]};
    return *pixel == file.transparentIndex && !layer.isBackground ? Rgba{0, 0, 0, 0}
                                                                  : file.palettes[frame.palette][*pixel];
}

void layOver(std::uint8_t* pixel, Rgba color, std::uint8_t opacity, BlendMode mode) {
    color.a = scaled(color.a, opacity);
    const Rgba result = blended({pixel[0], pixel[1], pixel[2], pixel[3]}, color, mode);
    std::ranges::copy(std::array{result.r, result.g, result.b, result.a}, pixel);
}

} // namespace

PixelRect Painter::regionOf(const Cel& cel) const {
    const int left = std::max(cel.bounds.x, 0);
    const int top = std::max(cel.bounds.y, 0);
    const int right = std::min(cel.bounds.x + cel.bounds.width, m_file.width);
    const int bottom = std::min(cel.bounds.y + cel.bounds.height, m_file.height);
    return left < right && top < bottom ? PixelRect{left, top, right - left, bottom - top} : PixelRect{};
}

PixelRect Painter::regionOf(const Frame& frame) const {
    PixelRect all;
    for (const auto& [layer, cel] : frame.cels) {
        const PixelRect one = regionOf(cel);
        if (!m_isDrawn[layer] || one.width == 0)
            continue;
        const PixelRect old = all.width == 0 ? one : all;
        all = {std::min(old.x, one.x), std::min(old.y, one.y)};
        all.width = std::max(old.x + old.width, one.x + one.width) - all.x;
        all.height = std::max(old.y + old.height, one.y + one.height) - all.y;
    }
    return all;
}

std::size_t Painter::costOf(const Frame& frame) const {
    const std::size_t groups = stacksOf(frame).size() - 1;
    std::size_t cost = areaOf(regionOf(frame)) * (1 + 4 * groups);
    for (const auto& [layer, cel] : frame.cels)
        cost += m_isDrawn[layer] ? areaOf(cel.bounds) : 0;
    return cost;
}

// A group with an opacity or a mode of its own is put together first, and then laid over the rest as one picture.
Painter::Stacks Painter::stacksOf(const Frame& frame) const {
    Stacks stacks{{std::nullopt, {}}};
    for (const auto& [layer, cel] : frame.cels) {
        if (!m_isDrawn[layer] || regionOf(cel).width == 0)
            continue;
        std::size_t item = layer;
        for (auto group = m_file.layers[layer].parent; group; group = m_file.layers[*group].parent) {
            if (m_file.layers[*group].opacity < 255 || m_file.layers[*group].blend != BlendMode::Normal) {
                stacks[group].insert(item);
                item = *group;
            }
        }
        stacks[std::nullopt].insert(item);
    }
    return stacks;
}

Bitmap Painter::paint(const Frame& frame) {
    return paintStack(frame, stacksOf(frame), std::nullopt).pixels;
}

Bitmap Painter::paint(const Frame& frame, std::size_t layer) {
    const PixelRect region = regionOf(frame.cels.at(layer));
    Surface surface{region, blankBitmap(region.width, region.height)};
    draw(frame, layer, 255, BlendMode::Normal, surface);
    return std::move(surface.pixels);
}

Painter::Surface Painter::paintStack(const Frame& frame, const Stacks& stacks, std::optional<std::size_t> group) {
    std::vector<std::size_t> order(stacks.at(group).begin(), stacks.at(group).end());
    std::ranges::stable_sort(order, {}, [&](std::size_t layer) {
        const int zIndex = frame.cels.contains(layer) ? frame.cels.at(layer).zIndex : 0;
        return std::pair(static_cast<int>(layer) + zIndex, zIndex);
    });
    const PixelRect region = regionOf(frame);
    Surface surface{region, blankBitmap(region.width, region.height)};
    for (const std::size_t index : order) {
        const Layer& layer = m_file.layers[index];
        if (!layer.isGroup) {
            draw(frame, index, scaled(layer.opacity, frame.cels.at(index).opacity), layer.blend, surface);
            continue;
        }
        const Bytes inner = paintStack(frame, stacks, index).pixels.rgba;
        for (std::size_t i = 0; i < inner.size(); i += 4)
            layOver(&surface.pixels.rgba[i], {inner[i], inner[i + 1], inner[i + 2], inner[i + 3]}, layer.opacity,
                    layer.blend);
    }
    return surface;
}

void Painter::draw(const Frame& frame, std::size_t layer, std::uint8_t opacity, BlendMode mode, Surface& surface) {
    const Cel& cel = frame.cels.at(layer);
    const Layer& owner = m_file.layers[layer];
    const Tileset* const tileset = cel.tiles ? &m_file.tilesets.at(*owner.tileset) : nullptr;
    const PixelRect region = regionOf(cel);
    if (region.width == 0 || (tileset != nullptr && tileset->data.empty()))
        return;
    const Bytes own = unpack(cel, owner);
    const Bytes& pixels = tileset != nullptr ? tilesOf(*owner.tileset) : own;
    std::optional<TileLookup> tilemap;
    if (tileset != nullptr)
        tilemap.emplace(TileLookup{own, *cel.tiles, *tileset, cel.bounds.width / tileset->tile.width});
    for (int y = region.y; y < region.y + region.height; ++y) {
        for (int x = region.x; x < region.x + region.width; ++x) {
            const int place = (y - cel.bounds.y) * cel.bounds.width + x - cel.bounds.x;
            const std::optional<std::size_t> pixel =
                tilemap ? tilemap->pixelAt(x - cel.bounds.x, y - cel.bounds.y) : static_cast<std::size_t>(place);
            if (pixel)
                layOver(&surface.pixels.rgba[byteOf(surface.pixels, x - surface.region.x, y - surface.region.y)],
                        colorOf(&pixels[*pixel * m_file.pixelBytes], m_file, frame, owner), opacity, mode);
        }
    }
}

Bytes Painter::unpack(const Cel& cel, const Layer& layer) const {
    const std::size_t size =
        cel.tiles ? areaOf(cel.bounds) / areaOf(m_file.tilesets.at(*layer.tileset).tile) * cel.tiles->bytes
                  : areaOf(cel.bounds) * m_file.pixelBytes;
    try {
        return unpackExactly(cel.data, cel.isPacked, size);
    } catch (const Error& error) {
        throw Error("on layer " + cited(layer.name) + ", " + error.what());
    }
}

const Bytes& Painter::tilesOf(std::uint32_t tileset) {
    if (!m_tiles.contains(tileset)) {
        const Tileset& tiles = m_file.tilesets.at(tileset);
        m_tiles.emplace(tileset, unpackExactly(tiles.data, true, areaOf(tiles.tile) * tiles.count * m_file.pixelBytes));
    }
    return m_tiles.at(tileset);
}

} // namespace carom::formats::ase
