#include "draw/renderer.hpp"

#include "draw/font.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace priv {

void Renderer::paint(sf::RenderTarget& target, const Shot& shot, const Painter& painter) {
    m_vertices.clear();
    Canvas::Data picture{*this, target, shot, m_vertices};
    Canvas canvas{picture};
    target.clear({shot.background.r, shot.background.g, shot.background.b, shot.background.a});
    picture.enter(Space::World);
    painter(canvas);
    picture.flush();
}

Image Renderer::capture(const Shot& shot, const Painter& painter) {
    sf::RenderTexture target;
    if (const SfmlLog log; !compat::allocate(target, pixelsOf(shot.size)))
        throw Error("there is nothing to draw the screenshot on: " + log.text());
    paint(target, shot, painter);
    target.display();
    return fromSfml(target.getTexture().copyToImage());
}

const Texture& Renderer::stamps() {
    if (!m_stamps)
        m_stamps.emplace(drawStamps());
    return *m_stamps;
}

const Texture& Renderer::font(int size) {
    const auto found = m_fonts.find(size);
    return found != m_fonts.end() ? found->second : m_fonts.emplace(size, Texture{drawFont(size)}).first->second;
}

const sf::Texture& Renderer::upload(const Texture& texture) {
    Texture::Data& data = *texture.m_data;
    if (!data.uploaded) {
        const SfmlLog log;
        auto uploaded = std::make_unique<sf::Texture>();
        if (!uploaded->loadFromImage(toSfml(data.image)))
            throw Error("the graphics card cannot take a texture: " + log.text());
        uploaded->setSmooth(data.filter == Filter::Smooth);
        data.uploaded = std::move(uploaded);
    }
    return *data.uploaded;
}

Rect letterbox(const sf::RenderTarget& target, Vec2 size) {
    const Vec2 room{sf::Vector2f{target.getSize()}};
    const float scale = std::min(room.x / size.x, room.y / size.y);
    const Vec2 fitted{sf::Vector2f{pixelsOf(size * scale)}};
    const Vec2 corner{std::floor((room.x - fitted.x) / 2), std::floor((room.y - fitted.y) / 2)};
    return {corner, corner + fitted};
}

sf::Vector2u pixelsOf(Vec2 size) {
    const auto whole = [](float side) { return static_cast<unsigned>(std::max(std::lround(side), 1L)); };
    return {whole(size.x), whole(size.y)};
}

sf::Image toSfml(const Image& image) {
    return compat::makeImage(sf::Vector2u{sf::Vector2i{image.width, image.height}}, image.rgba.data());
}

Image fromSfml(const sf::Image& image) {
    const sf::Vector2u size = image.getSize();
    const std::uint8_t* bytes = image.getPixelsPtr();
    return {static_cast<int>(size.x), static_cast<int>(size.y), {bytes, bytes + std::size_t{size.x} * size.y * 4}};
}

} // namespace priv

void Canvas::Data::enter(Space newSpace) {
    flush();
    space = newSpace;
    const Camera camera = space == Space::World ? shot.camera : Camera{shot.size / 2};
    const Vec2 seen = shot.size / camera.zoom;
    const Rect box = priv::letterbox(target, shot.size);
    const Vec2 room{sf::Vector2f{target.getSize()}};
    const auto share = [&](Vec2 pixels) { return sf::Vector2f{pixels.x / room.x, pixels.y / room.y}; };
    sf::View view{sf::Vector2f{camera.center.x, camera.center.y}, sf::Vector2f{seen.x, seen.y}};
    compat::setRotation(view, camera.angle);
    view.setViewport({share(box.min), share(box.size())});
    target.setView(view);
    visible = Transform::from({camera.center, camera.angle}).apply(Rect{seen / -2, seen / 2});
    magnification = box.size().x / seen.x;
}

void Canvas::Data::use(const Texture* newTexture) {
    if ((newTexture != nullptr ? texture == *newTexture : !texture) && blend == batchBlend)
        return;
    flush();
    batchBlend = blend;
    texture = newTexture != nullptr ? std::optional{*newTexture} : std::nullopt;
}

void Canvas::Data::addQuad(const std::array<Vec2, 4>& corners, const Rect& source, Color color) {
    const std::array<Vec2, 4> texels{
        source.min, {source.max.x, source.min.y}, source.max, {source.min.x, source.max.y}};
    for (const std::size_t corner : {0U, 1U, 2U, 0U, 2U, 3U})
        add(corners[corner], texels[corner], color);
}

sf::RenderStates Canvas::Data::states(const sf::BlendMode& mode) const {
    sf::RenderStates result{mode};
    result.shader = shader;
    return result;
}

void Canvas::Data::flush() {
    if (vertices.empty())
        return;
    sf::RenderStates batch = states(batchBlend);
    batch.texture = texture ? &priv::Renderer::upload(*texture) : nullptr;
    target.draw(vertices.data(), vertices.size(), sf::PrimitiveType::Triangles, batch);
    vertices.clear();
}

} // namespace carom
