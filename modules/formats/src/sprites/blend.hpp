// Laying one colour over another. The modes are those of the W3C's "Compositing and Blending", and three more.
#pragma once

#include <carom/formats/options.hpp>

namespace carom::formats {

/// In the order in which Aseprite numbers them.
enum class BlendMode : std::uint8_t {
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Color,
    Luminosity,
    Addition,
    Subtract,
    Divide
};

/// The product of two fractions of 255.
[[nodiscard]] inline std::uint8_t scaled(unsigned a, unsigned b) {
    return static_cast<std::uint8_t>((a * b + 127) / 255);
}

[[nodiscard]] Rgba blended(Rgba below, Rgba above, BlendMode mode);

} // namespace carom::formats
