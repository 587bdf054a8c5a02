#include "sprites/blend.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace carom::formats {
namespace {

using Channels = std::array<float, 3>; ///< Each from 0 to 1.

float hardLight(float below, float above) {
    return above < 0.5F ? 2 * below * above : 1 - 2 * (1 - below) * (1 - above);
}

float softLight(float below, float above) {
    const float lifted = below <= 0.25F ? ((16 * below - 12) * below + 4) * below : std::sqrt(below);
    return below + (2 * above - 1) * (above <= 0.5F ? below * (1 - below) : lifted - below);
}

/// Held to 1, and 0 if there is nothing to divide.
float quotient(float dividend, float divisor) {
    return dividend <= 0 ? 0 : dividend >= divisor ? 1 : dividend / divisor;
}

float blendChannel(float below, float above, BlendMode mode) {
    switch (mode) {
    case BlendMode::Multiply:
        return below * above;
    case BlendMode::Screen:
        return below + above - below * above;
    case BlendMode::Overlay:
        return hardLight(above, below);
    case BlendMode::Darken:
        return std::min(below, above);
    case BlendMode::Lighten:
        return std::max(below, above);
    case BlendMode::ColorDodge:
        return quotient(below, 1 - above);
    case BlendMode::ColorBurn:
        return 1 - quotient(1 - below, above);
    case BlendMode::HardLight:
        return hardLight(below, above);
    case BlendMode::SoftLight:
        return softLight(below, above);
    case BlendMode::Difference:
        return std::abs(below - above);
    case BlendMode::Exclusion:
        return below + above - 2 * below * above;
    case BlendMode::Addition:
        return std::min(below + above, 1.0F);
    case BlendMode::Subtract:
        return std::max(below - above, 0.0F);
    case BlendMode::Divide:
        return quotient(below, above);
    default:
        return above;
    }
}

float luminosityOf(const Channels& color) {
    return 0.3F * color[0] + 0.59F * color[1] + 0.11F * color[2];
}

/// A colour that would leave the range is drawn towards its grey.
Channels withLuminosityOf(Channels color, const Channels& model) {
    const float grey = luminosityOf(model);
    const float own = luminosityOf(color);
    const auto [least, greatest] = std::ranges::minmax(color);
    const float share = std::min(own - least > grey ? grey / (own - least) : 1,
                                 greatest - own > 1 - grey ? quotient(1 - grey, greatest - own) : 1);
    for (float& channel : color)
        channel = grey + (channel - own) * share;
    return color;
}

Channels withSaturationOf(Channels color, const Channels& model) {
    const auto [least, greatest] = std::ranges::minmax(color);
    for (float& channel : color)
        channel = quotient(channel - least, greatest - least) * (std::ranges::max(model) - std::ranges::min(model));
    return color;
}

Channels blendChannels(const Channels& below, const Channels& above, BlendMode mode) {
    switch (mode) {
    case BlendMode::Hue:
        return withLuminosityOf(withSaturationOf(above, below), below);
    case BlendMode::Saturation:
        return withLuminosityOf(withSaturationOf(below, above), below);
    case BlendMode::Color:
        return withLuminosityOf(above, below);
    case BlendMode::Luminosity:
        return withLuminosityOf(below, above);
    default:
        return {blendChannel(below[0], above[0], mode), blendChannel(below[1], above[1], mode),
                blendChannel(below[2], above[2], mode)};
    }
}

float fractionOf(std::uint8_t byte) {
    return static_cast<float>(byte) / 255;
}

Channels channelsOf(Rgba color) {
    return {fractionOf(color.r), fractionOf(color.g), fractionOf(color.b)};
}

} // namespace

Rgba blended(Rgba below, Rgba above, BlendMode mode) {
    if (above.a == 0)
        return below;
    if (below.a == 0 || (above.a == 255 && mode == BlendMode::Normal))
        return above;
    const Channels under = channelsOf(below);
    const Channels over = channelsOf(above);
    const Channels mixed = blendChannels(under, over, mode);
    // Over a translucent colour, Aseprite gives the mode this much weight, where the W3C gives it only that alpha.
    const float weight = fractionOf(below.a) * (1 + (1 - fractionOf(below.a)) * fractionOf(above.a));
    const auto alpha = static_cast<std::uint8_t>(above.a + below.a - scaled(above.a, below.a));
    const auto channel = [&](std::size_t i) {
        const float value =
            std::lerp(under[i], std::lerp(over[i], mixed[i], weight), fractionOf(above.a) / fractionOf(alpha));
        return static_cast<std::uint8_t>(std::lround(255 * std::clamp(value, 0.0F, 1.0F)));
    };
    return {channel(0), channel(1), channel(2), alpha};
}

} // namespace carom::formats
