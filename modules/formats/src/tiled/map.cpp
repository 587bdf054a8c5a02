#include "readers.hpp"
#include "text.hpp"
#include "tiled/layers.hpp"
#include "tiled/object.hpp"

#include <algorithm>

namespace carom {
namespace formats::tiled {
namespace {

bool readIsIsometric(const Value& orientation) {
    if (orientation.raw() != "orthogonal" && orientation.raw() != "isometric")
        orientation.fail(cited(orientation.raw()) + " maps are not supported, only orthogonal and isometric ones");
    return orientation.raw() == "isometric";
}

class MapReader {
public:
    MapReader(const Value& root, Pictures pictures) : m_draft(root, pictures) {}

    TiledMap read() && {
        const Value& root = m_draft.root;
        TiledMap& map = m_draft.map;
        map.properties = readAnnotation(root, root["class"]).properties;
        readLayers(root, {});
        map.bounds = m_draft.isInfinite ? m_cellsInUse.value_or(Rect{})
                                        : m_draft.boundsOf({}, root["width"].count(0), root["height"].count(0));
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
        const LayerStyle style{outer.offset + layer.vector("offsetx", "offsety"), annotation.traits.over(outer.traits),
                               outer.opacity * std::clamp(layer["opacity"].number(1), 0.0F, 1.0F),
                               outer.visible && layer["visible"].boolean(true)};
        if (kind == "group")
            return readLayers(layer, style);
        m_draft.map.layers.push_back({layer["name"].text(), std::move(annotation.type),
                                      std::move(annotation.properties), style.visible, style.opacity});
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
            TiledSprite sprite = m_draft.spriteOf({image.path.path(), {{}, image.size()}});
            sprite.transform.translation = style.offset;
            m_draft.map.layers.back().sprites.push_back(sprite);
        } catch (const Error& error) {
            layer.loader().warn(error.what());
        }
    }

    MapDraft m_draft;
    std::optional<Rect> m_cellsInUse;
};

} // namespace

Rect united(const Rect& a, const Rect& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y)},
            {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y)}};
}

MapDraft::MapDraft(const Value& mapRoot, Pictures wanted)
    : root(mapRoot), pictures(wanted), isIsometric(readIsIsometric(root.at("orientation"))),
      isInfinite(root["infinite"].boolean(false)), renderOrder(root["renderorder"].text()),
      tileSize(readTileSize(root)), fromCells{{tileSize.x, 0}, {0, tileSize.y}}, tilesets(root) {
    if (isIsometric) {
        projection = isometricProjection(tileSize, root.at("height").count());
        fromCells = {tileSize / 2, Vec2{-tileSize.x, tileSize.y} / 2, projection.translation};
    }
}

Vec2 MapDraft::cornerOf(Cell cell) const {
    return fromCells.apply(Vec2{static_cast<float>(cell.column), static_cast<float>(cell.row)});
}

Rect MapDraft::boundsOf(Cell first, int columns, int rows) const {
    const Transform fromFirst{fromCells.xAxis, fromCells.yAxis, cornerOf(first)};
    return fromFirst.apply(Rect{{}, {static_cast<float>(columns), static_cast<float>(rows)}});
}

std::size_t MapDraft::addBody(BodyDef body, const Value& source) {
    source.blame([&] { m_trial.create(body); });
    map.scene.bodies.push_back(std::move(body));
    return map.scene.bodies.size() - 1;
}

TiledSprite MapDraft::spriteOf(const Picture& picture) {
    const auto [known, isNew] = m_images.try_emplace(picture.image, map.images.size());
    if (isNew)
        map.images.push_back(picture.image);
    return {known->second, picture.source};
}

void MapDraft::claimSprite(const Value& wantedBy) {
    if (++m_sprites > limits::mapSprites)
        wantedBy.fail("the map has more than the limit of " + std::to_string(limits::mapSprites) + " pictures");
}

} // namespace formats::tiled

SceneDef formats::readTiledScene(const Value& root) {
    return tiled::MapReader(root, tiled::Pictures::Skip).read().scene;
}

TiledMap loadTiled(const std::filesystem::path& file, const LoadOptions& options) {
    formats::Loader loader(options);
    const formats::Value root = formats::openAs(FileFormat::Tiled, file, loader);
    return formats::tiled::MapReader(root, formats::tiled::Pictures::List).read();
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
