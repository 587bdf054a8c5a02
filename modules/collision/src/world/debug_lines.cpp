/// Debug drawing, built on World's public calls alone.
#include <carom/collision/debug_lines.hpp>

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

// The sizes of markers, in pixels of the screen.
constexpr float pinRadius = 2;
constexpr float anchorRadius = 4;
constexpr float normalLength = 12;
constexpr float arrowLength = 24;

void checkPixel(float pixel) {
    if (!(pixel > 0 && std::isfinite(pixel)))
        throw Error("the size of a pixel must be finite and above 0");
}

/// The edge of everything within `radius` of a point, a line, or a convex polygon that is clockwise on screen.
std::vector<Vec2> aroundCore(std::vector<Vec2> core, float radius, float pixel) {
    core.erase(std::unique(core.begin(), core.end()), core.end());
    if (core.size() > 1 && core.front() == core.back())
        core.pop_back();
    if (!(radius > 0))
        return core;
    const double sides = std::clamp(4.5F * std::sqrt(radius / pixel), 8.0F, 256.0F); // Of a full circle.
    std::vector<Vec2> points;
    for (std::size_t i = 0, count = core.size(); i < count; ++i) {
        const Vec2 before = core[i] - core[(i + count - 1) % count];
        const Vec2 after = core[(i + 1) % count] - core[i];
        const Angle start = angleOf(before) - degrees(90);
        const double bend = count < 3 ? 360.0 / static_cast<double>(count)
                                      : angleOf({dot(before, after), cross(before, after)}).asDegrees();
        const int steps = std::max(static_cast<int>(std::ceil(bend / 360 * sides)), 1);
        for (int step = count == 1 ? 1 : 0; step <= steps; ++step)
            points.push_back(core[i] + direction(start + degrees(bend * step / steps)) * radius);
    }
    return points;
}

/// Adds the lines of one thing, in one colour, and leaves out those that cannot be seen.
class DebugPen {
public:
    DebugPen(std::vector<DebugLine>& lines, const DebugView& view, DebugKind kind, bool faint = false)
        : m_lines(lines), m_view(view), m_kind(kind), m_color(debugColor(kind)) {
        if (faint)
            m_color.a /= 2;
    }

    [[nodiscard]] float pixels(float count) const { return count * m_view.pixel; }

    void line(Vec2 from, Vec2 to) const {
        const Rect& seen = m_view.region;
        if (from != to && std::max(from.x, to.x) >= seen.min.x && std::min(from.x, to.x) <= seen.max.x &&
            std::max(from.y, to.y) >= seen.min.y && std::min(from.y, to.y) <= seen.max.y)
            m_lines.push_back({from, to, m_kind, m_color});
    }

    void outline(const Shape& shape) const {
        const std::vector<Vec2> points = outlinePoints(shape, m_view.pixel);
        for (std::size_t i = points.size() == 2 ? 1 : 0; i < points.size(); ++i)
            line(points[i], points[(i + 1) % points.size()]);
    }

    void ring(Vec2 center, float radius) const { outline(Circle{center, pixels(radius)}); }

    void crossMark(Vec2 center) const {
        const float arm = pixels(anchorRadius);
        line(center - Vec2{arm, arm}, center + Vec2{arm, arm});
        line(center - Vec2{arm, -arm}, center + Vec2{arm, -arm});
    }

    void pin(Vec2 point, Vec2 normal) const {
        ring(point, pinRadius);
        line(point, point + normal * pixels(normalLength));
    }

    /// A short line across the unit vector `axis`.
    void tick(Vec2 point, Vec2 axis) const {
        const Vec2 half = perpendicular(axis) * pixels(anchorRadius);
        line(point - half, point + half);
    }

    /// Of a fixed length, with `middle` in its middle. Nothing for a `way` of zero.
    void arrow(Vec2 middle, Vec2 way) const {
        const Vec2 half = normalized(way) * pixels(arrowLength / 2);
        line(middle - half, middle + half);
        for (const float side : {-0.4F, 0.4F})
            line(middle + half, middle + half * 0.4F + perpendicular(half) * side);
    }

