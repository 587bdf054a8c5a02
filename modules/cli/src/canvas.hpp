// Anti-aliased drawing in memory.
#pragma once

#include <carom/collision/hitbox.hpp>
#include <carom/formats/options.hpp>

namespace carom::cli {

struct Color {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
    std::uint8_t alpha = 255;

    [[nodiscard]] Color withAlpha(std::uint8_t value) const { return {red, green, blue, value}; }
};

/// An opaque picture of a rectangle of the world. Shapes are in world pixels; line widths in the picture's own.
class Canvas {
public:
    /// Shows `area` at `zoom` picture pixels to a world pixel. Throws Error if that is past carom::limits.
    Canvas(const Rect& area, float zoom, Color background = {28, 30, 38});

    /// The zoom at which the longer side of `area` takes at most `pixels`: a whole number, if it is 1 or more.
    [[nodiscard]] static float zoomToFit(const Rect& area, int pixels);

    void fill(const Shape& shape, Color color);
    /// A Segment gives a line.
    void stroke(const Shape& shape, Color color, float width = 1);
    void polyline(std::span<const Vec2> points, Color color, float width = 1);
    /// A see-through fill and an outline, in the colour of the piece's role.
    void draw(const Piece& piece);
    /// `transform` maps pixels counted from the top left of `source` to the world.
    void draw(const Bitmap& image, const Rect& source, const Transform& transform = {}, float opacity = 1,
              Rgba tint = {});

    [[nodiscard]] const Bitmap& bitmap() const { return m_bitmap; }

private:
    void paint(const Shape& shape, Color color, std::optional<float> lineWidth);
    void blend(int x, int y, Color color, float coverage);

    Bitmap m_bitmap;
    Vec2 m_corner;
    float m_zoom;
};

} // namespace carom::cli
