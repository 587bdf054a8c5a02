#include "common/look.hpp"

#include "common/random.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace game {

Rect grown(const Rect& rect, float margin) {
    return {rect.min - Vec2{margin, margin}, rect.max + Vec2{margin, margin}};
}

Vec2 clamped(Vec2 point, const Rect& area) {
    return {std::clamp(point.x, area.min.x, area.max.x), std::clamp(point.y, area.min.y, area.max.y)};
}

void addBackdrop(Engine& engine, std::function<void(Canvas&)> draw) {
    engine.scene().spawn("backdrop").setZ(-100).onDraw([draw = std::move(draw)](Canvas& canvas, const Transform&) {
        draw(canvas);
    });
}

void addStars(Engine& engine, const Rect& area) {
    Random random{1};
    std::vector<std::pair<Rect, Color>> stars(170);
    for (auto& [spot, color] : stars) {
        const Vec2 at = random.inside(area, 4);
        const float brightness = random.between(0.15F, 0.65F);
        spot = grown({at, at}, 0.4F + brightness);
        color = mix(palette::blue, palette::white, brightness).faded(brightness);
    }
    addBackdrop(engine, [stars](Canvas& canvas) {
        for (const auto& [spot, color] : stars)
            canvas.fillRect(spot, color);
    });
}

void drawCourt(Canvas& canvas, const Rect& area) {
    const Color faint = palette::blue.faded(0.09F);
    const auto cells = [](float size) { return static_cast<int>(size / 60); };
    const int columns = cells(area.size().x);
    const int rows = cells(area.size().y);
    for (int i = 1; i < columns; ++i) {
        const float x = area.min.x + area.size().x * static_cast<float>(i) / static_cast<float>(columns);
        canvas.line({x, area.min.y}, {x, area.max.y}, faint);
    }
    for (int i = 1; i < rows; ++i) {
        const float y = area.min.y + area.size().y * static_cast<float>(i) / static_cast<float>(rows);
        canvas.line({area.min.x, y}, {area.max.x, y}, faint);
    }
    canvas.strokeRect(grown(area, 2), palette::mint.faded(0.13F), 10);
    canvas.strokeRect(grown(area, 1), palette::mint, 2);
}

void drawMountains(Canvas& canvas) {
    canvas.glow({1010, 170}, 150, palette::violet.faded(0.3F));
    canvas.fillCircle({1010, 170}, 46, mix(palette::violet, palette::white, 0.55F));
    Random random{4};
    for (const auto& [height, light] : {std::pair{290.0F, 0.17F}, {420.0F, 0.09F}}) {
        for (int i = 0; i < 7; ++i) {
            const Vec2 peak{205 * static_cast<float>(i) + random.between(-50, 70), height + random.between(0, 110)};
            const float reach = 640 - peak.y;
            const Vec2 ridge{peak.x + reach / 4, 640};
            canvas.fillPolygon(std::array{peak, ridge, Vec2{peak.x - reach, 640}},
                               mix(palette::night, palette::violet, light / 2));
            canvas.fillPolygon(std::array{peak, Vec2{peak.x + reach, 640}, ridge},
                               mix(palette::night, palette::violet, light));
        }
    }
}

void drawPanel(Canvas& canvas, const Rect& area) {
    canvas.fillRect(area, palette::ink);
    canvas.strokeRect(area, palette::iron);
}

void drawMeter(Canvas& canvas, const Rect& area, float fraction, Color color) {
    canvas.fillRect(area, palette::iron.faded(0.7F));
    canvas.fillRect({area.min, {area.min.x + area.size().x * std::clamp(fraction, 0.0F, 1.0F), area.max.y}}, color);
}

void drawHeader(Canvas& canvas, std::string_view name, std::string_view about) {
    canvas.text(name, {playfield.min.x, 10}, {32, palette::white});
    canvas.text(about, {playfield.max.x, 19}, {18, palette::steel, Align::Right});
}

void drawRow(Canvas& canvas, Vec2 at, float width, std::string_view label, std::string_view value, Color color) {
    canvas.text(label, at, {20, palette::steel});
    canvas.text(value, at + Vec2{width, 0}, {20, color, Align::Right});
}

std::string grouped(std::uint64_t number) {
    std::string text = std::to_string(number);
    for (std::size_t end = text.size(); end > 3; end -= 3)
        text.insert(end - 3, 1, ',');
    return text;
}

std::string decimal(double number, int digits) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(digits) << number;
    return text.str();
}

} // namespace game
