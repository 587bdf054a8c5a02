#include "asset_files.hpp"

#include <carom/collision_plugin/level.hpp>
#include <carom/formats/files.hpp>

#include <algorithm>

namespace carom {
namespace {

using namespace priv;

/// Draws one layer of a map.
class LayerPicture final : public Component {
public:
    LayerPicture(Object object, float opacity) : Component(object), m_tint(Color{}.faded(opacity)) {}

    /// With a body, the picture follows that object and goes with it.
    void add(const Texture& texture, const TiledSprite& sprite, Object body) {
        const Rect bounds = sprite.transform.apply(Rect{{}, sprite.source.size()});
        if (m_runs.empty() || body || m_runs.back().body || m_runs.back().tiles.size() == runLength)
            m_runs.push_back({bounds, body, {}});
        Run& run = m_runs.back();
        run.bounds = {{std::min(run.bounds.min.x, bounds.min.x), std::min(run.bounds.min.y, bounds.min.y)},
                      {std::max(run.bounds.max.x, bounds.max.x), std::max(run.bounds.max.y, bounds.max.y)}};
        run.tiles.push_back(
            {texture, sprite.source, body ? body.transform().inverse() * sprite.transform : sprite.transform});
    }

private:
    static constexpr std::size_t runLength = 64;

    struct Tile {
        Texture texture;
        Rect source;
        Transform transform;
    };
    /// Tiles in a row, which are skipped together when out of view.
    struct Run {
        Rect bounds;
        Object body;
        std::vector<Tile> tiles;
    };

    void draw(Canvas& canvas) override {
        const Transform layer = object().transform(canvas);
        for (const Run& run : m_runs) {
            const bool follows = run.body != Object{};
            if (follows ? !run.body || !run.body.isVisible() : !overlaps(layer.apply(run.bounds), canvas.visible()))
                continue;
            const Transform placed = follows ? run.body.transform(canvas) : layer;
            for (const Tile& tile : run.tiles)
                canvas.image(tile.texture, tile.source, placed * tile.transform, m_tint);
        }
    }

    std::vector<Run> m_runs;
    Color m_tint;
};

/// The map's images, each loaded when a tile first needs it. Smoothing would bleed tiles into their neighbours.
class TileTextures {
public:
    TileTextures(Assets& assets, const TiledMap& map) : m_assets(assets), m_map(map), m_textures(map.images.size()) {}

    const Texture& operator[](std::size_t image) {
        if (!m_textures[image]) {
            const std::string name = assetOf(m_map.images[image]);
            m_textures[image] = m_assets.cached<Texture>(std::string{name}.append(1, '\0'), [&] {
                return Texture{Image::load(m_assets.path(name)), Filter::Pixelated};
            });
        }
        return *m_textures[image];
    }

private:
    Assets& m_assets;
    const TiledMap& m_map;
    std::vector<std::optional<Texture>> m_textures;
};

std::vector<Object> spawnBodies(CollisionModule& collision, const SceneDef& scene, Object root) {
    std::vector<Object> bodies;
    bodies.reserve(scene.bodies.size());
    for (const BodyDef& def : scene.bodies)
        bodies.push_back(collision.spawn(def).setParent(root));
    return bodies;
}

void spawnPictures(Engine& engine, const Level& level, const std::vector<Object>& bodies) {
    const TiledMap& map = level.map;
    std::map<std::pair<std::size_t, std::size_t>, Object> bodyOfSprite;
    for (const TiledObject& object : map.objects)
        if (object.sprite && object.body)
            bodyOfSprite[{object.layer, *object.sprite}] = bodies[*object.body];
    TileTextures textures{engine.assets(), map};
    for (std::size_t index = 0; index < map.layers.size(); ++index) {
        const TiledLayer& layer = map.layers[index];
        if (!layer.visible || layer.sprites.empty())
            continue;
        const int z = -static_cast<int>(map.layers.size() - index);
        auto& picture = engine.scene().spawn(layer.name).setParent(level.root).setZ(z).add<LayerPicture>(layer.opacity);
        for (std::size_t i = 0; i < layer.sprites.size(); ++i) {
            const auto body = bodyOfSprite.find({index, i});
            picture.add(textures[layer.sprites[i].image], layer.sprites[i],
                        body != bodyOfSprite.end() ? body->second : Object{});
        }
    }
}

void spawnScene(CollisionModule& collision, const SceneDef& scene, Object root) {
    spawnBodies(collision, scene, root);
    World& world = collision.world();
    const Vec2 gravity = world.settings().gravity;
    world.setGravity(scene.gravity);
    try {
        world.setWalls(scene.walls);
    } catch (...) {
        world.setGravity(gravity);
        throw;
    }
}

} // namespace

Object Level::object(std::string_view name) const {
    std::string known;
    for (const Object child : root.children()) {
        if (child.name() == name)
            return child;
        if (!child.name().empty())
            known.append(known.empty() ? "; its objects are \"" : ", \"").append(child.name()).append("\"");
    }
    throw Error("level \"" + root.name() + "\" has no object \"" + std::string{name} + "\"" + known);
}

Level spawnLevel(Engine& engine, std::string_view asset) {
    auto& collision = engine.get<CollisionModule>();
    const std::filesystem::path file = fileOf(engine.assets(), asset);
    const LoadOptions options = loadOptions(engine.assets());
    Level level{engine.scene().spawn(std::string{asset}), {}};
    try {
        if (formatOf(file, options) == FileFormat::Tiled) {
            level.map = loadTiled(file, options);
            spawnPictures(engine, level, spawnBodies(collision, level.map.scene, level.root));
        } else {
            spawnScene(collision, loadScene(file, options), level.root);
        }
    } catch (...) {
        level.root.destroy();
        throw;
    }
    return level;
}

} // namespace carom
