#include "canvas.hpp"

#include <algorithm>
#include <cmath>

namespace carom::cli {
namespace {

/// Any shape: all that lies within `radius` of a point, a line or a convex polygon that runs clockwise.
struct RoundedHull {
    std::vector<Vec2> points;
    float radius = 0;

    explicit RoundedHull(const Circle& circle) : points{circle.center}, radius(circle.radius) {}
    explicit RoundedHull(const Capsule& capsule) : points{capsule.from, capsule.to}, radius(capsule.radius) {}
    explicit RoundedHull(const Segment& segment) : points{segment.from, segment.to} {}
    explicit RoundedHull(const Polygon& polygon)
        : points(polygon.points().begin(), polygon.points().end()), radius(polygon.radius()) {}
    explicit RoundedHull(const Box& box) : radius(box.radius) {
        const Vec2 half = box.size / 2 - Vec2{radius, radius};
        for (const Vec2 corner : {Vec2{-1, -1}, Vec2{1, -1}, Vec2{1, 1}, Vec2{-1, 1}})
            points.push_back(box.center + Vec2{corner.x * half.x, corner.y * half.y});
    }

    /// Negative inside.
    [[nodiscard]] float distanceTo(Vec2 point) const {
        float nearest = std::numeric_limits<float>::max();
        bool inside = points.size() > 2;
        Vec2 from = points.back();
        for (const Vec2 to : points) {
            const Vec2 edge = to - from;
            const float square = dot(edge, edge);
            const float along = square > 0 ? std::clamp(dot(point - from, edge) / square, 0.0F, 1.0F) : 0;
            nearest = std::min(nearest, length(point - from - edge * along));
            inside = inside && cross(edge, point - from) > 0;
            from = to;
        }
        return (inside ? -nearest : nearest) - radius;
    }
};

/// The pixels of an image that lie within `margin` of a rectangle; `right` and `bottom` are just past them.
struct PixelRange {
    int left;
    int top;
    int right;
    int bottom;

    PixelRange(const Rect& rect, float margin, const Bitmap& image)
        : left(within(rect.min.x - margin, image.width)), top(within(rect.min.y - margin, image.height)),
          right(within(std::ceil(rect.max.x + margin), image.width)),
          bottom(within(std::ceil(rect.max.y + margin), image.height)) {}

