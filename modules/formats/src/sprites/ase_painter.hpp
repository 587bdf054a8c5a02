// Turns the cels of an .aseprite file into pictures.
#pragma once

#include "compression.hpp"
#include "sprites/ase_file.hpp"

namespace carom::formats::ase {

/// Its calls throw Error for pixels that are damaged.
class Painter {
public:
    /// `isDrawn` has a value for each layer.
    Painter(const File& file, std::vector<bool> isDrawn) : m_file(file), m_isDrawn(std::move(isDrawn)) {}

    /// The part of the canvas that a cel covers.
    [[nodiscard]] PixelRect regionOf(const Cel& cel) const;
    /// The part of the canvas around a frame's drawn cels.
    [[nodiscard]] PixelRect regionOf(const Frame& frame) const;
    /// How many pixels paint() has to work out for a frame, with those that it must keep for a while counted fourfold.
    [[nodiscard]] std::size_t costOf(const Frame& frame) const;

    /// The frame's region, as Aseprite shows it.
    [[nodiscard]] Bitmap paint(const Frame& frame);
    /// The region of one of its cels, with no regard to opacity.
    [[nodiscard]] Bitmap paint(const Frame& frame, std::size_t layer);

private:
    /// A picture of part of the canvas.
    struct Surface {
        PixelRect region;
        Bitmap pixels;
    };
    /// The layers and groups that go onto one surface, by the group that it stands for, if any.
    using Stacks = std::map<std::optional<std::size_t>, std::set<std::size_t>>;

    [[nodiscard]] Stacks stacksOf(const Frame& frame) const;
    [[nodiscard]] Surface paintStack(const Frame& frame, const Stacks& stacks, std::optional<std::size_t> group);
    void draw(const Frame& frame, std::size_t layer, std::uint8_t opacity, BlendMode mode, Surface& surface);
    [[nodiscard]] Bytes unpack(const Cel& cel, const Layer& layer) const;
    [[nodiscard]] const Bytes& tilesOf(std::uint32_t tileset);

    const File& m_file;
    std::vector<bool> m_isDrawn;
    std::map<std::uint32_t, Bytes> m_tiles;
};

} // namespace carom::formats::ase
