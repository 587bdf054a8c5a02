#include "loaded_map.hpp"

#include "asset_files.hpp"

namespace carom::priv {
namespace {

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

const Texture& LoadedMap::texture(Assets& assets, std::size_t image) {
    m_textures.resize(map.images.size());
    if (!m_textures[image])
        m_textures[image] = textureOf(assets, map.images[image], map.transparentColors[image]);
    return *m_textures[image];
}

void LoadedMap::loadTextures(Assets& assets, const TiledSprite& sprite) {
    texture(assets, sprite.image);
    if (sprite.frames)
        for (const TiledFrame& frame : *sprite.frames)
            texture(assets, frame.image);
}

void LoadedMap::loadVisibleTextures(Assets& assets) {
    for (const TiledLayer& layer : map.layers)
        for (const TiledSprite& sprite : layer.sprites)
            if (layer.visible)
                loadTextures(assets, sprite);
}

} // namespace carom::priv
