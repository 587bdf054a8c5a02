/// The built-in font: strokes on a small grid, drawn anew for each size so that text is sharp.
#pragma once

#include <carom/engine/texture.hpp>

namespace carom::priv {

/// All glyphs, for lines that are `size` pixels apart.
[[nodiscard]] Image drawFont(int size);
/// Where drawFont() puts a character; the box for any that is not printable ASCII.
[[nodiscard]] Rect glyphOf(char character, int size);

} // namespace carom::priv
