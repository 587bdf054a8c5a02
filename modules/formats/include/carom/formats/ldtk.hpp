/// Reads LDtk projects, with one world or several, and with their levels inside them or in files of their own.
#pragma once

#include <carom/formats/tiled.hpp>

namespace carom {

/// Which level loadLdtk() reads, and how.
struct LdtkChoice {
    /// Its name, `World/Level` or its iid. It may be left out if the project has only one.
    std::string level{};
    /// Roles by the name of an IntGrid value, a group of values, a layer, an entity or an entity's tag, in place of
    /// those that the names suggest. A value can also be named by its layer and number, as in "Collisions/2".
    std::map<std::string, Role, std::less<>> roles{};
    /// If true, the level lies at its place in its world. Otherwise its top left is (0, 0).
    bool inWorld = false;
};

/// One level in a project's list.
struct LdtkLevel {
    std::string name;  ///< Its identifier.
    std::string world; ///< Empty unless the project has several.
    std::string iid;   ///< The unique id that LDtk gives it. Empty in projects from before LDtk 1.0.
    Rect bounds;       ///< In its world. The levels of a linear layout lie end to end.
};

/// Every level of every world, in the project's order. Throws Error for a bad file.
[[nodiscard]] std::vector<LdtkLevel> ldtkLevels(const std::filesystem::path& file, const LoadOptions& options = {});

/// One level, in the same terms as a Tiled map. An IntGrid layer is a body with a tile grid in which each cell's TileId
/// is its value. Entities are objects, and their fields are properties. It opens no image.
/// Throws Error for a bad or missing file and, listing the levels, if `choice` names none of them.
[[nodiscard]] TiledMap loadLdtk(const std::filesystem::path& file, const LdtkChoice& choice = {},
                                const LoadOptions& options = {});

} // namespace carom
