// The objects of a map that refer to its bodies: joints, and bodies that ignore others.
#pragma once

#include "level_draft.hpp"
#include "tiled/properties.hpp"

namespace carom::formats::tiled {

inline constexpr const char* ignoredBodiesKey = "ignoredbodies";

/// It waits until the whole map is read, since its bodies may come after it.
struct Link {
    std::size_t object = 0; ///< In TiledMap::objects.
    Value source;
    Properties settings;              ///< As in Annotation.
    std::optional<JointType> joint{}; ///< None for a body that ignores others.
};

/// Nothing for an object that is no joint; with a warning, if it has the property "joint" all the same.
[[nodiscard]] std::optional<JointType> jointTypeOf(const Properties& settings, bool isPointOrLine);

/// Throws Error, naming the object, for a bad value or a body that cannot be found.
void addLinks(std::span<const Link> links, LevelDraft& draft);

} // namespace carom::formats::tiled
