/// Reads Tiled maps, XML or JSON, in every orientation. All lengths are pixels of the map as Tiled draws it.
#pragma once

#include <carom/formats/options.hpp>
#include <carom/formats/tiled_grid.hpp>

namespace carom {

/// A tile, object or image layer, with the offset, opacity and visibility of the groups around it worked in.
struct TiledLayer {
    std::string name;                  ///< As Tiled shows it.
    std::string type;                  ///< Its class.
    TiledProperties properties;        ///< Its custom properties.
    bool visible = true;               ///< False if it is hidden in Tiled.
    float opacity = 1;                 ///< 0 to 1.
    std::vector<TiledSprite> sprites;  ///< From back to front.
    std::optional<std::size_t> body;   ///< In TiledMap::scene: the first of `bodies`, if there is one.
    Rgba tint{};                       ///< Multiplies the colours of its sprites.
    std::vector<std::size_t> bodies{}; ///< In TiledMap::scene: all the colliders of a tile layer.
    std::optional<TiledGrid> grid{};   ///< The cells of a tile layer.
    /// How fast it scrolls with the camera: 1 with the map, and 0 not at all. See TiledMap::parallaxOrigin.
    Vec2 parallax{1, 1};
    Axes repeats{}; ///< Along which an image layer's picture repeats without end.
};

/// An object of an object layer, with its template worked in.
struct TiledObject {
    int id = 0;                         ///< The number that Tiled gave it.
    std::string name;                   ///< As Tiled shows it; may be empty.
    std::string type;                   ///< Its class, or else its tile's.
    TiledProperties properties;         ///< Its own, over its template's and its tile's.
    std::size_t layer = 0;              ///< In TiledMap::layers.
    Pose pose;                          ///< Of the point about which Tiled turns it. Its body has the same pose.
    Rect bounds;                        ///< Upright, around the whole object; of no size for a point.
    std::vector<Vec2> points;           ///< The corners of a polygon or polyline, in the map: a path to follow, say.
    std::optional<std::size_t> sprite;  ///< In its layer's sprites, if it is a visible tile object.
    std::optional<std::size_t> body;    ///< In TiledMap::scene, if it collides.
    std::optional<std::size_t> joint{}; ///< In TiledMap::scene, if it is a joint.
    TileGid tile = 0;                   ///< That of a tile object, as its map or template numbers it; otherwise 0.
};

/// A tileset of a map.
struct TiledTileset {
    std::string name;  ///< As Tiled shows it.
    TileGid first = 0; ///< The number that the map gives to its tile 0.
};

/// All that was read from a Tiled map: its bodies, and what a game needs to draw it and to find things in it.
struct TiledMap {
    SceneDef scene; ///< A body for each tile layer and object that collides, in the map's order. It may have none.
    Rect bounds;    ///< Around the map's cells; for an infinite map, around those in use.
    TiledProperties properties;                ///< The custom properties of the map itself.
    std::vector<std::filesystem::path> images; ///< Ready to open. They may not exist.
    std::vector<TiledLayer> layers;            ///< From back to front.
    std::vector<TiledObject> objects;          ///< In the map's order.
    /// For each of `images`, the colour that stands for transparency in it, if it has one.
    std::vector<std::optional<Rgba>> transparentColors{};
    /// Layers are drawn where they lie while this point is in the middle of the view, whatever their parallax.
    Vec2 parallaxOrigin{};
    std::vector<TiledTileset> tilesets{}; ///< In rising order of their first tiles.
    struct Source;                        ///< Private to the library.
    std::shared_ptr<Source> source{};     ///< What loadMapTile() reads.

    /// The first object with this name, valid while `objects` is. Throws Error, listing the names, if there is none.
    [[nodiscard]] const TiledObject& object(std::string_view name) const;
    /// Likewise the first layer.
    [[nodiscard]] const TiledLayer& layer(std::string_view name) const;
    /// The map's number for the tile that Tiled shows with this id in a tileset. Throws Error, listing the tilesets, if
    /// none has the name.
    [[nodiscard]] TileGid tile(std::string_view tileset, TileGid id) const;
};

/// Follows the map's tilesets and templates. Throws Error for a bad or missing file.
/// Warns if the map has nothing to collide with.
[[nodiscard]] TiledMap loadTiled(const std::filesystem::path& file, const LoadOptions& options = {});

/// What a tile would put in a cell of one of the map's tile layers. One that the layer does not use yet is added to
/// TiledGrid::tiles, with any image and kind of body that it needs. No file is read again.
/// Throws Error, and changes nothing, if the map has no such layer or tile.
const TiledTile& loadMapTile(TiledMap& map, std::size_t layer, TileGid tile, const LoadOptions& options = {});

/// The pixels of one of TiledMap::images, ready to draw: its transparent colour is cleared, and of an
/// `.aseprite` file it is the first frame.
/// Throws Error if LoadOptions::loadImage does.
[[nodiscard]] Bitmap loadMapImage(const TiledMap& map, std::size_t image, const LoadOptions& options);

} // namespace carom