    static int within(float value, int size) {
        return value > 0 ? static_cast<int>(std::min(value, static_cast<float>(size))) : 0;
    }
};

Vec2 centerOfPixel(int x, int y) {
    return {static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
}

std::size_t byteOf(const Bitmap& image, int x, int y) {
    return 4 * (static_cast<std::size_t>(y) * static_cast<std::size_t>(image.width) + static_cast<std::size_t>(x));
}

Color colorOf(const Piece& piece) {
    if (hasAny(piece.role, Role::Hit))
        return {255, 80, 80};
    if (hasAny(piece.role, Role::Hurt))
        return {80, 170, 255};
    if (hasAny(piece.role, Role::Sensor))
        return {255, 215, 70};
    return piece.oneWay ? Color{220, 120, 255} : Color{80, 255, 140};
}

} // namespace

Canvas::Canvas(const Rect& area, float zoom, Color background) : m_corner(area.min), m_zoom(zoom) {
    const float width = std::max(std::ceil(area.size().x * zoom), 1.0F);
    const float height = std::max(std::ceil(area.size().y * zoom), 1.0F);
    if (!(width * height <= static_cast<float>(limits::imagePixels)))
        throw Error("the picture would be past the limit of " + std::to_string(limits::imagePixels) + " pixels");
    m_bitmap = {static_cast<int>(width), static_cast<int>(height)};
    m_bitmap.rgba.assign(byteOf(m_bitmap, 0, m_bitmap.height), 255);
    for (int y = 0; y < m_bitmap.height; ++y)
        for (int x = 0; x < m_bitmap.width; ++x)
            blend(x, y, background.withAlpha(255), 1);
}

float Canvas::zoomToFit(const Rect& area, int pixels) {
    const float zoom = static_cast<float>(pixels) / std::max({area.size().x, area.size().y, 1.0F});
    return zoom >= 1 ? std::floor(zoom) : zoom;
}

void Canvas::fill(const Shape& shape, Color color) {
    paint(shape, color, std::nullopt);
}

void Canvas::stroke(const Shape& shape, Color color, float width) {
    paint(shape, color, width);
}

void Canvas::polyline(std::span<const Vec2> points, Color color, float width) {
    for (std::size_t i = 1; i < points.size(); ++i)
        stroke(Segment{points[i - 1], points[i]}, color, width);
}

void Canvas::draw(const Piece& piece) {
    fill(piece.shape, colorOf(piece).withAlpha(60));
    stroke(piece.shape, colorOf(piece), 1.5F);
}

void Canvas::draw(const Bitmap& image, const Rect& source, const Transform& transform, float opacity, Rgba tint) {
    const auto tinted = [](unsigned value, unsigned by) { return static_cast<std::uint8_t>((value * by + 127) / 255); };
    const Transform toPicture = Transform::from({}, {m_zoom, m_zoom}, m_corner) * transform;
    if (!std::isnormal(cross(toPicture.xAxis, toPicture.yAxis)))
        return;
    const Transform toSource = toPicture.inverse();
    const Vec2 end{std::min(source.max.x, static_cast<float>(image.width)),
                   std::min(source.max.y, static_cast<float>(image.height))};
    const Vec2 start{std::max(source.min.x, 0.0F), std::max(source.min.y, 0.0F)};
    const PixelRange range(toPicture.apply(Rect{{}, source.size()}), 0, m_bitmap);
    for (int y = range.top; y < range.bottom; ++y) {
        for (int x = range.left; x < range.right; ++x) {
            const Vec2 at = source.min + toSource.apply(centerOfPixel(x, y));
            if (!(at.x >= start.x && at.y >= start.y && at.x < end.x && at.y < end.y))
                continue;
            const std::uint8_t* pixel = &image.rgba[byteOf(image, static_cast<int>(at.x), static_cast<int>(at.y))];
            blend(x, y,
                  {tinted(pixel[0], tint.r), tinted(pixel[1], tint.g), tinted(pixel[2], tint.b),
                   tinted(pixel[3], tint.a)},
                  opacity);
        }
    }
}

void Canvas::paint(const Shape& shape, Color color, std::optional<float> lineWidth) {
    RoundedHull hull = std::visit([](const auto& some) { return RoundedHull(some); }, shape);
    hull.radius *= m_zoom;
    for (Vec2& point : hull.points)
        point = (point - m_corner) * m_zoom;
    const auto [left, right] = std::ranges::minmax(hull.points, {}, &Vec2::x);
    const auto [top, bottom] = std::ranges::minmax(hull.points, {}, &Vec2::y);
    const PixelRange range({{left.x, top.y}, {right.x, bottom.y}}, hull.radius + lineWidth.value_or(0) + 1, m_bitmap);

    for (int y = range.top; y < range.bottom; ++y) {
        for (int x = range.left; x < range.right;) {
            const float toEdge = hull.distanceTo(centerOfPixel(x, y));
            const float toPaint = lineWidth ? std::abs(toEdge) - *lineWidth / 2 : toEdge;
            // No edge is nearer than this, so a run of pixels shares one coverage.
            const int runEnd = std::min(x + 1 + PixelRange::within(std::abs(toPaint) - 0.5F, range.right), range.right);
            for (; x < runEnd && toPaint < 0.5F; ++x)
                blend(x, y, color, std::min(0.5F - toPaint, 1.0F));
            x = runEnd;
        }
    }
}

void Canvas::blend(int x, int y, Color color, float coverage) {
    const auto weight = static_cast<int>(coverage * static_cast<float>(color.alpha));
    std::uint8_t* pixel = &m_bitmap.rgba[byteOf(m_bitmap, x, y)];
    for (const std::uint8_t channel : {color.red, color.green, color.blue}) {
        *pixel = static_cast<std::uint8_t>((*pixel * (255 - weight) + channel * weight + 127) / 255);
        ++pixel;
    }
}

} // namespace carom::cli
