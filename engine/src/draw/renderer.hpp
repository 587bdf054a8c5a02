/// Gathers a picture's triangles into batches and hands them to SFML.
#pragma once

#include "draw/stamps.hpp"
#include "platform/sfml.hpp"

#include <carom/engine/sfml.hpp>

#include <map>

namespace carom {

struct Texture::Data {
    Image image;
    Filter filter = Filter::Smooth;
    std::unique_ptr<sf::Texture> uploaded{}; ///< It keeps its address, since a game may hold it: see sfmlTexture().
};

namespace priv {

/// What one picture shows.
struct Shot {
    Vec2 size; ///< Of screen space.
    Color background;
    Camera camera;
    float progress = 1;
};

/// Keeps what one picture can leave to the next. It needs a display only to paint or capture.
class Renderer {
public:
    using Painter = std::function<void(Canvas&)>;

    void paint(sf::RenderTarget& target, const Shot& shot, const Painter& painter);
    [[nodiscard]] Image capture(const Shot& shot, const Painter& painter);

    [[nodiscard]] const Texture& stamps();
    /// The font at a line height in whole pixels.
    [[nodiscard]] const Texture& font(int size);
    /// Throws Error if the graphics card cannot take it.
    [[nodiscard]] static const sf::Texture& upload(const Texture& texture);

private:
    std::optional<Texture> m_stamps;
    std::map<int, Texture> m_fonts;
    std::vector<sf::Vertex> m_vertices;
};

/// The pixels of a target that show screen space: as many as its shape allows, in the middle.
[[nodiscard]] Rect letterbox(const sf::RenderTarget& target, Vec2 size);
[[nodiscard]] sf::Vector2u pixelsOf(Vec2 size);
[[nodiscard]] sf::Image toSfml(const Image& image);
[[nodiscard]] Image fromSfml(const sf::Image& image);

} // namespace priv

/// One picture in the making.
struct Canvas::Data {
    /// Draws the batch so far, and looks at a space from now on.
    void enter(Space newSpace);
    /// Comes before the next triangles are added, and chooses their texture; null for flat colour.
    void use(const Texture* newTexture);
    void add(Vec2 position, Vec2 texel, Color color) {
        vertices.push_back({position, sf::Color{color.r, color.g, color.b, color.a}, texel});
    }
    /// The corners go round from the one that shows the top left of `source`, first along its top.
    void addQuad(const std::array<Vec2, 4>& corners, const Rect& source, Color color);
    void flush();
    [[nodiscard]] sf::RenderStates states(const sf::BlendMode& mode) const;

    priv::Renderer& renderer;
    sf::RenderTarget& target;
    priv::Shot shot;
    std::vector<sf::Vertex>& vertices;
    std::optional<Texture> texture{};
    Space space = Space::World;
    sf::BlendMode blend = sf::BlendAlpha;
    /// That of `vertices`. It catches up in use(), so that sprites in a row with one blend mode stay one batch.
    sf::BlendMode batchBlend = sf::BlendAlpha;
    const sf::Shader* shader = nullptr;
    Rect visible{};
    float magnification = 1; ///< The target's pixels per pixel of the current space.
};

} // namespace carom
