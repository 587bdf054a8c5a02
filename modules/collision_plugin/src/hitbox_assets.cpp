/// Hitboxes and sprite sheets from a game's assets.
#include "asset_files.hpp"

#include <carom/collision_plugin/collision_module.hpp>
#include <carom/formats/aseprite.hpp>
#include <carom/formats/files.hpp>
#include <carom/formats/physics_editor.hpp>

#include <algorithm>

namespace carom {
namespace {

using namespace priv;

/// The fits of one asset.
struct Fits {
    std::optional<Texture> texture; ///< That they were made from. Assets::add can give the name to another.
    std::map<FitOptions, Hitbox> hitboxes;
};

ImageView viewOf(const Texture& texture) {
    return {texture.image().width, texture.image().height, texture.image().rgba};
}

bool isJson(std::string_view asset) {
    return asset.ends_with(".json") || asset.ends_with(".JSON");
}

const AsepriteSheet& asepriteOf(Assets& assets, std::string_view asset) {
    return assets.cached<AsepriteSheet>(asset,
                                        [&] { return loadAseprite(fileOf(assets, asset), loadOptions(assets)); });
}

/// Spells out the frames that a hitbox's clip shows.
SpriteClip spriteClipOf(const Clip& clip) {
    constexpr std::size_t mostFrames = 1'000'000; // A clip that is longer than this loops instead.
    using enum ClipDirection;
    const std::size_t length = clip.last - clip.first + 1;
    const bool bounces = (clip.direction == PingPong || clip.direction == PingPongReverse) && length > 1;
    SpriteClip result{clip.name, {}, clip.repeat == 0 || clip.repeat > mostFrames / length};
    const unsigned passes = !result.loop ? clip.repeat : bounces ? 2 : 1;
    bool backwards = clip.direction == Reverse || clip.direction == PingPongReverse;
    for (unsigned pass = 0; pass < passes; ++pass, backwards = backwards != bounces)
        for (std::size_t i = bounces && pass > 0 ? 1 : 0; i < length; ++i)
            result.frames.push_back(backwards ? clip.last - i : clip.first + i);
    if (bounces && result.loop)
        result.frames.pop_back();
    return result;
}

SpriteSheet spriteSheetOf(Assets& assets, std::string_view asset) {
    const AsepriteSheet& sheet = asepriteOf(assets, asset);
    std::vector<SpriteFrame> frames;
    frames.reserve(sheet.frames.size());
    for (const AsepriteFrame& frame : sheet.frames)
        frames.push_back({frame.source, frame.offset, frame.duration});
    std::vector<SpriteClip> clips(sheet.clips.size());
    std::ranges::transform(sheet.clips, clips.begin(), spriteClipOf);
    return {assets.texture(assetOf(sheet.image)), sheet.frames.front().canvasSize, std::move(frames), std::move(clips)};
}

Hitbox fitFrames(const AsepriteSheet& sheet, const Texture& texture, const FitOptions& options) {
    if (options.sheet)
        throw Error("an Aseprite export has its own frames, so FitOptions::sheet must be unset");
    const PixelMask whole{viewOf(texture), options.alpha};
    std::vector<HitboxFrame> frames;
    for (const auto& [source, offset, canvasSize, duration] : sheet.frames) {
        const PixelMask mask = whole.cropped({static_cast<int>(source.min.x), static_cast<int>(source.min.y),
                                              static_cast<int>(source.size().x), static_cast<int>(source.size().y)});
        frames.push_back({mask.solidCount() > 0 ? fit(mask, options).hitbox.at(offset) : Hitbox{}, duration});
    }
    return animated(std::move(frames), sheet.clips);
}

} // namespace

void CollisionModule::addAsepriteReader() {
    Assets& assets = engine().assets();
    assets.addSheetReader(".json", [&assets](std::string_view asset) { return spriteSheetOf(assets, asset); });
}

Hitbox CollisionModule::fit(std::string_view asset, const FitOptions& options) {
    Assets& assets = engine().assets();
    const AsepriteSheet* sheet = isJson(asset) ? &asepriteOf(assets, asset) : nullptr;
    const Texture texture = sheet != nullptr ? assets.sheet(asset).texture() : assets.texture(asset);
    Fits& fits = *assets.cached<std::shared_ptr<Fits>>(asset, std::make_shared<Fits>);
    if (fits.texture != texture)
        fits = {texture, {}};
    const auto known = fits.hitboxes.lower_bound(options);
    if (known != fits.hitboxes.end() && known->first == options)
        return known->second;
    try {
        Hitbox hitbox =
            sheet != nullptr ? fitFrames(*sheet, texture, options) : carom::fit(viewOf(texture), options).hitbox;
        fits.hitboxes.emplace_hint(known, options, hitbox);
        return hitbox;
    } catch (const Error& error) {
        throw Error(std::string{asset} + ": " + error.what());
    }
}

Hitbox CollisionModule::load(std::string_view asset) {
    Assets& assets = engine().assets();
    return assets.cached<Hitbox>(asset, [&] { return loadHitbox(fileOf(assets, asset), loadOptions(assets)); });
}

Hitbox CollisionModule::load(std::string_view asset, std::string_view body, std::string_view picture) {
    Assets& assets = engine().assets();
    const std::string key = std::string{asset}.append(1, '\0').append(body).append(1, '\0').append(picture);
    return assets.cached<Hitbox>(key, [&] {
        return loadPhysicsEditor(fileOf(assets, asset), {std::string{body}, assets.texture(picture).size()});
    });
}

} // namespace carom
