#include "pinball/drawing.hpp"

#include "pinball/table.hpp"

#include <cmath>

namespace game {
namespace {

/// One fixture, at the moment when it is drawn.
struct FixtureView {
    Canvas& canvas;
    const Fixture& fixture;
    Transform placed;
    Color color;
    float seconds = 0; ///< Since the program started, for what moves by itself.

    [[nodiscard]] Vec2 middle() const { return placed.apply(fixture.middle); }
    /// Of its first piece, in its own pixels.
    [[nodiscard]] Rect area() const { return bounds(fixture.pieces.front().shape); }
    [[nodiscard]] float radius() const { return area().size().x / 2; }

    [[nodiscard]] std::vector<Vec2> outline(const Piece& piece) const {
        return inWorld(outlinePoints(piece.shape, 0.5F));
    }

    [[nodiscard]] std::vector<Vec2> inWorld(std::vector<Vec2> points) const {
        for (Vec2& point : points)
            point = placed.apply(point);
        return points;
    }

    /// How far a pattern that repeats every `pitch` px has come at this speed.
    [[nodiscard]] float drift(float speed, float pitch) const {
        return speed * seconds - pitch * std::floor(speed * seconds / pitch);
    }
};

void drawSolid(const FixtureView& view, Color fill) {
    for (const Piece& piece : view.fixture.pieces)
        view.canvas.fillPolygon(view.outline(piece), fill);
    if (!view.fixture.outline.empty())
        return view.canvas.strokePolygon(view.inWorld(view.fixture.outline), view.color, 2);
    for (const Piece& piece : view.fixture.pieces)
        view.canvas.strokePolygon(view.outline(piece), view.color, 2);
}

void drawSlats(const FixtureView& view, float speed) {
    constexpr int pitch = 12;
    const Rect area = grown(view.area(), -3);
    const float point = speed > 0 ? 3.0F : -3.0F;
    for (int i = 0; i < static_cast<int>(area.size().x) / pitch; ++i) {
        const float x = area.min.x + 3 + static_cast<float>(i * pitch) + view.drift(speed, pitch);
        view.canvas.path(std::array{view.placed.apply(Vec2{x - point, area.min.y}),
                                    view.placed.apply(Vec2{x, area.center().y}),
                                    view.placed.apply(Vec2{x - point, area.max.y})},
                         view.color, 1.5F);
    }
}

void drawFluid(const FixtureView& view, Vec2 flow) {
    constexpr float wavelength = 30;
    for (const Piece& piece : view.fixture.pieces)
        view.canvas.fillPolygon(view.outline(piece), view.color.faded(0.22F));
    const Rect area = view.area();
    for (int row = 0; row < 3; ++row) {
        const auto depth = static_cast<float>(row) / 3;
        std::vector<Vec2> wave;
        for (int i = 1; i < static_cast<int>(area.size().x) / 3; ++i) {
            const auto x = static_cast<float>(3 * i);
            const float turns = (x - view.drift(flow.x / 2, wavelength)) / wavelength + depth;
            const float y = 2 + area.size().y * depth + 1.6F * direction(degrees(360 * turns)).y;
            wave.push_back(view.placed.apply(area.min + Vec2{x, y}));
        }
        view.canvas.path(wave, view.color.faded(0.9F - depth), 1.5F);
    }
}

void drawMagnet(const FixtureView& view) {
    view.canvas.glow(view.middle(), view.radius() * 1.2F, view.color.faded(0.6F));
    for (int ring = 0; ring < 3; ++ring) {
        const float inwards = (static_cast<float>(ring) + view.drift(2, 1)) / 3;
        view.canvas.strokeCircle(view.middle(), view.radius() * (1 - inwards), view.color.faded(0.3F + inwards), 2);
    }
}

void drawLamp(const FixtureView& view) {
    const float light = view.fixture.lit ? 1 : view.fixture.flash;
    view.canvas.glow(view.middle(), 3 * view.radius(), view.color.faded(0.7F * light));
    view.canvas.fillCircle(view.middle(), view.radius(), mix(palette::ink, view.color, 0.2F + 0.8F * light));
    view.canvas.strokeCircle(view.middle(), view.radius(), view.color.faded(0.6F));
}

void drawPinball(const FixtureView& view, Object ball) {
    const Texture picture = ball.engine().assets().texture("playgrounds/ball.png");
    const float scale = 2 * view.radius() / picture.size().x;
    const Vec2 trail = ball.get<Collider>().velocity() * -0.005F;
    for (int i = 1; i <= 5; ++i)
        view.canvas.glow(view.middle() + trail * static_cast<float>(i), 1.6F * view.radius(),
                         palette::cyan.faded(0.35F / static_cast<float>(i)));
    view.canvas.image(picture, Transform::from({view.middle()}, {scale, scale}, picture.size() / 2));
}

void drawSprings(Canvas& canvas, const Collider& collider) {
    for (const Joint joint : collider.joints()) {
        const JointState state = joint.state();
        const JointDef def = collider.world().describeJoint(joint.id());
        if (!def.spring || !def.lengthLimits)
            continue;
        constexpr int bends = 14;
        const Vec2 seat = state.anchorA + state.axis * (def.lengthLimits->max + 20);
        std::vector<Vec2> coil;
        for (int i = 0; i <= bends; ++i)
            coil.push_back(lerp(state.anchorB, seat, static_cast<float>(i) / bends) +
                           Vec2{state.axis.y, -state.axis.x} * (i % 2 == 0 ? 6.0F : -6.0F));
        canvas.path(coil, palette::steel, 1.5F);
    }
}

void drawShapes(const FixtureView& view, const Collider& collider) {
    const Piece& first = view.fixture.pieces.front();
    const bool isOn = collider.isEnabled();
    if (first.field && first.field->density > 0)
        return drawFluid(view, first.field->flow);
    if (first.field)
        return isOn ? drawMagnet(view) : void();
    if (first.role == Role::Sensor)
        return drawLamp(view);
    if (!isOn)
        return view.canvas.strokePolygon(view.outline(first), view.color.faded(0.25F));
    drawSprings(view.canvas, collider);
    const bool moves = collider.type() == BodyType::Dynamic;
    const float flash = view.fixture.points > 0 ? view.fixture.flash : 0;
    const float tone = moves || view.fixture.points > 0 ? 0.5F : 0.14F;
    drawSolid(view, mix(mix(palette::night, view.color, tone), palette::white, flash));
    if (first.material.surfaceSpeed)
        drawSlats(view, *first.material.surfaceSpeed);
}

} // namespace

void showFixture(Object object, bool hasPicture) {
    const bool isBall = object.get<Fixture>().kind == "ball";
    object.setZ(isBall ? 1 : 0).onDraw([=](Canvas& canvas, const Transform& placed) {
        const auto& fixture = object.get<Fixture>();
        const auto& collider = object.get<Collider>();
        const float steps = static_cast<float>(object.engine().steps() % 36'000) + canvas.progress();
        const FixtureView view{canvas, fixture, placed, fixture.color.value_or(palette::white),
                               steps * Engine::stepSeconds};
        if (fixture.pieces.empty())
            return;
        if (hasPicture)
            canvas.glow(view.middle(), 2 * view.radius(), mix(view.color, palette::white, 0.6F).faded(fixture.flash));
        else if (isBall && collider.isEnabled())
            drawPinball(view, object);
        else if (!isBall && fixture.color)
            drawShapes(view, collider);
    });
}

} // namespace game
