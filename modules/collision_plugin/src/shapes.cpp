/// Draws the collision library's shapes.
#include <carom/collision_plugin/overlay.hpp>

namespace carom {
namespace {

std::vector<Vec2> outlineOf(const Capsule& capsule) {
    constexpr int sides = 10; // Of each cap.
    const Angle heading = angleOf(capsule.to - capsule.from);
    std::vector<Vec2> points;
    for (const bool front : {true, false})
        for (int i = 0; i <= sides; ++i)
            points.push_back((front ? capsule.to : capsule.from) +
                             direction(heading + degrees((front ? -90 : 90) + 180.0 * i / sides)) * capsule.radius);
    return points;
}

Rect rectOf(const Box& box) {
    return {box.center - box.size / 2, box.center + box.size / 2};
}

} // namespace

void strokeShape(Canvas& canvas, const Shape& shape, Color color, float width) {
    if (const auto* circle = std::get_if<Circle>(&shape))
        canvas.strokeCircle(circle->center, circle->radius, color, width);
    else if (const auto* box = std::get_if<Box>(&shape))
        canvas.strokeRect(rectOf(*box), color, width);
    else if (const auto* capsule = std::get_if<Capsule>(&shape))
        canvas.strokePolygon(outlineOf(*capsule), color, width);
    else if (const auto* segment = std::get_if<Segment>(&shape))
        canvas.line(segment->from, segment->to, color, width);
    else
        canvas.strokePolygon(std::get<Polygon>(shape).points(), color, width);
}

void fillShape(Canvas& canvas, const Shape& shape, Color color) {
    if (const auto* circle = std::get_if<Circle>(&shape))
        canvas.fillCircle(circle->center, circle->radius, color);
    else if (const auto* box = std::get_if<Box>(&shape))
        canvas.fillRect(rectOf(*box), color);
    else if (const auto* capsule = std::get_if<Capsule>(&shape))
        canvas.fillPolygon(outlineOf(*capsule), color);
    else if (const auto* polygon = std::get_if<Polygon>(&shape))
        canvas.fillPolygon(polygon->points(), color);
    else
        strokeShape(canvas, shape, color);
}

} // namespace carom
