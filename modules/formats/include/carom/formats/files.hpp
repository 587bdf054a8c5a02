/// Loads hitboxes and scenes from any supported file, and saves them in Carom's own formats.
/// Readers throw Error naming the file, any file that referred to it, the place in it and the cause.
#pragma once

#include <carom/collision/body.hpp>
#include <carom/formats/options.hpp>

namespace carom {

/// The kinds of file that Carom reads.
enum class FileFormat : std::uint8_t {
    Hitbox,        ///< Carom's own `*.hitbox.json`.
    Scene,         ///< Carom's own `*.scene.json`.
    Aseprite,      ///< A sprite sheet's JSON.
    Tiled,         ///< A map, as XML or JSON.
    PhysicsEditor, ///< An export, as JSON, XML or plist.
    AsepriteFile,  ///< Aseprite's own `.aseprite` or `.ase`.
    Ldtk,          ///< A project.
    Atlas          ///< A texture atlas in TexturePacker's JSON.
};

/// Judges by content, never by name. Throws Error if the file is none of these.
[[nodiscard]] FileFormat formatOf(const std::filesystem::path& file, const LoadOptions& options = {});

/// Reads a hitbox file, an Aseprite file or export, all the sprites of an atlas as an animation, or a PhysicsEditor
/// export that has one body.
[[nodiscard]] Hitbox loadHitbox(const std::filesystem::path& file, const LoadOptions& options = {});

/// Reads a scene file, a Tiled map or an LDtk project that has one level.
/// Bodies that name the same hitbox file share one Hitbox.
[[nodiscard]] SceneDef loadScene(const std::filesystem::path& file, const LoadOptions& options = {});

/// The text of a hitbox file. Loading it gives an equal Hitbox. Throws Error for a name that is not UTF-8.
[[nodiscard]] std::string toJson(const Hitbox& hitbox);

/// The text of a self-contained scene file. Loading it gives an equal SceneDef, except for HitRules::owner, since a
/// handle means nothing in another world. Throws Error for a number that is not finite, a name that is not UTF-8, or a
/// joint that no world would take.
[[nodiscard]] std::string toJson(const SceneDef& scene);

/// A file's bytes. Throws Error, naming the file, if it cannot be read or is past carom::limits.
[[nodiscard]] std::string readFile(const std::filesystem::path& file);

/// Creates or replaces a file in one move. On failure it throws Error, and an existing file is left as it was.
void writeFile(const std::filesystem::path& file, std::string_view bytes);

/// Writes toJson() with writeFile().
void saveHitbox(const std::filesystem::path& file, const Hitbox& hitbox);
/// Writes toJson() with writeFile().
void saveScene(const std::filesystem::path& file, const SceneDef& scene);

} // namespace carom
