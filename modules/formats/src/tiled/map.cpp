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

LayerStyle readStyle(const Value& layer, const Traits& traits, const LayerStyle& outer) {
    const float opacity = layer.orElse(1.0F, [&] { return layer["opacity"].number(1); });
    const bool visible = layer.orElse(true, [&] { return layer["visible"].boolean(true); });
    return {outer.offset + layer.vector("offsetx", "offsety"), traits.over(outer.traits),
            outer.opacity * std::clamp(opacity, 0.0F, 1.0F), outer.visible && visible,
            multiplied(outer.tint, readColor(layer["tintcolor"]).value_or(Rgba{}))};
}

class MapReader {
public:
    MapReader(const Value& root, Pictures pictures) : m_draft(root, pictures) {}

    TiledMap read() && {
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
        return std::move(map);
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
        } catch (const Error& error) {
            layer.loader().warn(error.what());
        }
    }

    MapDraft m_draft;
    std::optional<Rect> m_cellsInUse;
};

} // namespace

MapDraft::MapDraft(const Value& mapRoot, Pictures wanted)
    : LevelDraft(wanted), root(mapRoot), isInfinite(root["infinite"].boolean(false)), layout(root), tilesets(root) {}

} // namespace formats::tiled

SceneDef formats::readTiledScene(const Value& root) {
    return tiled::MapReader(root, Pictures::Skip).read().scene;
}

TiledMap loadTiled(const std::filesystem::path& file, const LoadOptions& options) {
    formats::Loader loader(options);
    const formats::Value root = formats::openAs(FileFormat::Tiled, file, loader);
    return formats::tiled::MapReader(root, formats::Pictures::List).read();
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
    if (const auto found = std::ranges::find(objects, name, &TiledObject::name); found != objects.end())
        return *found;
    std::set<std::string> names;
    for (const TiledObject& other : objects)
        if (!other.name.empty())
            names.insert(formats::cited(other.name));
    std::string list;
    for (const std::string& other : names)
        list += (list.empty() ? "" : ", ") + other;
    throw Error("the map has no object " + formats::cited(name) + "; it has " + (list.empty() ? "no names" : list));
}

} // namespace carom
