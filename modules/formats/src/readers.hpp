// The reader of each format. Each takes the root of a file that identify() has found to be its own.
#pragma once

#include "document.hpp"

#include <carom/formats/aseprite.hpp>
#include <carom/formats/files.hpp>
#include <carom/formats/physics_editor.hpp>

namespace carom::formats {

[[nodiscard]] FileFormat identify(const Value& root);
/// Opens a file that must have one format.
[[nodiscard]] Value openAs(FileFormat format, const std::filesystem::path& file, Loader& loader);

/// From any format that holds one hitbox.
[[nodiscard]] Hitbox readAnyHitbox(const Value& root);

[[nodiscard]] Hitbox readHitboxFile(const Value& root);
[[nodiscard]] SceneDef readSceneFile(const Value& root);
[[nodiscard]] AsepriteSheet readAsepriteExport(const Value& root);
[[nodiscard]] AsepriteSheet readAsepriteFile(const Value& root, Pictures pictures);
/// The whole canvas of its first frame.
[[nodiscard]] Bitmap readAsepriteImage(const Value& root);
/// With no name, all its sprites.
[[nodiscard]] AsepriteSheet readAtlas(const Value& root, std::string_view name, Pictures pictures);
/// Of a project that has one level.
[[nodiscard]] SceneDef readLdtkScene(const Value& root);
[[nodiscard]] SceneDef readTiledScene(const Value& root);
[[nodiscard]] bool isPhysicsEditor(const Value& root);
[[nodiscard]] Hitbox readPhysicsEditor(const Value& root, const PhysicsEditorChoice& choice);

} // namespace carom::formats
