// The objects of a layer or of a tile's collision editor, and their shapes.
#pragma once

#include "tiled/traits.hpp"

namespace carom::formats::tiled {

/// The root of a tileset or template that `reference` names; `type` says which is wanted.
[[nodiscard]] Value followTo(std::string_view type, const Value& reference);

/// From the coordinates in which an isometric map stores its objects to the screen.
[[nodiscard]] Transform isometricProjection(Vec2 tileSize, int mapRows);

/// An object with its template worked in.
class Object {
public:
    explicit Object(const Value& instance);

    [[nodiscard]] const Value& source() const { return m_instance; }
    /// Its own, or else its template's.
    [[nodiscard]] Value operator[](std::string_view key) const;
    /// The root of its template, if its tile is numbered by the template's tileset.
    [[nodiscard]] Value templateOfTile() const { return m_instance["gid"] ? Value{} : m_template; }

    /// False, with a warning, if its place, size or outline has a "nan" or the like, as Tiled sometimes saves them.
    [[nodiscard]] bool isUsable() const;
    /// Its own over its template's, without the defaults of its class.
    [[nodiscard]] Annotation annotation() const;
    /// A rectangle of no size is a point too.
    [[nodiscard]] bool isPointOrLine() const;
    /// A side is negative if it was drawn backwards.
    [[nodiscard]] Vec2 size() const;
    /// Its anchor and rotation on the screen.
    [[nodiscard]] Pose pose(const Transform& projection) const;
    /// The corners of a polygon or polyline, from its anchor; none for any other object.
    [[nodiscard]] std::vector<Vec2> points() const;
    /// `transform` maps from its anchor, before any projection. Nothing for a point or a text, nor,
    /// with a warning, for a shape that has shrunk to nothing.
    [[nodiscard]] std::optional<HitboxNode> shape(const Transform& transform) const;

private:
    [[nodiscard]] std::optional<HitboxNode> drawnShape(Transform transform) const;

    Value m_instance;
    Value m_template;
    Value m_defaults;
    Value m_form; ///< Such as its "ellipse"; absent for a rectangle.
};

/// The rectangle from (0, 0) to `size`, mapped. Nothing if it is a point.
[[nodiscard]] std::optional<HitboxNode> rectangle(Vec2 size, const Transform& transform, const Value& source);
/// The ellipse inside that rectangle.
[[nodiscard]] std::optional<HitboxNode> ellipse(Vec2 size, const Transform& transform, const Value& source);

} // namespace carom::formats::tiled
