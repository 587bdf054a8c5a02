/// Hitboxes and sprite sheets from a game's assets.
#include "asset_files.hpp"

#include <carom/collision_plugin/hot_reload.hpp>
#include <carom/formats/atlas.hpp>
#include <carom/formats/physics_editor.hpp>

#include <algorithm>

namespace carom {
namespace {

using namespace priv;

constexpr std::array<std::string_view, 3> sheetEndings{".json", ".aseprite", ".ase"};

/// The names under which the fits of one asset are cached.
struct Fits {
    std::optional<Texture> texture; ///< That they were made from. Assets::add can give the name to another.
    std::map<FitOptions, std::string> names;
    std::size_t count = 0;
};

ImageView viewOf(const Texture& texture) {
    return {texture.image().width, texture.image().height, texture.image().rgba};
}

bool isSheet(std::string_view asset) {
    return std::ranges::count(sheetEndings, endingOf(splitAsset(asset).first)) > 0;
}

std::shared_ptr<const AsepriteSheet> asepriteOf(Assets& assets, std::string_view asset) {
    return assets.reloadable<std::shared_ptr<const AsepriteSheet>>(asset, [name = std::string{asset}](Assets& from) {
        const auto [file, sprite] = splitAsset(name);
        return std::make_shared<const AsepriteSheet>(
            sprite.empty() ? loadAseprite(fileOf(from, file), loadOptions(from))
                           : loadAtlasSprite(fileOf(from, file), sprite, loadOptions(from)));
    });
}

/// HotReload knows a hitbox again after setters such as Hitbox::as by the children that they share, so it needs some.
Hitbox withChildren(const Hitbox& hitbox) {
    HitboxNode root = hitbox.node();
    const auto* const branch = std::get_if<Group>(&root.content);
    if (branch != nullptr ? !branch->children.empty() : !std::holds_alternative<Shape>(root.content))
        return hitbox;
    root.content = Group{{Hitbox(HitboxNode{root.content})}};
    return Hitbox(std::move(root));
}

Hitbox cachedHitbox(Engine& engine, std::string_view name, std::function<Hitbox(Assets&)> make) {
    const bool isWatched = engine.find<HotReload>() != nullptr;
    return engine.assets().reloadable<Hitbox>(name, [isWatched, make = std::move(make)](Assets& from) {
        return isWatched ? withChildren(make(from)) : make(from);
    });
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
    const std::shared_ptr<const AsepriteSheet> loaded = asepriteOf(assets, asset);
    const AsepriteSheet& sheet = *loaded;
    std::vector<SpriteFrame> frames;
    frames.reserve(sheet.frames.size());
    for (const AsepriteFrame& frame : sheet.frames)
        frames.push_back({frame.source, frame.offset, frame.duration});
    std::vector<SpriteClip> clips(sheet.clips.size());
    std::ranges::transform(sheet.clips, clips.begin(), spriteClipOf);
    const Texture texture =
        sheet.image.empty() ? toTexture(sheet.pixels, assets.filter()) : assets.texture(assetOf(sheet.image));
    return {texture, sheet.frames.front().canvasSize, std::move(frames), std::move(clips)};
}

/// A sheet may be larger than a mask can be.
PixelMask maskOf(const Image& sheet, const Rect& region, int alpha) {
    Image frame{static_cast<int>(region.size().x), static_cast<int>(region.size().y)};
    for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) {
            const Color color = sheet.pixel(static_cast<int>(region.min.x) + x, static_cast<int>(region.min.y) + y);
            frame.rgba.insert(frame.rgba.end(), {color.r, color.g, color.b, color.a});
        }
    }
    return PixelMask{{frame.width, frame.height, frame.rgba}, alpha};
}

Hitbox fitFrames(const AsepriteSheet& sheet, const Texture& texture, const FitOptions& options) {
    if (options.sheet)
        throw Error("the file has its own frames, so FitOptions::sheet must be unset");
    std::vector<HitboxFrame> frames;
    for (const auto& [source, offset, canvasSize, duration] : sheet.frames) {
        const PixelMask mask = maskOf(texture.image(), source, options.alpha);
        frames.push_back({mask.solidCount() > 0 ? fit(mask, options).hitbox.at(offset) : Hitbox{}, duration});
    }
    const bool isAnimated = std::holds_alternative<Animation>(sheet.hitbox.node().content);
    return isAnimated ? animated(std::move(frames), sheet.clips) : group({frames.front().hitbox});
}

Hitbox fitAsset(Assets& assets, const std::string& asset, const FitOptions& options) {
    const std::shared_ptr<const AsepriteSheet> sheet = isSheet(asset) ? asepriteOf(assets, asset) : nullptr;
    const Texture texture = sheet ? assets.sheet(asset).texture() : assets.texture(asset);
    try {
        return sheet ? fitFrames(*sheet, texture, options) : fit(viewOf(texture), options).hitbox;
    } catch (const Error& error) {
        throw Error(asset + ": " + error.what());
    }
}

} // namespace

void CollisionModule::addAsepriteReader() {
    Assets& assets = engine().assets();
    for (const std::string_view ending : sheetEndings)
        assets.addSheetReader(ending, [&assets](std::string_view asset) { return spriteSheetOf(assets, asset); });
}

Hitbox CollisionModule::fit(std::string_view asset, const FitOptions& options) {
    Assets& assets = engine().assets();
    Fits& fits = *assets.cached<std::shared_ptr<Fits>>(asset, std::make_shared<Fits>);
    if (const auto texture = isSheet(asset) ? std::nullopt : std::optional(assets.texture(asset));
        fits.texture != texture)
        fits = {texture, {}, fits.count};
    auto known = fits.names.lower_bound(options);
    const bool isKnown = known != fits.names.end() && known->first == options;
    const std::string name =
        isKnown ? known->second : std::string{asset}.append(1, '\0').append(std::to_string(fits.count++));
    Hitbox hitbox = cachedHitbox(
        engine(), name, [file = std::string{asset}, options](Assets& from) { return fitAsset(from, file, options); });
    fits.names.emplace_hint(known, options, name);
    return hitbox;
}

Hitbox CollisionModule::load(std::string_view asset) {
    return cachedHitbox(engine(), asset, [name = std::string{asset}](Assets& from) {
        const bool isPicture = !splitAsset(name).second.empty() || endingOf(name).starts_with(".ase");
        return isPicture ? asepriteOf(from, name)->hitbox : loadHitbox(fileOf(from, name), loadOptions(from));
    });
}

Hitbox CollisionModule::load(std::string_view asset, std::string_view body, std::string_view picture) {
    const std::string key = std::string{asset}.append(1, '\0').append(body).append(1, '\0').append(picture);
    return cachedHitbox(
        engine(), key,
        [file = std::string{asset}, name = std::string{body}, image = std::string{picture}](Assets& from) {
            return loadPhysicsEditor(fileOf(from, file), {name, from.texture(image).size()}, loadOptions(from));
        });
}

Object CollisionModule::spawnSprite(std::string_view asset, Vec2 position, BodyType type) {
    const SpriteSheet sheet = engine().assets().sheet(asset);
    const Hitbox hitbox = isSheet(asset) ? load(asset) : fit(asset);
    const Vec2 middle = sheet.size() / 2;
    const Vec2 origin = isSheet(asset) ? asepriteOf(engine().assets(), asset)->pivot.value_or(middle) : middle;
    const Object object =
        spawn({.name = std::string{asset}, .type = type, .hitbox = hitbox, .position = position, .origin = origin});
    object.add<Sprite>(sheet);
    return object;
}

} // namespace carom