    void zigzag(Vec2 from, Vec2 to) const {
        constexpr int bends = 8;
        const Vec2 side = perpendicular(normalized(to - from)) * pixels(anchorRadius);
        Vec2 last = from;
        for (int i = 0; i < bends; ++i) {
            const Vec2 next = lerp(from, to, (static_cast<float>(i) + 0.5F) / bends) + (i % 2 == 0 ? side : -side);
            line(last, next);
            last = next;
        }
        line(last, to);
    }

private:
    std::vector<DebugLine>& m_lines;
    const DebugView& m_view;
    DebugKind m_kind;
    DebugColor m_color;
};

DebugKind debugKindOf(Role role) {
    if (hasAny(role, Role::Hit | Role::Hurt))
        return hasAny(role, Role::Hit) ? DebugKind::Hit : DebugKind::Hurt;
    return hasAny(role, Role::Solid) ? DebugKind::Solid : DebugKind::Sensor;
}

Vec2 middleOf(const Shape& shape) {
    const std::vector<Vec2> points = outlinePoints(shape);
    Vec2 sum;
    for (const Vec2 point : points)
        sum += point - points.front();
    return points.front() + sum / static_cast<float>(points.size());
}

void drawPiece(const DebugPen& pen, const BodyPiece& piece) {
    pen.outline(piece.shape);
    if (piece.oneWay) {
        const Vec2 middle = middleOf(piece.shape);
        pen.line(middle, middle + *piece.oneWay * pen.pixels(normalLength));
    }
}

void drawBelt(const DebugPen& pen, const BodyPiece& piece) {
    if (const float speed = piece.material.surfaceSpeed.value_or(0); speed != 0) {
        // The arrow lies along the belt's longest edge.
        const std::vector<Vec2> points = outlinePoints(piece.shape);
        Segment longest{points.front(), points.front()};
        for (std::size_t i = 0; i < points.size(); ++i)
            if (const Vec2 next = points[(i + 1) % points.size()];
                length(next - points[i]) > length(longest.to - longest.from))
                longest = {points[i], next};
        pen.arrow(lerp(longest.from, longest.to, 0.5F), (longest.to - longest.from) * speed);
    }
}

void drawField(const DebugPen& pen, const Shape& shape, const ForceField& field) {
    const Vec2 middle = middleOf(shape);
    for (const Vec2 way : {field.flow, field.gravity, field.push})
        pen.arrow(middle, way);
    if (field.density > 0 || field.drag > 0) {
        const Vec2 half{pen.pixels(arrowLength), 0};
        pen.zigzag(middle - half, middle + half);
    }
    if (field.pointGravity != 0 || field.pointPush != 0) {
        pen.crossMark(field.center);
        pen.outline(Circle{field.center, field.falloffRadius});
    }
}

/// A hinge's limits are the two directions between which the spoke to `centerB` can turn.
void drawJointLimits(const DebugPen& pen, const JointState& joint, const JointDef& def, Vec2 centerB) {
    if (def.angleLimits) {
        const Angle zero = angleOf(centerB - joint.anchorB) - joint.angle;
        for (const Angle angle : {def.angleLimits->min, joint.angle, def.angleLimits->max})
            pen.line(joint.anchorB, joint.anchorB + direction(zero + angle) * pen.pixels(arrowLength));
    }
    if (def.lengthLimits) {
        const Vec2 least = joint.anchorA + joint.axis * def.lengthLimits->min;
        const Vec2 most = joint.anchorA + joint.axis * def.lengthLimits->max;
        pen.tick(least, joint.axis);
        pen.tick(most, joint.axis);
        if (joint.type != JointType::Distance)
            pen.line(least, most);
    }
}

void drawJoint(const World& world, JointId id, std::vector<DebugLine>& lines, const DebugView& view) {
    const JointState joint = world.jointState(id);
    const JointDef def = world.describeJoint(id);
    const DebugPen pen{lines, view, DebugKind::Joint};
    const DebugPen arms{lines, view, DebugKind::Joint, true};
    const Vec2 centerB = world.mass(joint.b).center;
    if (joint.a && world.type(joint.a) != BodyType::Static)
        arms.line(world.mass(joint.a).center, joint.anchorA);
    arms.line(centerB, joint.anchorB);
    const bool stretches = joint.type != JointType::Hinge && joint.type != JointType::Weld;
    if (stretches && def.spring && joint.type != JointType::Drag)
        pen.zigzag(joint.anchorA, joint.anchorB);
    else
        pen.line(joint.anchorA, joint.anchorB);
    if (stretches)
        pen.crossMark(joint.anchorA);
    if (joint.type == JointType::Weld || joint.type == JointType::Slider)
        pen.outline(Box{joint.anchorB, Vec2{2, 2} * pen.pixels(anchorRadius)});
    else
        pen.ring(joint.anchorB, anchorRadius);
    drawJointLimits(pen, joint, def, centerB);
}

