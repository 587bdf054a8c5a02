#include "drawn.hpp"
#include "readers.hpp"
#include "sprites/blend.hpp"
#include "text.hpp"
#include "tiled/layers.hpp"
#include "tiled/object.hpp"

#include <algorithm>

namespace carom {
namespace formats::tiled {
namespace {

Rgba multiplied(Rgba a, Rgba b) {
    return {scaled(a.r, b.r), scaled(a.g, b.g), scaled(a.b, b.b), scaled(a.a, b.a)};
}

/// A number that only drawing needs, so that a bad one is a warning.
float readForDrawing(const Value& value, float absent) {
    return value.orElse(absent, [&] { return value.number(absent); });
}

Axes readRepeats(const Value& layer) {
    const auto along = [&](std::string_view key, Axes axis) {
        return layer.orElse(false, [&] { return layer[key].boolean(false); }) ? axis : Axes::None;
    };
    return along("repeatx", Axes::X) | along("repeaty", Axes::Y);
}

/// Throws Error, listing the names, if no item has this one.
template <typename Item>
const Item& itemNamed(const std::vector<Item>& items, std::string_view name, const std::string& kind) {
    if (const auto found = std::ranges::find(items, name, &Item::name); found != items.end())
        return *found;
    std::set<std::string> names;
    for (const Item& other : items)
        if (!other.name.empty())
            names.insert(cited(other.name));
    std::string list;
    for (const std::string& other : names)
        list += (list.empty() ? "" : ", ") + other;
    throw Error("the map has no " + kind + " " + cited(name) + "; it has " + (list.empty() ? "no names" : list));
}

LayerStyle readStyle(const Value& layer, const Traits& traits, const LayerStyle& outer) {
    const float opacity = layer.orElse(1.0F, [&] { return layer["opacity"].number(1); });
    const bool visible = layer.orElse(true, [&] { return layer["visible"].boolean(true); });
    const Vec2 offset = layer.orElse(Vec2{}, [&] { return layer.vector("offsetx", "offsety"); });
    return {outer.offset + offset,
            traits.over(outer.traits),
            outer.opacity * std::clamp(opacity, 0.0F, 1.0F),
            outer.visible && visible,
            multiplied(outer.tint, readColor(layer["tintcolor"]).value_or(Rgba{})),
            {outer.parallax.x * readForDrawing(layer["parallaxx"], 1),
             outer.parallax.y * readForDrawing(layer["parallaxy"], 1)}};
}

class MapReader {
public:
    MapReader(const Value& root, Pictures pictures) : m_draft(root, pictures) {}

    MapDraft& read() {
        const Value& root = m_draft.root;
        TiledMap& map = m_draft.map;
        checkProject(root.loader());
        Annotation annotation = readAnnotation(root, root["class"]);
        map.properties = std::move(annotation.properties);
        readLayers(root, {.traits = {.oneBody = annotation.traits.oneBody}});
        addLinks(m_draft.links, m_draft);
        map.bounds = m_draft.isInfinite ? m_cellsInUse.value_or(Rect{})
                                        : m_draft.layout.boundsOf({}, root["width"].count(0), root["height"].count(0));
        if (map.scene.bodies.empty())
            root.warn("the map has nothing to collide with: draw shapes in an object layer or on its tiles, or give a "
                      "tile layer the property solid = true");
        map.parallaxOrigin = {readForDrawing(root["parallaxoriginx"], 0), readForDrawing(root["parallaxoriginy"], 0)};
        map.tilesets = m_draft.tilesets.listOf(root);
        return m_draft;
    }

private:
    void readLayers(const Value& parent, const LayerStyle& outer) {
        for (const Value& layer : parent.isXml() ? parent.members() : parent.at("layers").items()) {
            const std::string_view kind = layer.isXml() ? layer.key() : layer.at("type").raw();
            if (kind == "layer" || kind == "tilelayer" || kind == "objectgroup" || kind == "imagelayer" ||
                kind == "group")
                readLayer(layer, kind, outer);
            else if (!layer.isXml())
                layer["type"].warn("a layer of this type is ignored");
        }
    }

    void readLayer(const Value& layer, std::string_view kind, const LayerStyle& outer) {
        Annotation annotation = readAnnotation(layer, layer["class"]);
        const LayerStyle style = readStyle(layer, annotation.traits, outer);
        if (kind == "group")
            return readLayers(layer, style);
        m_draft.map.layers.push_back({layer["name"].text(), std::move(annotation.type),
                                      std::move(annotation.properties), style.visible, style.opacity});
        m_draft.map.layers.back().tint = style.tint;
        m_draft.map.layers.back().parallax = style.parallax;
        if (kind == "objectgroup")
            readObjectLayer(layer, style, m_draft);
        else if (kind == "imagelayer")
            readImageLayer(layer, style);
        else if (const std::optional<Rect> cells = readTileLayer(layer, style, m_draft))
            m_cellsInUse = united(m_cellsInUse.value_or(*cells), *cells);
    }

    void readImageLayer(const Value& layer, const LayerStyle& style) {
        const ImageReference image(layer);
        if (!image.path || m_draft.pictures == Pictures::Skip)
            return;
        try {
            TiledSprite sprite = m_draft.spriteOf({image.path.path(), {{}, image.size()}, image.transparentColor});
            sprite.transform.translation = style.offset + layer.vector(); // Before Tiled 0.15, x and y were its offset.
            m_draft.map.layers.back().sprites.push_back(sprite);
            m_draft.map.layers.back().repeats = readRepeats(layer);
        } catch (const Error& error) {
            layer.loader().warn(error.what());
        }
    }

    MapDraft m_draft;
    std::optional<Rect> m_cellsInUse;
};

} // namespace

} // namespace formats::tiled

SceneDef formats::readTiledScene(const Value& root) {
    return std::move(tiled::MapReader(root, Pictures::Skip).read().map.scene);
}

TiledMap loadTiled(const std::filesystem::path& file, const LoadOptions& options) {
    const auto source = std::make_shared<TiledMap::Source>(options);
    formats::tiled::MapReader reader(formats::openAs(FileFormat::Tiled, file, source->loader), formats::Pictures::List);
    formats::tiled::MapDraft& draft = reader.read();
    TiledMap map = std::move(draft.map);
    source->tiles.emplace(std::move(static_cast<formats::tiled::MapTiles&>(draft)));
    source->setFunctions({});
    map.source = source;
    return map;
}

Bitmap loadMapImage(const TiledMap& map, std::size_t image, const LoadOptions& options) {
    if (image >= map.images.size())
        throw Error("the map has no image " + std::to_string(image));
    Bitmap bitmap = formats::Loader(options).image(map.images[image]);
    if (const auto key = image < map.transparentColors.size() ? map.transparentColors[image] : std::nullopt)
        for (auto pixel = bitmap.rgba.begin(); pixel != bitmap.rgba.end(); pixel += 4)
            if (pixel[0] == key->r && pixel[1] == key->g && pixel[2] == key->b)
                std::fill_n(pixel, 4, std::uint8_t{0});
    return bitmap;
}

const TiledObject& TiledMap::object(std::string_view name) const {
    return formats::tiled::itemNamed(objects, name, "object");
}

const TiledLayer& TiledMap::layer(std::string_view name) const {
    return formats::tiled::itemNamed(layers, name, "layer");
}

TileGid TiledMap::tile(std::string_view tileset, TileGid id) const {
    return formats::tiled::itemNamed(tilesets, tileset, "tileset").first + id;
}

} // namespace carom
