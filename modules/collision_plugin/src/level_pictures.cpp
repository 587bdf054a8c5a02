#include "level_pictures.hpp"

#include "asset_files.hpp"

#include <algorithm>

namespace carom::priv {
namespace {

/// Draws one layer of a map.
class LayerPicture final : public Component {
public:
    LayerPicture(Object object, const TiledLayer& layer)
        : Component(object),
          m_tint(Color{layer.tint.r, layer.tint.g, layer.tint.b, layer.tint.a}.faded(layer.opacity)) {}

    /// With a body, the picture follows that object and goes with it. `pose` is where the file has the body.
    void add(const Texture& texture, const TiledSprite& sprite, Object body, Pose pose) {
        const Rect bounds = sprite.transform.apply(Rect{{}, sprite.source.size()});
        if (m_runs.empty() || body != Object{} || m_runs.back().body != Object{} ||
            m_runs.back().tiles.size() == runLength)
            m_runs.push_back({bounds, body, {}});
        Run& run = m_runs.back();
        run.bounds = {{std::min(run.bounds.min.x, bounds.min.x), std::min(run.bounds.min.y, bounds.min.y)},
                      {std::max(run.bounds.max.x, bounds.max.x), std::max(run.bounds.max.y, bounds.max.y)}};
        run.tiles.push_back(
            {texture, sprite.source, Transform::from(pose).inverse() * sprite.transform, m_tint.faded(sprite.opacity)});
    }

private:
    static constexpr std::size_t runLength = 64;

    struct Tile {
        Texture texture;
        Rect source;
        Transform transform;
        Color tint;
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
                canvas.image(tile.texture, tile.source, placed * tile.transform, tile.tint);
        }
    }

    std::vector<Run> m_runs;
    Color m_tint;
};

/// Smoothing would bleed tiles into their neighbours.
Texture textureOf(Assets& assets, const std::filesystem::path& file, std::optional<Rgba> transparent) {
    std::string key = assetOf(file).append(1, '\0');
    if (transparent)
        key += std::to_string(transparent->r << 16U | transparent->g << 8U | transparent->b);
    const TiledMap map{.scene = {},
                       .bounds = {},
                       .properties = {},
                       .images = {file},
                       .layers = {},
                       .objects = {},
                       .transparentColors = {transparent}};
    return assets.reloadable<Texture>(key, [map](Assets& from) {
        LoadOptions options = loadOptions(from);
        options.loadImage = [&from](const std::filesystem::path& image) {
            from.dependOn(image);
            Image loaded = Image::load(from.path(assetOf(image)));
            return Bitmap{loaded.width, loaded.height, std::move(loaded.rgba)};
        };
        return toTexture(loadMapImage(map, 0, options), Filter::Pixelated);
    });
}

} // namespace

std::vector<std::optional<Texture>> loadTextures(Assets& assets, const TiledMap& map) {
    std::vector<std::optional<Texture>> textures(map.images.size());
    for (const TiledLayer& layer : map.layers)
        for (const TiledSprite& sprite : layer.sprites)
            if (layer.visible && !textures[sprite.image])
                textures[sprite.image] =
                    textureOf(assets, map.images[sprite.image], map.transparentColors[sprite.image]);
    return textures;
}

std::vector<Object> spawnPictures(Object root, const TiledMap& map, const std::vector<std::optional<Texture>>& textures,
                                  const std::vector<Object>& bodies) {
    std::map<std::pair<std::size_t, std::size_t>, std::pair<Object, Pose>> bodyOfSprite;
    for (const TiledObject& object : map.objects)
        if (object.sprite && object.body)
            bodyOfSprite[{object.layer, *object.sprite}] = {bodies[*object.body], object.pose};
    std::vector<Object> pictures;
    for (std::size_t index = 0; index < map.layers.size(); ++index) {
        const TiledLayer& layer = map.layers[index];
        if (!layer.visible || layer.sprites.empty())
            continue;
        const int z = -static_cast<int>(map.layers.size() - index);
        pictures.push_back(root.engine().scene().spawn(layer.name).setParent(root).setZ(z));
        auto& picture = pictures.back().add<LayerPicture>(layer);
        for (std::size_t i = 0; i < layer.sprites.size(); ++i) {
            const auto found = bodyOfSprite.find({index, i});
            const auto [body, pose] = found != bodyOfSprite.end() ? found->second : std::pair<Object, Pose>{};
            picture.add(*textures[layer.sprites[i].image], layer.sprites[i], body, pose);
        }
    }
    return pictures;
}

} // namespace carom::priv
