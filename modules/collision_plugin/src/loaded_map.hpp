/// A map with the textures of its images.
#pragma once

#include <carom/engine/engine.hpp>
#include <carom/formats/tiled.hpp>

namespace carom::priv {

/// A level's layers and its snapshots share it. It only ever gains tiles and textures.
class LoadedMap {
public:
    TiledMap map; ///< Of a scene file, it has only the scene.

    // These load what they need, and throw Error for an image that is missing.

    const Texture& texture(Assets& assets, std::size_t image);
    void loadTextures(Assets& assets, const TiledSprite& sprite);
    void loadVisibleTextures(Assets& assets);

private:
    std::vector<std::optional<Texture>> m_textures;
};

} // namespace carom::priv
