// An LDtk project: its levels and definitions. The keys are those of LDtk's docs/JSON_DOC.md.
#pragma once

#include "level_draft.hpp"
#include "tiled/traits.hpp"

#include <carom/formats/ldtk.hpp>

namespace carom::formats::ldtk {

/// LDtk writes null for what is not there.
[[nodiscard]] inline Value given(const Value& value) {
    return value.is(Kind::Null) ? Value{} : value;
}

struct LevelEntry : LdtkLevel {
    Value value;
};

[[nodiscard]] std::vector<LevelEntry> levelsOf(const Value& root);

/// One level of a project while it is being read.
class Draft : public LevelDraft {
public:
    Draft(const Value& root, const LdtkChoice& choice, Pictures wanted);

    /// From the project's "layers", "entities" or "tilesets". Absent if it has no such one.
    [[nodiscard]] Value definition(std::string_view kind, const Value& uid) const;
    /// A sprite of part of a tileset, or of any image. Nothing if pictures are not wanted or there is no image file.
    [[nodiscard]] std::optional<TiledSprite> spriteFrom(const Value& path, const Rect& source);
    /// The role that the game gives to a name, if it does, and else what its words say.
    [[nodiscard]] tiled::Traits traitsOf(std::string_view name) const;
    [[nodiscard]] std::optional<Role> chosenRole(std::string_view name) const;

private:
    void checkChosenNames() const;

    Value m_root;
    const LdtkChoice& m_choice;
    std::map<std::pair<std::string_view, std::string_view>, Value> m_definitions;
};

/// Where a layer lies, and the side of its cells.
struct LayerGrid {
    Vec2 corner;
    float cell = 0;
};

/// The fields of a level or an entity.
[[nodiscard]] tiled::Properties readFields(const Value& owner);

void readEntities(const Value& layer, const LayerGrid& grid, Draft& draft);

} // namespace carom::formats::ldtk
