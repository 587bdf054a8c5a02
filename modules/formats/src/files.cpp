#include "readers.hpp"

namespace carom {
namespace formats {
namespace {

std::string describe(FileFormat format) {
    constexpr std::array names{"a hitbox file",          "a scene file",     "an Aseprite export", "a Tiled map",
                               "a PhysicsEditor export", "an Aseprite file", "an LDtk project",    "a texture atlas"};
    return names.at(static_cast<std::size_t>(format));
}

[[noreturn]] void refuse(const Value& root, FileFormat found, const std::string& wanted) {
    root.fail("this is " + describe(found) + ", not " + wanted);
}

/// Aseprite's export follows TexturePacker's format, and adds durations, tags and slices.
std::optional<FileFormat> identifySheet(const Value& root) {
    const std::vector<Value> textures = root["textures"].members();
    if (!textures.empty() && textures.front()["frames"])
        return FileFormat::Atlas;
    const std::vector<Value> frames = root["frames"].members();
    const Value meta = root["meta"];
    if (frames.empty() ? !root["frames"] || !meta : !frames.front()["frame"])
        return std::nullopt;
    const bool isAseprite = meta.anyOf({"frameTags", "slices"}) ||
                            meta["app"].raw().find("aseprite") != std::string::npos ||
                            (!frames.empty() && frames.front()["duration"]);
    return isAseprite ? FileFormat::Aseprite : FileFormat::Atlas;
}

std::optional<AsepriteSheet> readAnySheet(const Value& root, FileFormat format, Pictures pictures) {
    switch (format) {
    case FileFormat::Aseprite:
        return readAsepriteExport(root);
    case FileFormat::AsepriteFile:
        return readAsepriteFile(root, pictures);
    case FileFormat::Atlas:
        return readAtlas(root, {}, pictures);
    default:
        return std::nullopt;
    }
}

} // namespace

FileFormat identify(const Value& root) {
    if (root.is(Kind::Binary))
        return FileFormat::AsepriteFile;
    const Value format = root["format"];
    const std::string_view type = root.isXml() ? root.key() : root["type"].raw();
    if (format.raw() == "carom-hitbox" && !root.isXml())
        return FileFormat::Hitbox;
    if (format.raw() == "carom-scene" && !root.isXml())
        return FileFormat::Scene;
    if (type == "map" || (root["orientation"] && root["layers"]))
        return FileFormat::Tiled;
    if ((root["defs"] && root.anyOf({"levels", "worlds"})) || root["layerInstances"])
        return FileFormat::Ldtk;
    if (const std::optional<FileFormat> sheet = identifySheet(root))
        return *sheet;
    if (isPhysicsEditor(root))
        return FileFormat::PhysicsEditor;
    if (type == "tileset" || type == "template")
        root.fail("this is a Tiled " + std::string(type) + "; give the map that uses it");
    if (format)
        format.mustBe(R"("carom-hitbox" or "carom-scene")");
    root.fail(R"(unknown format: it has no "format": "carom-hitbox" or "carom-scene", and is no Aseprite export, )"
              "texture atlas, Tiled map, LDtk project or PhysicsEditor export");
}

Value openAs(FileFormat format, const std::filesystem::path& file, Loader& loader) {
    const Value root = loader.open(file);
    if (const FileFormat found = identify(root); found != format)
        refuse(root, found, describe(format));
    return root;
}

Hitbox readAnyHitbox(const Value& root) {
    switch (const FileFormat format = identify(root)) {
    case FileFormat::Hitbox:
        return readHitboxFile(root);
    case FileFormat::PhysicsEditor:
        return readPhysicsEditor(root, {});
    default:
        if (const std::optional<AsepriteSheet> sheet = readAnySheet(root, format, Pictures::Skip))
            return sheet->hitbox;
        refuse(root, format, "a hitbox file");
    }
}

} // namespace formats

FileFormat formatOf(const std::filesystem::path& file, const LoadOptions& options) {
    formats::Loader loader(options);
    return formats::identify(loader.open(file));
}

Hitbox loadHitbox(const std::filesystem::path& file, const LoadOptions& options) {
    formats::Loader loader(options);
    return formats::readAnyHitbox(loader.open(file));
}

SceneDef loadScene(const std::filesystem::path& file, const LoadOptions& options) {
    formats::Loader loader(options);
    const formats::Value root = loader.open(file);
    switch (const FileFormat format = formats::identify(root)) {
    case FileFormat::Scene:
        return formats::readSceneFile(root);
    case FileFormat::Tiled:
        return formats::readTiledScene(root);
    case FileFormat::Ldtk:
        return formats::readLdtkScene(root);
    default:
        formats::refuse(root, format, "a scene file, a Tiled map or an LDtk project");
    }
}

AsepriteSheet loadAseprite(const std::filesystem::path& file, const LoadOptions& options) {
    formats::Loader loader(options);
    const formats::Value root = loader.open(file);
    const FileFormat format = formats::identify(root);
    std::optional<AsepriteSheet> sheet = formats::readAnySheet(root, format, formats::Pictures::List);
    if (!sheet)
        formats::refuse(root, format, "an Aseprite export or file");
    return std::move(*sheet);
}

void saveHitbox(const std::filesystem::path& file, const Hitbox& hitbox) {
    writeFile(file, toJson(hitbox));
}

void saveScene(const std::filesystem::path& file, const SceneDef& scene) {
    writeFile(file, toJson(scene));
}

} // namespace carom
