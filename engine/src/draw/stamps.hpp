/// The one texture from which lines, discs and glows get their soft edges, so that each takes only two triangles.
#pragma once

#include <carom/engine/texture.hpp>

namespace carom::priv {

/// A white, clear image to paint on.
[[nodiscard]] Image blankImage(int width, int height);
/// Raises a pixel's alpha to `coverage`, which is held between 0 and 1.
void cover(Image& image, int x, int y, float coverage);

[[nodiscard]] Image drawStamps();

inline constexpr float largestDiscStamp = 32; ///< px of radius.
inline constexpr Vec2 solidStamp{80, 8.5F};   ///< A texel that is plain white.
inline constexpr Rect glowStamp{{1, 20}, {65, 84}};

/// The stamp for a disc of this radius on the target, with a clear margin of one texel.
[[nodiscard]] Rect discStamp(float radius);
/// The cut across a line of this width on the target, with half a texel of fringe on each side.
[[nodiscard]] Rect lineStamp(float width);

} // namespace carom::priv
