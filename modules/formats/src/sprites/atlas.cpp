#include "disk.hpp"
#include "drawn.hpp"
#include "readers.hpp"
#include "sprites/sheet.hpp"
#include "text.hpp"

#include <carom/formats/atlas.hpp>

#include <algorithm>

namespace carom {
namespace formats {
namespace {

struct PackedSprite : AtlasSprite {
    Value value;
};

PackedSprite readPackedSprite(const Value& value, const std::filesystem::path& image) {
    PackedSprite sprite{{std::string(value["filename"] ? value["filename"].raw() : value.key()), image}, value};
    PixelRect stored = readPixelRect(value.at("frame"));
    const Vec2 trimmedSize = toVec2(stored.width, stored.height);
    sprite.rotated = value["rotated"].boolean(false);
    if (sprite.rotated)
        std::swap(stored.width, stored.height);
    sprite.source = toRect(stored);
    if (value["trimmed"].boolean(true))
        sprite.offset = value["spriteSourceSize"].vector();
    sprite.size = value["sourceSize"] ? value["sourceSize"].vector("w", "h") : sprite.offset + trimmedSize;
    if (const Value pivot = value.anyOf({"pivot", "anchor"}); pivot.is(Kind::Object))
        sprite.pivot = Vec2{pivot.vector().x * sprite.size.x, pivot.vector().y * sprite.size.y};
    return sprite;
}

void addSpritesOf(const Value& root, std::vector<PackedSprite>& sprites) {
    for (const Value& sheet : root["textures"] ? root["textures"].items() : std::vector{root}) {
        const std::filesystem::path image = sheetNamedBy(sheet["image"] ? sheet["image"] : root["meta"]["image"], root);
        for (const Value& frame : sheet.at("frames").members()) {
            if (sprites.size() == limits::hitboxNodes)
                frame.fail("the atlas has more than the limit of " + std::to_string(limits::hitboxNodes) + " sprites");
            sprites.push_back(readPackedSprite(frame, image));
        }
    }
}

/// TexturePacker can write a file for each sheet, each of which names all the others. A game may not ship all.
void addRelatedSprites(const Value& root, std::vector<PackedSprite>& sprites) {
    std::set<std::filesystem::path> seen{root.file().lexically_normal()};
    for (const Value& related : root["meta"]["related_multi_packs"].items())
        if (const Value other = seen.insert(related.path()).second
                                    ? related.orElse(Value{}, [&] { return root.loader().follow(related); })
                                    : Value{})
            addSpritesOf(other, sprites);
}

std::optional<PackedSprite> findSprite(const std::vector<PackedSprite>& sprites, std::string_view name) {
    auto found = std::ranges::find(sprites, name, &AtlasSprite::name);
    if (found == sprites.end())
        found = std::ranges::find(sprites, name, [](const AtlasSprite& sprite) {
            return std::string_view(sprite.name).substr(0, sprite.name.rfind('.'));
        });
    return found != sprites.end() ? std::optional(*found) : std::nullopt;
}

PackedSprite chooseSprite(const Value& root, std::vector<PackedSprite> sprites, std::string_view name) {
    if (!findSprite(sprites, name))
        addRelatedSprites(root, sprites);
    if (const std::optional<PackedSprite> found = findSprite(sprites, name))
        return *found;
    std::vector<std::string> names(sprites.size());
    std::ranges::transform(sprites, names.begin(), &AtlasSprite::name);
    root.fail("the atlas has no sprite " + cited(name) + "; it has " + listed(names));
}

/// The frames stay on the atlas's own sheet if they are all upright on one, and are otherwise copied to a new one.
AsepriteSheet planSheet(const std::vector<PackedSprite>& sprites, Pictures pictures, const Value& root) {
    AsepriteSheet sheet{.image = sprites.front().image, .pivot = sprites.front().pivot};
    for (const PackedSprite& sprite : sprites) {
        const Vec2 size = sprite.source.size();
        root.loader().claimCells(static_cast<int>(size.x), static_cast<int>(size.y), sprite.value);
        const Vec2 upright = sprite.rotated ? Vec2{size.y, size.x} : size;
        sheet.frames.push_back({{sprite.source.min, sprite.source.min + upright}, sprite.offset, sprite.size, 0.1F});
        if (sprite.value["triangles"])
            root.warn("the sprites are packed as polygons, so a frame may hold pixels of its neighbours; set "
                      "\"Algorithm\" to \"MaxRects\" and \"Trim mode\" to \"Trim\"");
        if (sprite.rotated || sprite.image != sheet.image)
            sheet.image.clear();
    }
    if (sheet.image.empty() && pictures == Pictures::List)
        sheet.pixels = root.blame([&] { return layOutSheet(sheet.frames); });
    return sheet;
}

} // namespace

AsepriteSheet readAtlas(const Value& root, std::string_view name, Pictures pictures) {
    std::vector<PackedSprite> sprites;
    addSpritesOf(root, sprites);
    if (!name.empty())
        sprites = {chooseSprite(root, sprites, name)};
    if (sprites.empty())
        root.fail("the atlas has no sprites");
    AsepriteSheet sheet = planSheet(sprites, pictures, root);
    FrameParts parts(sprites.size(), root);
    Bitmap image;
    for (std::size_t i = 0; i < sprites.size(); ++i) {
        const PackedSprite& sprite = sprites[i];
        if (i == 0 || sprite.image != sprites[i - 1].image) {
            image = root.loader().image(sprite.image, sprite.value);
            root.loader().claimValues(image.rgba.size() / 256, sprite.value);
        }
        const Bitmap picture = sprite.value.blame([&] { return cutOut(image, sprite.source, sprite.rotated); });
        if (sheet.pixels.width > 0)
            paste(picture, sheet.frames[i].source.min, sheet.pixels);
        if (const auto fitted = sprite.value.blame([&] { return fitPixels(picture, sprite.offset); }))
            parts.add(i, *fitted);
    }
    if (parts.isEmpty())
        root.warn("there are no solid pixels, so there is nothing to collide with");
    sheet.hitbox = name.empty() ? parts.animation(sheet) : parts.frame(0);
    return sheet;
}

} // namespace formats

std::vector<AtlasSprite> atlasSprites(const std::filesystem::path& file, const LoadOptions& options) {
    formats::Loader loader(options);
    const formats::Value root = formats::openAs(FileFormat::Atlas, file, loader);
    std::vector<formats::PackedSprite> sprites;
    formats::addSpritesOf(root, sprites);
    formats::addRelatedSprites(root, sprites);
    return {sprites.begin(), sprites.end()};
}

AsepriteSheet loadAtlasSprite(const std::filesystem::path& file, std::string_view name, const LoadOptions& options) {
    formats::Loader loader(options);
    return formats::readAtlas(formats::openAs(FileFormat::Atlas, file, loader), name, formats::Pictures::List);
}

} // namespace carom
