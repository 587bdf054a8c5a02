/// Between the engine's assets and the file readers.
#pragma once

#include <carom/engine/assets.hpp>
#include <carom/formats/files.hpp>

#include <algorithm>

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

/// The ending of a file's name, from its dot, in small letters.
inline std::string endingOf(std::string_view file) {
    std::string ending(file.substr(std::min(file.rfind('.'), file.size())));
    std::ranges::transform(ending, ending.begin(), [](char letter) {
        return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    });
    return ending;
}

/// The file, and the sprite or level in it, of a name such as "atlas.json#ship" or "world.ldtk#Cave".
inline std::pair<std::string_view, std::string_view> splitAsset(std::string_view asset) {
    for (std::size_t mark = asset.find('#'); mark != std::string_view::npos; mark = asset.find('#', mark + 1))
        if (const std::string ending = endingOf(asset.substr(0, mark)); ending == ".json" || ending == ".ldtk")
            return {asset.substr(0, mark), asset.substr(mark + 1)};
    return {asset, {}};
}

inline Texture toTexture(Bitmap bitmap, Filter filter) {
    return Texture{{bitmap.width, bitmap.height, std::move(bitmap.rgba)}, filter};
}

/// Lets a reader have images through the cache, and tells the cache which files it reads.
inline LoadOptions loadOptions(Assets& assets) {
    return {.loadImage =
                [&assets](const std::filesystem::path& file) {
                    assets.dependOn(file);
                    const Texture texture = assets.texture(assetOf(file));
                    return Bitmap{texture.image().width, texture.image().height, texture.image().rgba};
                },
            .readFile =
                [&assets](const std::filesystem::path& file) {
                    assets.dependOn(file);
                    return readFile(file);
                }};
}

} // namespace carom::priv
