/// Draws the collision library's shapes.
#include <carom/collision_plugin/overlay.hpp>

namespace carom {
namespace {

constexpr float curvePixel = 0.25F; // Curves stay round up to a zoom of 4.

} // namespace

void strokeShape(Canvas& canvas, const Shape& shape, Color color, float width) {
    if (const auto* circle = std::get_if<Circle>(&shape))
        canvas.strokeCircle(circle->center, circle->radius, color, width);
    else if (const auto* segment = std::get_if<Segment>(&shape))
        canvas.line(segment->from, segment->to, color, width);
    else
        canvas.strokePolygon(outlinePoints(shape, curvePixel), color, width);
}

void fillShape(Canvas& canvas, const Shape& shape, Color color) {
    if (const auto* circle = std::get_if<Circle>(&shape))
        canvas.fillCircle(circle->center, circle->radius, color);
    else if (std::holds_alternative<Segment>(shape))
        strokeShape(canvas, shape, color);
    else
        canvas.fillPolygon(outlinePoints(shape, curvePixel), color);
}

} // namespace carom
