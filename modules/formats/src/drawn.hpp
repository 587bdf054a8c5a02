// What the importers share: turning names and outlines, as artists give them, into hitboxes.
#pragma once

#include "document.hpp"

#include <carom/collision/hitbox.hpp>

namespace carom::formats {

[[nodiscard]] inline Vec2 toVec2(int x, int y) {
    return {static_cast<float>(x), static_cast<float>(y)};
}

/// Around both.
[[nodiscard]] Rect united(const Rect& a, const Rect& b);

/// From "#AARRGGBB" or "#RRGGBB", with or without the "#". Nothing if it is absent or, with a warning, no colour.
[[nodiscard]] std::optional<Rgba> readColor(const Value& value);

/// The runs of letters in a name, in lower case. A capital after a small letter starts a new one.
[[nodiscard]] std::vector<std::string> wordsOf(std::string_view name);

/// The roles that the words of a name stand for, such as Hurt in "head_hurtbox"; nothing if there are none.
[[nodiscard]] std::optional<Role> roleNamedIn(std::string_view name);

/// A part whose path is `name`: each `/` in it makes a group.
[[nodiscard]] Hitbox makePart(HitboxNode node, std::string_view name, const Value& source);

/// The only child, or a group of them.
[[nodiscard]] HitboxNode joined(std::vector<Hitbox> children);

/// An open line; nothing if it has no length.
[[nodiscard]] std::optional<HitboxNode> polyline(const std::vector<Vec2>& points, const Value& source);

/// The inside of a closed outline or, if it has no area, the line that editors draw for it. They also allow one that
/// crosses itself: it gets a warning, and is filled as they draw it, by the even-odd rule. Past
/// limits::crossingOutlinePoints it is left hollow.
[[nodiscard]] std::optional<HitboxNode> filledOutline(const std::vector<Vec2>& points, const Value& source);

/// Pairs of numbers from a text, whatever commas, spaces and braces lie between them.
[[nodiscard]] std::vector<Vec2> pointsInText(const Value& value);

/// From a list of objects with `x` and `y`.
[[nodiscard]] std::vector<Vec2> pointsInList(const Value& list);

} // namespace carom::formats
