#include "draw/font.hpp"
#include "draw/renderer.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

using Picture = Canvas::Data;

std::array<Vec2, 4> cornersOf(const Rect& rect) {
    return {rect.min, {rect.max.x, rect.min.y}, rect.max, {rect.min.x, rect.max.y}};
}

Rect boundsOf(std::span<const Vec2> points) {
    Rect bounds{points.front(), points.front()};
    for (const Vec2 point : points)
        bounds = {{std::min(bounds.min.x, point.x), std::min(bounds.min.y, point.y)},
                  {std::max(bounds.max.x, point.x), std::max(bounds.max.y, point.y)}};
    return bounds;
}

Rect around(Vec2 center, float reach) {
    return {center - Vec2{reach, reach}, center + Vec2{reach, reach}};
}

/// False also for not-a-number.
bool inView(const Picture& picture, const Rect& bounds, float margin = 0) {
    const Rect& view = picture.visible;
    return bounds.min.x - margin <= view.max.x && bounds.max.x + margin >= view.min.x &&
           bounds.min.y - margin <= view.max.y && bounds.max.y + margin >= view.min.y;
}

void stamp(Picture& picture, const Rect& area, const Rect& source, Color color) {
    if (!inView(picture, area))
        return;
    picture.use(&picture.renderer.stamps());
    picture.addQuad(cornersOf(area), source, color);
}

/// Where a line of half-width 1 has its edge at a bend. A sharp bend is blunted.
Vec2 mitre(Vec2 before, Vec2 after) {
    return perpendicular(before + after) / std::max(1 + dot(before, after), 0.5F);
}

void stroke(Picture& picture, std::span<const Vec2> points, bool closed, Color color, float width) {
    const std::size_t count = points.size();
    if (count < 2 || !(width > 0) || !inView(picture, boundsOf(points), 2 * width))
        return;
    picture.use(&picture.renderer.stamps());
    const float pixels = width * picture.magnification;
    const Rect source = priv::lineStamp(pixels);
    const float reach = std::max(pixels, 1.0F) / picture.magnification / 2 * source.size().y / (source.size().y - 1);
    const Color shade = color.faded(pixels);
    const auto heading = [&](std::size_t from) { return normalized(points[(from + 1) % count] - points[from]); };
    Vec2 way = heading(0);
    Vec2 side = mitre(closed ? heading(count - 1) : way, way) * reach;
    for (std::size_t i = 0; i < (closed ? count : count - 1); ++i) {
        const std::size_t next = (i + 1) % count;
        const Vec2 nextWay = closed || next + 1 < count ? heading(next) : way;
        const Vec2 nextSide = mitre(way, nextWay) * reach;
        picture.addQuad({points[i] - side, points[next] - nextSide, points[next] + nextSide, points[i] + side}, source,
                        shade);
        way = nextWay;
        side = nextSide;
    }
}

/// Corners enough to stay within a quarter of a pixel of the circle.
std::vector<Vec2> ring(const Picture& picture, Vec2 center, float radius) {
    const float corners = std::clamp(4.5F * std::sqrt(radius * picture.magnification), 6.0F, 256.0F);
    std::vector<Vec2> points(static_cast<std::size_t>(corners));
    const Transform advance = Transform::from({{}, degrees(360) / static_cast<double>(points.size())});
    Vec2 spoke{radius, 0};
    for (Vec2& point : points) {
        point = center + spoke;
        spoke = advance.applyToVector(spoke);
    }
    return points;
}

bool continuesCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

float widthOf(std::string_view line, float size) {
    return static_cast<float>(std::ssize(line) - std::ranges::count_if(line, continuesCharacter)) * size / 2;
}

template <typename Visit>
void forEachLine(std::string_view text, const Visit& visit) {
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        const std::string_view line = text.substr(start, end - start);
        visit(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)));
        start = end + 1;
    }
}

/// Small text is drawn at its own size. Larger text is scaled from one of a few, so that few fonts are kept.
int fontSizeFor(float pixels) {
    for (const int size : {96, 64, 48})
        if (pixels > static_cast<float>(size) * 0.7F)
            return size;
    return static_cast<int>(std::max(std::lround(pixels), 6L));
}

void write(Picture& picture, std::string_view line, Vec2 pen, const TextStyle& style) {
    const int size = fontSizeFor(style.size * picture.magnification);
    picture.use(&picture.renderer.font(size));
    const auto snapped = [&](float value) { return std::round(value * picture.magnification) / picture.magnification; };
    for (const char character : line) {
        if (continuesCharacter(character))
            continue;
        const Rect glyph = priv::glyphOf(character, size);
        const Vec2 corner = picture.space == Space::Screen ? Vec2{snapped(pen.x), snapped(pen.y)} : pen;
        if (character != ' ')
            picture.addQuad(cornersOf({corner, corner + glyph.size() * (style.size / static_cast<float>(size))}), glyph,
                            style.color);
        pen.x += style.size / 2;
    }
}

} // namespace

