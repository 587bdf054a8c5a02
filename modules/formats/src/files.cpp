#include "readers.hpp"

namespace carom {
namespace formats {
namespace {

std::string describe(FileFormat format) {
    constexpr std::array names{"a hitbox file", "a scene file", "an Aseprite export", "a Tiled map",
                               "a PhysicsEditor export"};
    return names.at(static_cast<std::size_t>(format));
}

[[noreturn]] void refuse(const Value& root, FileFormat found, const std::string& wanted) {
    root.fail("this is " + describe(found) + ", not " + wanted);
}

bool isAseprite(const Value& root) {
    const std::vector<Value> frames = root["frames"].members();
    return frames.empty() ? root["frames"] && root["meta"] : static_cast<bool>(frames.front()["frame"]);
}

} // namespace

FileFormat identify(const Value& root) {
    const Value format = root["format"];
    const std::string_view type = root.isXml() ? root.key() : root["type"].raw();
    if (format.raw() == "carom-hitbox" && !root.isXml())
        return FileFormat::Hitbox;
    if (format.raw() == "carom-scene" && !root.isXml())
        return FileFormat::Scene;
    if (type == "map" || (root["orientation"] && root["layers"]))
        return FileFormat::Tiled;
    if (isAseprite(root))
        return FileFormat::Aseprite;
    if (isPhysicsEditor(root))
        return FileFormat::PhysicsEditor;
    if (type == "tileset" || type == "template")
        root.fail("this is a Tiled " + std::string(type) + "; give the map that uses it");
    if (format)
        format.mustBe(R"("carom-hitbox" or "carom-scene")");
    root.fail(R"(unknown format: it has no "format": "carom-hitbox" or "carom-scene", and is no Aseprite export, )"
              "Tiled map or PhysicsEditor export");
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
    case FileFormat::Aseprite:
        return readAseprite(root).hitbox;
    case FileFormat::PhysicsEditor:
        return readPhysicsEditor(root, {});
    default:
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
    default:
        formats::refuse(root, format, "a scene file or a Tiled map");
    }
}

void saveHitbox(const std::filesystem::path& file, const Hitbox& hitbox) {
    writeFile(file, toJson(hitbox));
}

void saveScene(const std::filesystem::path& file, const SceneDef& scene) {
    writeFile(file, toJson(scene));
}

} // namespace carom
