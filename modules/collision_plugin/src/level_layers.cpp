#include "level_layers.hpp"

#include "layer_picture.hpp"

namespace carom::priv {
namespace {

bool isShown(const TiledLayer& layer) {
    return layer.grid || !layer.sprites.empty();
}

bool isDecoration(const TiledObject& object) {
    return !object.body && (object.sprite || object.tile != 0);
}

/// As the map's bodies are named.
std::string nameOfDecoration(const TiledObject& object) {
    return !object.name.empty()   ? object.name
           : !object.type.empty() ? object.type
                                  : "object " + std::to_string(object.id);
}

std::string keyOfLayer(const TiledLayer& layer) {
    return (layer.grid ? "cells " : "pictures ") + layer.name;
}

std::string keyOfDecoration(const TiledObject& object) {
    const auto iid = object.properties.find("iid");
    return (iid != object.properties.end() ? iid->second : std::to_string(object.id)) + " " + nameOfDecoration(object);
}

/// Pairs the items of a map with those of its last version, by their keys and then in order.
class Matcher {
public:
    template <typename Item>
    Matcher(const std::vector<Item>& before, bool (*counts)(const Item&), std::string (*keyOf)(const Item&)) {
        for (std::size_t i = 0; i < before.size(); ++i) {
            if (counts(before[i]))
                m_left.emplace(keyOf(before[i]), i);
        }
    }

    std::optional<std::size_t> take(const std::string& key) {
        const auto found = m_left.lower_bound(key);
        return found != m_left.end() && found->first == key ? std::optional{m_left.extract(found).mapped()}
                                                            : std::nullopt;
    }

    void destroyTheRest(const std::vector<Object>& objects) const {
        for (const auto& [key, index] : m_left) {
            if (const auto* tiles = objects[index].find<LiveTiles>())
                tiles->destroyAddedBodies();
            objects[index].destroy();
        }
    }

private:
    std::multimap<std::string, std::size_t> m_left;
};

std::vector<Object> updateLayerObjects(Object root, const TiledMap& before, const std::vector<Object>& known,
                                       const TiledMap& after) {
    Matcher matcher{before.layers, isShown, keyOfLayer};
    std::vector<Object> layers(after.layers.size());
    for (std::size_t i = 0; i < layers.size(); ++i) {
        const TiledLayer& layer = after.layers[i];
        if (!isShown(layer))
            continue;
        const std::optional<std::size_t> old = matcher.take(keyOfLayer(layer));
        layers[i] = old ? known[*old] : root.engine().scene().spawn(layer.name).setParent(root);
        if (!old && layer.grid)
            layers[i].add<LiveTiles>();
        if (!old)
            layers[i].add<LayerPicture>();
        if (layers[i].alive() && (!old || before.layers.size() - *old != layers.size() - i))
            layers[i].setZ(-static_cast<int>(layers.size() - i));
        if (layers[i].alive() && (!old || before.layers[*old].visible != layer.visible))
            layers[i].setVisible(layer.visible);
    }
    matcher.destroyTheRest(known);
    return layers;
}

/// One that the game has moved stays where it is.
std::vector<Object> updateDecorations(Object root, const TiledMap& before, const std::vector<Object>& known,
                                      const TiledMap& after, const std::vector<Object>& bodies) {
    Matcher matcher{before.objects, isDecoration, keyOfDecoration};
    std::vector<Object> objects;
    objects.reserve(after.objects.size());
    for (const TiledObject& source : after.objects) {
        Object& object = objects.emplace_back(source.body ? bodies[*source.body] : Object{});
        if (!isDecoration(source))
            continue;
        const std::optional<std::size_t> old = matcher.take(keyOfDecoration(source));
        object = old ? known[*old] : root.engine().scene().spawn(nameOfDecoration(source)).setParent(root);
        if (!old || (object.alive() && Pose{object.position(), object.angle()} == before.objects[*old].pose))
            object.teleport(source.pose);
    }
    matcher.destroyTheRest(known);
    return objects;
}

} // namespace

MapObjects updateLayers(Object root, const TiledMap& before, const MapObjects& known,
                        const std::shared_ptr<LoadedMap>& after, const std::vector<Object>& bodies) {
    MapObjects made{updateLayerObjects(root, before, known.layers, after->map),
                    updateDecorations(root, before, known.objects, after->map, bodies)};
    for (std::size_t i = 0; i < made.layers.size(); ++i) {
        if (!made.layers[i].alive())
            continue;
        made.layers[i].get<LayerPicture>().load(after, i, made.objects);
        if (auto* const tiles = made.layers[i].find<LiveTiles>())
            tiles->load(after, i, bodies);
    }
    return made;
}

} // namespace carom::priv
