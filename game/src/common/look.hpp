/// What every screen shares: colours, panels and the way numbers are written.
#pragma once

#include <carom/engine/engine.hpp>

namespace game {

using namespace carom;

/// The same as in assets/sources/paint.py.
namespace palette {
inline constexpr Color ink = rgb(0x090b1a);
inline constexpr Color night = rgb(0x10142a);
inline constexpr Color iron = rgb(0x3e4468);
inline constexpr Color steel = rgb(0x92a0c2);
inline constexpr Color white = rgb(0xf0f6ff);
inline constexpr Color blue = rgb(0x3a96ff);
inline constexpr Color cyan = rgb(0x6ee2ff);
inline constexpr Color mint = rgb(0x60f5c8);
inline constexpr Color red = rgb(0xe23a68);
inline constexpr Color violet = rgb(0xa068ff);
inline constexpr Color gold = rgb(0xffc440);
inline constexpr Color orange = rgb(0xff8040);
inline constexpr Color rock = rgb(0xa898c8);
inline constexpr std::array bright{cyan, gold, red, mint, violet, orange, blue};
} // namespace palette

/// The screen between the header and the footer.
inline constexpr Rect playfield{{20, 56}, {1260, 682}};

[[nodiscard]] Rect grown(const Rect& rect, float margin);
/// The point of `area` nearest to `point`.
[[nodiscard]] Vec2 clamped(Vec2 point, const Rect& area);

/// Adds an object that draws in the world, behind all others.
void addBackdrop(Engine& engine, std::function<void(Canvas&)> draw);
/// Adds a backdrop of stars.
void addStars(Engine& engine, const Rect& area);

/// A grid inside glowing walls.
void drawCourt(Canvas& canvas, const Rect& area);
/// With a moon, across the whole screen.
void drawMountains(Canvas& canvas);
void drawPanel(Canvas& canvas, const Rect& area);
/// A bar that is full at a `fraction` of 1.
void drawMeter(Canvas& canvas, const Rect& area, float fraction, Color color);
/// A playground's name, and one line about it, at the top of the screen.
void drawHeader(Canvas& canvas, std::string_view name, std::string_view about);
/// A line of a table: the label starts at `at` and the value ends `width` further right.
void drawRow(Canvas& canvas, Vec2 at, float width, std::string_view label, std::string_view value,
             Color color = palette::white);

/// Such as "20,000".
[[nodiscard]] std::string grouped(std::uint64_t number);
/// Such as "0.25".
[[nodiscard]] std::string decimal(double number, int digits);

} // namespace game