void drawContacts(const World& world, std::vector<DebugLine>& lines, const DebugView& view) {
    for (const Contact& contact : world.contacts())
        for (const ManifoldPoint& point : std::span{contact.manifold.points}.first(contact.manifold.count))
            DebugPen{lines, view, DebugKind::Contact}.pin(point.point, contact.manifold.normal);
    for (const Hit& hit : world.hits())
        DebugPen{lines, view, DebugKind::Strike}.pin(hit.point, hit.normal);
    for (const Clash& clash : world.clashes())
        DebugPen{lines, view, DebugKind::Strike}.pin(clash.point, clash.normal);
}

/// The part of a region that queries accept.
Rect searchable(const Rect& region) {
    const auto held = [](Vec2 point) {
        return Vec2{std::clamp(point.x, -limits::coordinate, limits::coordinate),
                    std::clamp(point.y, -limits::coordinate, limits::coordinate)};
    };
    return {held(region.min), held(region.max)};
}

} // namespace

std::vector<Vec2> outlinePoints(const Shape& shape, float pixel) {
    checkPixel(pixel);
    if (const auto* round = std::get_if<Circle>(&shape))
        return aroundCore({round->center}, round->radius, pixel);
    if (const auto* pill = std::get_if<Capsule>(&shape))
        return aroundCore({pill->from, pill->to}, pill->radius, pixel);
    if (const auto* edge = std::get_if<Segment>(&shape))
        return {edge->from, edge->to};
    if (const auto* upright = std::get_if<Box>(&shape)) {
        const Vec2 half = upright->size / 2 - Vec2{upright->radius, upright->radius};
        const Rect core{upright->center - half, upright->center + half};
        return aroundCore({core.min, {core.max.x, core.min.y}, core.max, {core.min.x, core.max.y}}, upright->radius,
                          pixel);
    }
    const auto& convex = std::get<Polygon>(shape);
    return aroundCore({convex.points().begin(), convex.points().end()}, convex.radius(), pixel);
}

DebugColor debugColor(DebugKind kind) {
    constexpr std::array<DebugColor, 10> colors{{{255, 90, 90},
                                                 {90, 255, 140},
                                                 {90, 180, 255},
                                                 {255, 159, 64},
                                                 {74, 85, 104, 179},
                                                 {255, 210, 63},
                                                 {255, 255, 255},
                                                 {255, 90, 90},
                                                 {255, 120, 200},
                                                 {80, 230, 230}}};
    return colors.at(static_cast<std::size_t>(kind));
}

void debugLines(const World& world, std::vector<DebugLine>& lines, const DebugView& view, const DebugOptions& options) {
    checkPixel(view.pixel);
    const Rect region = searchable(view.region);
    const std::vector<BodyPiece> pieces = world.pieces(region);
    lines.clear();
    if (options.gates)
        for (const BodyGate& gate : world.gates(region))
            DebugPen{lines, view, gate.opened ? DebugKind::OpenGate : DebugKind::ClosedGate}.outline(gate.shape);
    for (const BodyPiece& piece : pieces) {
        if (options.parts)
            drawPiece({lines, view, debugKindOf(piece.role), world.isAsleep(piece.body)}, piece);
        if (options.fields)
            drawBelt({lines, view, DebugKind::Field}, piece);
        if (options.fields && piece.field)
            drawField({lines, view, DebugKind::Field}, piece.shape, *piece.field);
    }
    if (options.joints)
        for (const JointId joint : world.joints())
            drawJoint(world, joint, lines, view);
    if (options.contacts)
        drawContacts(world, lines, view);
}

} // namespace carom