Vec2 textSize(std::string_view text, float size) {
    Vec2 whole;
    forEachLine(text, [&](std::string_view line) { whole = {std::max(whole.x, widthOf(line, size)), whole.y + size}; });
    return whole;
}

void Canvas::setSpace(Space space) {
    if (space != m_data.space)
        m_data.enter(space);
}

void Canvas::setBlend(Blend blend) {
    m_data.blend = blend == Blend::Add ? sf::BlendAdd : sf::BlendAlpha;
}

void Canvas::setEffect(const SfmlEffect& effect) {
    // A shader's uniforms may change as soon as this returns, so what waits for them must be drawn now.
    if (m_data.shader != nullptr || effect.shader != nullptr)
        m_data.flush();
    m_data.shader = effect.shader;
    m_data.blend = effect.blend;
    if (effect.prepare)
        effect.prepare();
}

void Canvas::reset() {
    setSpace(Space::World);
    setEffect({});
}

Rect Canvas::visible() const {
    return m_data.visible;
}

float Canvas::progress() const {
    return m_data.shot.progress;
}

void Canvas::line(Vec2 from, Vec2 to, Color color, float width) {
    path(std::array{from, to}, color, width);
}

void Canvas::path(std::span<const Vec2> points, Color color, float width) {
    stroke(m_data, points, false, color, width);
}

void Canvas::strokePolygon(std::span<const Vec2> points, Color color, float width) {
    stroke(m_data, points, true, color, width);
}

void Canvas::strokeRect(const Rect& rect, Color color, float width) {
    strokePolygon(cornersOf(rect), color, width);
}

void Canvas::strokeCircle(Vec2 center, float radius, Color color, float width) {
    if (radius > 0 && inView(m_data, around(center, radius + width)))
        strokePolygon(ring(m_data, center, radius), color, width);
}

void Canvas::fillPolygon(std::span<const Vec2> points, Color color) {
    // px². Without a graphics card, a larger area costs more to texture than a batch of its own does.
    constexpr float largeArea = 128 * 128;
    if (points.size() < 3)
        return;
    const Rect bounds = boundsOf(points);
    if (!inView(m_data, bounds))
        return;
    const Vec2 pixels = bounds.size() * m_data.magnification;
    m_data.use(pixels.x * pixels.y > largeArea ? nullptr : &m_data.renderer.stamps());
    for (std::size_t i = 2; i < points.size(); ++i)
        for (const Vec2 corner : {points[0], points[i - 1], points[i]})
            m_data.add(corner, priv::solidStamp, color);
}

void Canvas::fillRect(const Rect& rect, Color color) {
    fillPolygon(cornersOf(rect), color);
}

void Canvas::fillCircle(Vec2 center, float radius, Color color) {
    if (!(radius > 0) || !inView(m_data, around(center, radius), 1))
        return;
    const float pixels = radius * m_data.magnification;
    if (pixels > 2 * priv::largestDiscStamp) {
        fillPolygon(ring(m_data, center, radius), color);
        return;
    }
    const Rect source = priv::discStamp(pixels);
    stamp(m_data, around(center, radius * source.size().x / (source.size().x - 2)), source, color);
}

void Canvas::glow(Vec2 center, float radius, Color color) {
    if (radius > 0)
        stamp(m_data, around(center, radius), priv::glowStamp, color);
}

void Canvas::image(const Texture& texture, const Transform& transform, Color tint) {
    image(texture, {{}, texture.size()}, transform, tint);
}

void Canvas::image(const Texture& texture, const Rect& source, const Transform& transform, Color tint) {
    std::array<Vec2, 4> corners = cornersOf({{}, source.size()});
    for (Vec2& corner : corners)
        corner = transform.apply(corner);
    if (!inView(m_data, boundsOf(corners)))
        return;
    m_data.use(&texture);
    m_data.addQuad(corners, source, tint);
}

void Canvas::text(std::string_view text, Vec2 position, const TextStyle& style) {
    const float before = style.align == Align::Left ? 0 : style.align == Align::Center ? 0.5F : 1;
    forEachLine(text, [&](std::string_view line) {
        const Vec2 size{widthOf(line, style.size), style.size};
        const Vec2 corner{position.x - size.x * before, position.y};
        if (size.x > 0 && inView(m_data, {corner, corner + size}))
            write(m_data, line, corner, style);
        position.y += style.size;
    });
}

void Canvas::draw(const sf::Drawable& drawable) {
    m_data.flush();
    m_data.target.draw(drawable, m_data.states(m_data.blend));
}

} // namespace carom
