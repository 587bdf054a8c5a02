/// Drawing. Lengths are pixels of the current space.
#pragma once

#include <carom/core/transform.hpp>
#include <carom/engine/texture.hpp>

#include <span>
#include <string_view>

namespace sf {
class Drawable;
} // namespace sf

namespace carom {

struct SfmlEffect;

/// The coordinates in which a Canvas draws.
enum class Space : std::uint8_t {
    World, ///< Seen through the camera.
    Screen ///< From (0, 0) to EngineConfig::size, whatever the camera and the window's size.
};

/// How what is drawn combines with what is already there.
enum class Blend : std::uint8_t {
    Alpha, ///< It covers what is there, as far as it is opaque.
    Add    ///< For light: it only brightens.
};

/// Where a line of text lies against its position.
enum class Align : std::uint8_t {
    Left,   ///< The line starts at the position.
    Center, ///< Its middle is at the position.
    Right   ///< It ends at the position.
};

/// How Canvas::text draws.
struct TextStyle {
    float size = 16;           ///< From one line to the next. A character is half as wide, and a capital 0.6 as tall.
    Color color{};             ///< White by default.
    Align align = Align::Left; ///< Of each line, about the position.
};

/// The width and height of text as Canvas::text draws it.
[[nodiscard]] Vec2 textSize(std::string_view text, float size = TextStyle{}.size);

/// What draw calls are given; valid during the call, which starts in Space::World with Blend::Alpha.
/// Later things cover earlier ones. Things in a row that share a texture and a blend go out as one batch, and all
/// lines and shapes share one texture. What is out of view costs little.
class Canvas {
public:
    struct Data; ///< Private to the engine.
    explicit Canvas(Data& data) : m_data(data) {}

    /// Chooses the coordinates of what is drawn next.
    void setSpace(Space space);
    /// Chooses how what is drawn next combines with what is there.
    void setBlend(Blend blend);
    /// Any of SFML's blend modes and a shader, for what is drawn next. See <carom/engine/sfml.hpp>.
    void setEffect(const SfmlEffect& effect);
    /// Goes back to Space::World and Blend::Alpha, with no shader.
    void reset();
    /// The upright rectangle around what can be seen, in the current space.
    [[nodiscard]] Rect visible() const;
    /// How far this picture is from the step before the last (0) to the last (1). Objects and the camera are already
    /// drawn in between; use it for what you move yourself.
    [[nodiscard]] float progress() const;

    /// Draws a straight line.
    void line(Vec2 from, Vec2 to, Color color, float width = 1);
    /// Joins the points, but not the last to the first.
    void path(std::span<const Vec2> points, Color color, float width = 1);
    /// Joins the points, and the last to the first.
    void strokePolygon(std::span<const Vec2> points, Color color, float width = 1);
    /// Draws the outline of a rectangle.
    void strokeRect(const Rect& rect, Color color, float width = 1);
    /// Draws the outline of a circle.
    void strokeCircle(Vec2 center, float radius, Color color, float width = 1);
    /// The polygon must be convex.
    void fillPolygon(std::span<const Vec2> points, Color color);
    /// Draws a filled rectangle.
    void fillRect(const Rect& rect, Color color);
    /// Draws a filled circle.
    void fillCircle(Vec2 center, float radius, Color color);
    /// A spot that fades from `color` at its centre to nothing at `radius`.
    void glow(Vec2 center, float radius, Color color);

    /// `transform` maps the texture's pixels. Its colours are multiplied by `tint`.
    void image(const Texture& texture, const Transform& transform, Color tint = {});
    /// Part of a texture. `transform` maps pixels counted from the top left of `source`.
    void image(const Texture& texture, const Rect& source, const Transform& transform, Color tint = {});

    /// In the built-in font, with the top of the first line at `position`. The text is UTF-8; a line feed starts a
    /// line, and a character outside ASCII is drawn as a box.
    void text(std::string_view text, Vec2 position, const TextStyle& style = {});

    /// Anything of SFML's, such as an sf::Text in a font of your own. Each is a batch of its own.
    void draw(const sf::Drawable& drawable);

private:
    Data& m_data;
};

} // namespace carom
