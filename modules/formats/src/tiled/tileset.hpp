// Tilesets: what a tile looks like, where its picture goes, and the shapes drawn on it.
#pragma once

#include "level_draft.hpp"
#include "tiled/cells.hpp"
#include "tiled/layout.hpp"
#include "tiled/traits.hpp"

#include <deque>

namespace carom::formats::tiled {

/// An image as a tileset, tile or image layer names it.
struct ImageReference {
    explicit ImageReference(const Value& owner);

    /// Opens the image only if the file does not state its size.
    [[nodiscard]] Vec2 size() const;

    Value path; ///< Absent if there is no image.
    Vec2 statedSize;
    std::optional<Rgba> transparentColor;
};

/// How the top bits of `gid` mirror and turn a tile about its middle.
[[nodiscard]] Transform flipsOf(Gid gid, Orientation orientation);

/// The shapes drawn on a tile.
struct TileShapes {
    bool areDrawn = false; ///< True even if all are switched off.
    std::vector<Hitbox> parts;
    BodyTraits body;
};

class Tileset {
public:
    explicit Tileset(const Value& root);

    [[nodiscard]] std::string_view name() const { return m_root["name"].raw(); }
    [[nodiscard]] bool has(Gid id) const;
    /// The class of an object that shows the tile, if it has one, gives the defaults in place of the tile's.
    [[nodiscard]] Annotation annotation(Gid id, std::string_view objectClass = {}) const;
    [[nodiscard]] bool hasShapes(Gid id) const;
    /// False, with a warning, if its picture has no width or no height.
    [[nodiscard]] bool hasSize(Gid id);
    /// Of the tile's picture, in its own pixels.
    [[nodiscard]] Vec2 size(Gid id);
    /// The size that it is drawn at in a tile layer.
    [[nodiscard]] Vec2 sizeInCell(Gid id, Vec2 cellSize) { return m_fitsCell ? cellSize : size(id); }
    /// Nothing, with a warning, if that needs an image that cannot be had.
    [[nodiscard]] std::optional<Picture> picture(Gid id);
    /// The same as a sprite of `draft`, with the frames of any animation. It is not yet placed.
    [[nodiscard]] TiledSprite sprite(Gid id, const Picture& still, LevelDraft& draft);
    /// The point by which a tile object is placed, as a fraction of its size from its top left.
    [[nodiscard]] Vec2 anchor(bool isIsometricMap) const;

    /// From the picture's pixels to where it is drawn: flipped as `gid` says, at `drawnSize`, with its bottom left
    /// at the origin but for the tileset's offset. The tile must have a size.
    [[nodiscard]] Transform placement(Gid id, Gid gid, Vec2 drawnSize, Orientation orientation);
    /// `placement` maps from the picture's pixels; `outer` is what the shapes inherit.
    [[nodiscard]] TileShapes shapes(Gid id, const Transform& placement, const Traits& outer);

private:
    [[nodiscard]] Value tile(Gid id) const;
    [[nodiscard]] Vec2 cornerInSheet(Gid id);

    Value m_root;
    ImageReference m_sheet;
    Vec2 m_tileSize;
    Vec2 m_offset;
    Vec2 m_margin;
    Vec2 m_spacing;
    int m_columns;
    int m_count;
    bool m_fitsCell;
    bool m_keepsAspect;
    std::optional<Vec2> m_anchor;
    std::optional<Vec2> m_isometricGrid; ///< If set, shapes are drawn on a diamond of this size.
    Traits m_traits;
    std::map<Gid, Value> m_tiles;
    std::map<Gid, Value> m_oldProperties; ///< Before Tiled 1.2, JSON kept them apart from their tiles.
    std::map<Gid, Vec2> m_sizes;
};

struct TileRef {
    Tileset* tileset = nullptr;
    Gid id = 0;
};

/// The tilesets of a map and of its templates.
class Tilesets {
public:
    explicit Tilesets(const Value& map);

    /// `owner` is the root of the map or template that numbers the tile. Nothing, with a warning, for an unknown tile.
    [[nodiscard]] std::optional<TileRef> find(Gid gid, const Value& owner, const Value& wantedBy);
    /// The same with no warning.
    [[nodiscard]] std::optional<TileRef> lookUp(Gid gid, const Value& owner);
    [[nodiscard]] std::vector<TiledTileset> listOf(const Value& owner);

private:
    using Numbering = std::map<Gid, Tileset*>; ///< Null for a tileset that is built into Tiled.

    const Numbering& numberingOf(const Value& owner);
    Tileset* open(const Value& entry);

    std::map<std::filesystem::path, Numbering> m_numberings;
    std::map<std::filesystem::path, Tileset> m_external;
    std::deque<Tileset> m_embedded;
};

/// From `tilewidth` and `tileheight`, or other keys; both must be above 0.
[[nodiscard]] Vec2 readTileSize(const Value& owner, std::string_view width = "tilewidth",
                                std::string_view height = "tileheight");

} // namespace carom::formats::tiled
