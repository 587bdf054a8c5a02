/// Reads Tiled maps, XML or JSON, in every orientation. All lengths are pixels of the map as Tiled draws it.
#pragma once

#include <carom/collision/body.hpp>
#include <carom/formats/options.hpp>

#include <map>

namespace carom {

/// Custom properties by name, as text; a bool is "true" or "false". A class's members are named `property.member`,
/// and the items of a list are joined by commas.
using TiledProperties = std::map<std::string, std::string, std::less<>>;

/// One picture to draw: a cell's tile, a tile object or an image layer.
struct TiledSprite {
    std::size_t image = 0; ///< In TiledMap::images.
    Rect source;           ///< The pixels of the image to draw.
    Transform transform;   ///< From pixels counted from the top left of `source` to the map, flips included.
    float opacity = 1;     ///< 0 to 1, on top of its layer's.
};

/// A tile, object or image layer, with the offset, opacity and visibility of the groups around it worked in.
struct TiledLayer {
    std::string name;
    std::string type; ///< Its class.
    TiledProperties properties;
    bool visible = true;
    float opacity = 1;                ///< 0 to 1.
    std::vector<TiledSprite> sprites; ///< From back to front.
    std::optional<std::size_t> body;  ///< In TiledMap::scene: a tile layer's collider, if it has one.
    Rgba tint{};                      ///< Multiplies the colours of its sprites.
};

/// An object of an object layer, with its template worked in.
struct TiledObject {
    int id = 0;
    std::string name;
    std::string type;                   ///< Its class, or else its tile's.
    TiledProperties properties;         ///< Its own, over its template's and its tile's.
    std::size_t layer = 0;              ///< In TiledMap::layers.
    Pose pose;                          ///< Of the point about which Tiled turns it. Its body has the same pose.
    Rect bounds;                        ///< Upright, around the whole object; of no size for a point.
    std::vector<Vec2> points;           ///< The corners of a polygon or polyline, in the map: a path to follow, say.
    std::optional<std::size_t> sprite;  ///< In its layer's sprites, if it is a visible tile object.
    std::optional<std::size_t> body;    ///< In TiledMap::scene, if it collides.
    std::optional<std::size_t> joint{}; ///< In TiledMap::scene, if it is a joint.
};

struct TiledMap {
    SceneDef scene; ///< A body for each tile layer and object that collides, in the map's order. It may have none.
    Rect bounds;    ///< Around the map's cells; for an infinite map, around those in use.
    TiledProperties properties;
    std::vector<std::filesystem::path> images; ///< Ready to open. They may not exist.
    std::vector<TiledLayer> layers;            ///< From back to front.
    std::vector<TiledObject> objects;          ///< In the map's order.
    /// For each of `images`, the colour that stands for transparency in it, if it has one.
    std::vector<std::optional<Rgba>> transparentColors{};

    /// The first object with this name, valid while `objects` is. Throws Error, listing the names, if there is none.
    [[nodiscard]] const TiledObject& object(std::string_view name) const;
};

/// Follows the map's tilesets and templates. Throws Error for a bad or missing file.
/// Warns if the map has nothing to collide with.
[[nodiscard]] TiledMap loadTiled(const std::filesystem::path& file, const LoadOptions& options = {});

/// The pixels of one of TiledMap::images, ready to draw: its transparent colour is cleared, and of an
/// `.aseprite` file it is the first frame.
/// Throws Error if LoadOptions::loadImage does.
[[nodiscard]] Bitmap loadMapImage(const TiledMap& map, std::size_t image, const LoadOptions& options);

} // namespace carom
