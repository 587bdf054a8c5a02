#include "shell/screens.hpp"

#include "shell/tools.hpp"

namespace game {
namespace {

void dim(Canvas& canvas) {
    canvas.fillRect(canvas.visible(), palette::ink.faded(0.5F));
}

void drawControls(Canvas& canvas, Vec2 at, std::string_view heading, const std::vector<Control>& controls) {
    canvas.text(heading, at, {24, palette::mint});
    at.y += 10;
    for (const Control& control : controls) {
        at.y += 27;
        const std::string gamepad = control.gamepad.empty() ? "" : " (pad: " + std::string{control.gamepad} + ")";
        canvas.text(control.keys, at, {18, palette::white});
        canvas.text(std::string{control.action} + gamepad, at + Vec2{112, 0}, {18, palette::steel});
    }
}

} // namespace

void drawTitleScreen(Canvas& canvas, Assets& assets, std::string_view about, std::uint64_t highScore) {
    dim(canvas);
    drawPanel(canvas, {{330, 76}, {950, 644}});
    canvas.image(assets.texture("arcade/logo.png"), Transform::from({{360, 92}}));
    canvas.text(about, {640, 556}, {19, palette::mint, Align::Center});
    canvas.text("HIGH SCORE " + grouped(highScore), {640, 596}, {22, palette::gold, Align::Center});
}

void drawPauseScreen(Canvas& canvas, const ModeInfo& mode) {
    dim(canvas);
    drawPanel(canvas, {{150, 70}, {1130, 630}});
    canvas.text("PAUSED", {640, 86}, {48, palette::white, Align::Center});
    drawControls(canvas, {190, 326}, mode.title, mode.controls);
    drawControls(canvas, {660, 326}, "Everywhere", Tools::controls());
}

void drawEndingScreen(Canvas& canvas, std::string_view headline, std::uint64_t score, std::string_view remark) {
    dim(canvas);
    drawPanel(canvas, {{410, 190}, {870, 510}});
    canvas.text(headline, {640, 210}, {64, palette::white, Align::Center});
    canvas.text("SCORE " + grouped(score), {640, 290}, {36, palette::gold, Align::Center});
    canvas.text(remark, {640, 340}, {22, palette::mint, Align::Center});
}

void drawFrozenBanner(Canvas& canvas) {
    drawPanel(canvas, {{470, 66}, {810, 100}});
    canvas.text("FROZEN   N steps, P goes on", {640, 73}, {20, palette::gold, Align::Center});
}

} // namespace game
