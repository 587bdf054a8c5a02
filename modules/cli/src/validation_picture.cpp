#include "validation_picture.hpp"

#include "canvas.hpp"

#include <algorithm>

namespace carom::cli {
namespace {

constexpr int side = 1200;
constexpr Color grey{150, 155, 168};
constexpr Color blue{80, 170, 255};
constexpr Color orange{255, 160, 50};
constexpr Color red{255, 70, 70};

std::vector<Shape> solidsOf(const SceneDef& scene, bool withStatic) {
    const World world{scene};
    std::vector<Shape> shapes;
    for (const BodyId body : world.bodies())
        if (withStatic || world.type(body) != BodyType::Static)
            for (const BodyPiece& piece : world.pieces(body))
                if (hasAny(piece.role, Role::Solid))
                    shapes.push_back(piece.shape);
    return shapes;
}

Rect grown(const Rect& rect, float margin) {
    return {rect.min - Vec2{margin, margin}, rect.max + Vec2{margin, margin}};
}

void include(Rect& area, const Rect& more) {
    area = {{std::min(area.min.x, more.min.x), std::min(area.min.y, more.min.y)},
            {std::max(area.max.x, more.max.x), std::max(area.max.y, more.max.y)}};
}

/// The walls or, without any, the bodies and as much of their paths as stays near them: one may fall for ever.
Rect areaOf(const SceneDef& scene, std::span<const Shape> shapes, const ValidationReport& report) {
    if (scene.walls)
        return scene.walls->inside;
    Rect area = shapes.empty() ? Rect{} : bounds(shapes.front());
    for (const Shape& shape : shapes)
        include(area, bounds(shape));
    const Rect near = grown(area, std::max({area.size().x / 2, area.size().y / 2, 200.0F}));
    for (const FreeRun* run : {&report.subject, &report.reference})
        for (const std::vector<Vec2>& path : run->paths)
            for (const Vec2 point : path)
                if (near.contains(point))
                    include(area, {point, point});
    return area;
}

void drawRun(Canvas& canvas, const FreeRun& run, Color color, float width) {
    for (const std::vector<Vec2>& path : run.paths)
        if (std::ranges::any_of(path, [&](Vec2 point) { return point != path.front(); }))
            canvas.polyline(path, color.withAlpha(170), width);
    for (const Shape& shape : solidsOf(run.end, false)) {
        canvas.fill(shape, color.withAlpha(40));
        canvas.stroke(shape, color, width);
    }
}

} // namespace

Bitmap drawValidation(const SceneDef& scene, const ValidationReport& report) {
    const std::vector<Shape> shapes = solidsOf(scene, true);
    const Rect inner = areaOf(scene, shapes, report);
    const Rect area = grown(inner, std::max({inner.size().x, inner.size().y, 100.0F}) / 40);
    const float zoom = static_cast<float>(side) / std::max(area.size().x, area.size().y);
    Canvas canvas{area, zoom};
    if (scene.walls)
        canvas.stroke(Box{inner.center(), inner.size()}, grey, 2);
    for (const Shape& shape : shapes) {
        canvas.fill(shape, grey.withAlpha(45));
        canvas.stroke(shape, grey.withAlpha(130));
    }
    drawRun(canvas, report.reference, orange, 3);
    drawRun(canvas, report.subject, blue, 1.5F);
    if (report.first && !report.first->bodyA.empty())
        canvas.stroke(Circle{report.first->point, 18 / zoom}, red, 3);
    return canvas.bitmap();
}

} // namespace carom::cli
