#pragma once

#include <carom/collision/geometry.hpp>
#include <carom/fitting/pixel_mask.hpp>

#include <memory>

namespace carom::fitting {

/// One frame of whatever is being fitted.
class Source {
public:
    virtual ~Source() = default;

    [[nodiscard]] virtual bool isEmpty() const = 0;
    /// The corners of a convex polygon around it, clockwise on screen. A full circle gets `roundSides` of them.
    [[nodiscard]] virtual std::vector<Vec2> hull(int roundSides) const = 0;
    /// Convex shapes that cover it and keep within `tolerance` px of it. Nothing if that takes more than `most`.
    [[nodiscard]] virtual std::optional<std::vector<Shape>> pieces(float tolerance, std::size_t most) const = 0;
};

[[nodiscard]] std::unique_ptr<Source> sourceOf(const PixelMask& mask);
[[nodiscard]] std::unique_ptr<Source> sourceOf(std::vector<Shape> shapes);

} // namespace carom::fitting
