// From the layers, slices and tags of an .aseprite file to a sheet and a hitbox.
#include "drawn.hpp"
#include "readers.hpp"
#include "sprites/ase_painter.hpp"
#include "text.hpp"

#include <algorithm>
#include <numeric>

namespace carom::formats {
namespace ase {
namespace {

/// A layer that is a hitbox and no picture.
struct PaintedPart {
    std::string path;
    Role role = Role::Solid;
};

/// Artists also have names of their own for the solid shape.
std::optional<Role> roleOfLayer(std::string_view text) {
    const std::optional<Role> role = roleNamedIn(text);
    const bool isSolid = std::ranges::any_of(wordsOf(text), [](const std::string& word) {
        return word == "collision" || word == "collisions" || word == "collider" || word == "pushbox";
    });
    return role || !isSolid ? role : Role::Solid;
}

/// For each layer. A group passes its role on to the layers in it, and the user data "art" keeps a layer a picture.
std::vector<std::optional<PaintedPart>> paintedPartsOf(const File& file) {
    std::vector<std::optional<PaintedPart>> parts;
    for (const Layer& layer : file.layers) {
        std::optional<PaintedPart> part = layer.parent ? parts[*layer.parent] : std::nullopt;
        const std::optional<Role> fromData = roleOfLayer(layer.userData);
        const std::optional<Role> role = fromData ? fromData : roleOfLayer(layer.name);
        constexpr std::size_t longestName = 256; // A path is repeated for every layer and frame.
        const std::string name = layer.name.substr(0, longestName);
        if (wordsOf(layer.userData) == std::vector<std::string>{"art"} || layer.isReference)
            part.reset();
        else if (part)
            part = {part->path.substr(0, 4 * longestName) + "/" + name, role.value_or(part->role)};
        else if (role)
            part = {name, *role};
        parts.push_back(std::move(part));
    }
    return parts;
}

class SpriteReader {
public:
    explicit SpriteReader(const Value& root)
        : m_root(root), m_file(parse(root)), m_painted(paintedPartsOf(m_file)), m_painter(m_file, drawnLayers()) {}

    AsepriteSheet read(Pictures pictures) {
        const bool hasParts = !m_file.slices.empty() || std::ranges::any_of(m_file.frames, [&](const Frame& frame) {
            return std::ranges::any_of(frame.cels, [&](const auto& cel) { return m_painted[cel.first].has_value(); });
        });
        const bool isPainted = pictures == Pictures::List || !hasParts;
        claimPixels(m_file.frames, isPainted);
        AsepriteSheet sheet = planSheet(pictures);
        FrameParts parts(m_file.frames.size(), m_root);
        for (std::size_t i = 0; i < m_file.frames.size(); ++i) {
            const Bitmap picture = isPainted ? inFrame(i, [&] { return m_painter.paint(m_file.frames[i]); }) : Bitmap{};
            if (pictures == Pictures::List)
                paste(picture, sheet.frames[i].source.min, sheet.pixels);
            if (hasParts)
                addPaintedParts(i, parts);
            else if (const auto fitted = inFrame(i, [&] { return fitPixels(picture, sheet.frames[i].offset); }))
                parts.add(i, *fitted);
        }
        std::vector<int> numbers(m_file.frames.size());
        std::iota(numbers.begin(), numbers.end(), 0);
        for (const Slice& slice : m_file.slices)
            parts.addSlice(slice, numbers);
        if (parts.isEmpty())
            m_root.warn("the sprite has no slices and no solid pixels, so there is nothing to collide with");
        sheet.hitbox = numbers.size() == 1 && sheet.clips.empty() ? parts.frame(0) : parts.animation(sheet);
        return sheet;
    }

    Bitmap firstFrame() {
        claimPixels(std::span(m_file.frames).first(1), true);
        Bitmap canvas = blankBitmap(m_file.width, m_file.height);
        const Frame& frame = m_file.frames.front();
        paste(inFrame(0, [&] { return m_painter.paint(frame); }), toRect(m_painter.regionOf(frame)).min, canvas);
        return canvas;
    }

private:
    [[nodiscard]] std::vector<bool> drawnLayers() const {
        std::vector<bool> isDrawn(m_file.layers.size());
        for (std::size_t i = 0; i < isDrawn.size(); ++i)
            isDrawn[i] = m_file.layers[i].isVisible && !m_painted[i];
        return isDrawn;
    }

    /// Frames are numbered from 1 in messages, as Aseprite shows them.
    template <typename Call>
    [[nodiscard]] std::invoke_result_t<Call> inFrame(std::size_t frame, const Call& call) const {
        try {
            return call();
        } catch (const Error& error) {
            m_root.fail("in frame " + std::to_string(frame + 1) + ": " + error.what());
        }
    }

    /// Refuses a file that stands for too much, before any of it is unpacked.
    void claimPixels(std::span<const Frame> frames, bool isPainted) const {
        std::size_t pixels = 0;
        for (const Frame& frame : frames) {
            pixels += isPainted ? m_painter.costOf(frame) : 0;
            for (const auto& [layer, cel] : frame.cels)
                pixels += m_painted[layer] ? 2 * areaOf(cel.bounds) : 0;
            if (pixels > limits::fileCells)
                m_root.fail("the cels and frames are past the limit of " + std::to_string(limits::fileCells) +
                            " pixels in all");
        }
    }

    [[nodiscard]] AsepriteSheet planSheet(Pictures pictures) const {
        AsepriteSheet sheet;
        sheet.pivot = m_file.pivot;
        for (const Frame& frame : m_file.frames) {
            const Rect region = toRect(m_painter.regionOf(frame));
            sheet.frames.push_back({region, region.min, toVec2(m_file.width, m_file.height), frame.duration});
        }
        if (pictures == Pictures::List)
            sheet.pixels = m_root.blame([&] { return layOutSheet(sheet.frames); });
        for (Clip tag : m_file.tags) {
            tag.last = std::min(tag.last, m_file.frames.size() - 1);
            if (tag.first <= tag.last)
                sheet.clips.push_back(tag);
            else
                m_root.warn("the tag " + cited(tag.name) + " is left out, since it has no frames");
        }
        nameClipsApart(sheet.clips, m_root);
        return sheet;
    }

    // Artists paint hitboxes in see-through colours, so any alpha counts.
    void addPaintedParts(std::size_t index, FrameParts& parts) {
        const Frame& frame = m_file.frames[index];
        for (const auto& entry : frame.cels) {
            const std::optional<PaintedPart>& part = m_painted[entry.first];
            if (!part)
                continue;
            const Vec2 corner = toRect(m_painter.regionOf(entry.second)).min;
            if (const auto fitted =
                    inFrame(index, [&] { return fitPixels(m_painter.paint(frame, entry.first), corner, 1); }))
                parts.add(index, makePart(fitted->as(part->role).node(), part->path, m_root));
        }
    }

    Value m_root;
    File m_file;
    std::vector<std::optional<PaintedPart>> m_painted;
    Painter m_painter;
};

} // namespace
} // namespace ase

AsepriteSheet readAsepriteFile(const Value& root, Pictures pictures) {
    return ase::SpriteReader(root).read(pictures);
}

Bitmap readAsepriteImage(const Value& root) {
    return ase::SpriteReader(root).firstFrame();
}

} // namespace carom::formats
