#include "sprites/sheet.hpp"

#include "drawn.hpp"
#include "text.hpp"

#include <carom/fitting/fit.hpp>

#include <algorithm>

namespace carom::formats {
namespace {

/// A fit, with its shapes themselves moved, so that no node has an offset.
Hitbox movedBy(const Hitbox& fitted, Vec2 offset) {
    const auto* const branch = std::get_if<Group>(&fitted.node().content);
    std::vector<Hitbox> children;
    if (branch == nullptr) {
        for (const Piece& piece : fitted.pieces(0, {.translation = offset}))
            children.emplace_back(piece.shape);
        return Hitbox(joined(std::move(children)));
    }
    children.reserve(branch->children.size());
    for (const Hitbox& child : branch->children)
        children.push_back(movedBy(child, offset));
    return Hitbox(HitboxNode{Group{std::move(children), branch->gate}});
}

std::size_t countNodes(const Hitbox& hitbox) {
    std::size_t count = 1;
    if (const auto* const branch = std::get_if<Group>(&hitbox.node().content))
        for (const Hitbox& child : branch->children)
            count += countNodes(child);
    return count;
}

} // namespace

PixelRect readPixelRect(const Value& value) {
    constexpr auto largest = static_cast<std::int64_t>(limits::coordinate);
    const auto read = [&](std::string_view key, std::int64_t least) {
        return static_cast<int>(value.at(key).integer(least, largest));
    };
    return {read("x", -largest), read("y", -largest), read("w", 0), read("h", 0)};
}

Rect toRect(const PixelRect& rect) {
    return {toVec2(rect.x, rect.y), toVec2(rect.x, rect.y) + toVec2(rect.width, rect.height)};
}

std::size_t areaOf(const PixelRect& rect) {
    return static_cast<std::size_t>(rect.width) * static_cast<std::size_t>(rect.height);
}

std::filesystem::path sheetNamedBy(const Value& image, const Value& root) {
    return image.raw().empty() ? std::filesystem::path(root.file()).replace_extension(".png") : image.path();
}

Bitmap blankBitmap(int width, int height) {
    return {width, height, std::vector<std::uint8_t>(4 * areaOf({0, 0, width, height}))};
}

Bitmap cutOut(const Bitmap& sheet, const Rect& region, bool turned) {
    const Rect whole{{}, toVec2(sheet.width, sheet.height)};
    if (!whole.contains(region.min) || !whole.contains(region.max))
        throw Error("the frame lies outside its sheet, which is " + std::to_string(sheet.width) + "x" +
                    std::to_string(sheet.height));
    const PixelRect stored{static_cast<int>(region.min.x), static_cast<int>(region.min.y),
                           static_cast<int>(region.size().x), static_cast<int>(region.size().y)};
    Bitmap picture = turned ? blankBitmap(stored.height, stored.width) : blankBitmap(stored.width, stored.height);
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < picture.width; ++x) {
            const std::size_t from = turned ? byteOf(sheet, stored.x + stored.width - 1 - y, stored.y + x)
                                            : byteOf(sheet, stored.x + x, stored.y + y);
            std::copy_n(&sheet.rgba[from], 4, &picture.rgba[byteOf(picture, x, y)]);
        }
    }
    return picture;
}

Bitmap layOutSheet(std::vector<AsepriteFrame>& frames) {
    constexpr float gap = 1; // Keeps a smoothed frame from taking colour from its neighbours.
    double area = 0;
    for (const AsepriteFrame& frame : frames)
        area += static_cast<double>(frame.source.size().x + gap) * (frame.source.size().y + gap);
    const auto rowLength = static_cast<float>(std::sqrt(area));
    Vec2 corner;
    Vec2 extent{1, 1};
    for (AsepriteFrame& frame : frames) {
        if (corner.x >= rowLength)
            corner = {0, extent.y + gap};
        frame.source = {corner, corner + frame.source.size()};
        extent = united({{}, extent}, frame.source).max;
        corner.x = frame.source.max.x + gap;
    }
    if (static_cast<double>(extent.x) * extent.y > limits::imagePixels)
        throw Error("a sheet of all its frames would be past the limit of " + std::to_string(limits::imagePixels) +
                    " pixels");
    return blankBitmap(static_cast<int>(extent.x), static_cast<int>(extent.y));
}

void paste(const Bitmap& picture, Vec2 corner, Bitmap& sheet) {
    for (int y = 0; y < picture.height && picture.width > 0; ++y)
        std::copy_n(&picture.rgba[byteOf(picture, 0, y)], byteOf(picture, picture.width, 0),
                    &sheet.rgba[byteOf(sheet, static_cast<int>(corner.x), static_cast<int>(corner.y) + y)]);
}

std::optional<Hitbox> fitPixels(const Bitmap& picture, Vec2 corner, int alpha) {
    const PixelMask mask(ImageView{picture.width, picture.height, picture.rgba}, alpha);
    if (mask.solidCount() == 0)
        return std::nullopt;
    const Hitbox fitted = fit(mask).hitbox;
    return corner == Vec2{} ? fitted : movedBy(fitted, corner);
}

void FrameParts::add(std::size_t frame, const Hitbox& part) {
    m_pieces += countNodes(part);
    if (m_pieces > limits::hitboxNodes)
        m_source.fail("the frames have more than the limit of " + std::to_string(limits::hitboxNodes) + " parts");
    m_frames[frame].push_back(part);
}

void FrameParts::addSlice(const Slice& slice, std::span<const int> sourceFrames) {
    m_source.loader().claimValues(m_frames.size(), m_source);
    const std::optional<Role> fromData = roleNamedIn(slice.userData);
    const std::optional<Role> role = fromData ? fromData : roleNamedIn(slice.name);
    std::map<int, std::optional<Hitbox>> parts{{std::numeric_limits<int>::min(), std::nullopt}};
    for (const auto& [frame, bounds] : slice.keys) {
        const Rect rect = toRect(bounds);
        std::optional<Hitbox>& part = parts[frame];
        if (bounds.width > 0 && bounds.height > 0)
            part = makePart({.content = Shape(Box{rect.center(), rect.size()}), .role = role}, slice.name, m_source);
    }
    for (std::size_t frame = 0; frame < m_frames.size(); ++frame)
        if (const std::optional<Hitbox>& part = std::prev(parts.upper_bound(sourceFrames[frame]))->second)
            add(frame, *part);
}

Hitbox FrameParts::frame(std::size_t index) const {
    return makePart(joined(m_frames[index]), {}, m_source);
}

Hitbox FrameParts::animation(const AsepriteSheet& sheet) const {
    Animation animation{{}, sheet.clips};
    for (std::size_t i = 0; i < m_frames.size(); ++i)
        animation.frames.push_back({frame(i), sheet.frames[i].duration});
    return makePart({std::move(animation)}, {}, m_source);
}

void nameClipsApart(std::vector<Clip>& clips, const Value& source) {
    std::map<std::string, int> uses{{"", 1}};
    for (Clip& clip : clips) {
        const std::string given = clip.name;
        while (uses[clip.name]++ > 0)
            clip.name = given + " " + std::to_string(uses[given]++);
        if (clip.name != given)
            source.warn("a clip needs a name of its own, so a tag " + cited(given) + " becomes " + cited(clip.name));
    }
}

} // namespace carom::formats
