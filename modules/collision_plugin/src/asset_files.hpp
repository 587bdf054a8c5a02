/// Between the engine's assets and the file readers.
#pragma once

#include <carom/engine/assets.hpp>
#include <carom/formats/options.hpp>

namespace carom::priv {

inline std::filesystem::path fileOf(const Assets& assets, std::string_view asset) {
    const std::string path = assets.path(asset);
    return std::u8string{path.begin(), path.end()};
}

/// The asset name that stands for a file.
inline std::string assetOf(const std::filesystem::path& file) {
    const std::u8string path = std::filesystem::absolute(file).lexically_normal().u8string();
    return {path.begin(), path.end()};
}

/// Lets a reader have images through the cache.
inline LoadOptions loadOptions(Assets& assets) {
    return {.loadImage = [&assets](const std::filesystem::path& file) {
        const Texture texture = assets.texture(assetOf(file));
        return Bitmap{texture.image().width, texture.image().height, texture.image().rgba};
    }};
}

} // namespace carom::priv
