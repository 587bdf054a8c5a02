// Custom properties in all their forms, and the classes of a Tiled project, which give them defaults.
#pragma once

#include "document.hpp"

namespace carom::formats::tiled {

/// A property, or a member of a class property at any depth.
struct Property {
    std::string name;  ///< Its own, without those of the properties around it. Empty inside a list.
    std::string text;  ///< The items of a list are joined by commas.
    std::size_t depth; ///< 0 unless it is a member.
    Value source;

    /// True if the map says that it holds the id of an object, or a list of them.
    [[nodiscard]] bool refersToObjects() const;
};

/// By full name, such as "fixture.friction".
using Properties = std::map<std::string, Property>;

/// In lower case, with nothing between its words: one_way, oneWay and One Way are the same.
[[nodiscard]] std::string squeezed(std::string_view name);

/// From true or false, yes or no, 1 or 0.
[[nodiscard]] std::optional<bool> parseBool(std::string_view text);

/// From two numbers, as in "40, 0".
[[nodiscard]] std::optional<Vec2> parsePair(std::string_view text);

/// `holder` is an owner's "properties", and may be absent.
[[nodiscard]] Properties readProperties(const Value& holder);

/// Throws Error if LoadOptions::tiledProject is set, and is missing or no project.
void checkProject(Loader& loader);

/// The members of a class, with their defaults. There are none unless LoadOptions::tiledProject has the class.
[[nodiscard]] Properties classDefaults(std::string_view type, Loader& loader);

} // namespace carom::formats::tiled
