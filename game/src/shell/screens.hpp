/// The backgrounds of the menus, in screen space.
#pragma once

#include "common/mode.hpp"

namespace game {

// Where each screen leaves room for its Menu.
inline constexpr Vec2 titleMenuTop{640, 262};
inline constexpr Vec2 pauseMenuTop{640, 150};
inline constexpr Vec2 endingMenuTop{640, 390};

void drawTitleScreen(Canvas& canvas, Assets& assets, std::string_view about, std::uint64_t highScore);
/// It is also the help.
void drawPauseScreen(Canvas& canvas, const ModeInfo& mode);
void drawEndingScreen(Canvas& canvas, std::string_view headline, std::uint64_t score, std::string_view remark);
/// For a game that is stopped but has to stay in view.
void drawFrozenBanner(Canvas& canvas);

} // namespace game
