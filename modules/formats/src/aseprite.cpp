#include "drawn.hpp"
#include "keywords.hpp"
#include "readers.hpp"
#include "timeline.hpp"

#include <carom/fitting/fit.hpp>

#include <algorithm>

namespace carom {
namespace formats {
namespace {

constexpr auto largestCoordinate = static_cast<std::int64_t>(limits::coordinate);

int readPixels(const Value& value, std::int64_t least = 0) {
    return static_cast<int>(value.integer(least, largestCoordinate));
}

int readFrameNumber(const Value& value) {
    return static_cast<int>(value.integer(0, limits::hitboxNodes));
}

PixelRect readRect(const Value& value) {
    return {readPixels(value.at("x"), -largestCoordinate), readPixels(value.at("y"), -largestCoordinate),
            readPixels(value.at("w")), readPixels(value.at("h"))};
}

AsepriteFrame readFrame(const Value& value) {
    if (value["rotated"].boolean(false))
        value["rotated"].fail("rotated frames are not supported; Aseprite itself never writes them");
    const PixelRect padded = readRect(value.at("frame"));
    const PixelRect onCanvas =
        value["spriteSourceSize"] ? readRect(value["spriteSourceSize"]) : PixelRect{0, 0, padded.width, padded.height};
    const int width = std::min(onCanvas.width, padded.width);
    const int height = std::min(onCanvas.height, padded.height);
    const Vec2 corner = toVec2(padded.x + (padded.width - width) / 2, padded.y + (padded.height - height) / 2);
    const float seconds = value["duration"].number(100) / 1000;
    if (seconds <= 0)
        value["duration"].mustBe("above 0");
    return {{corner, corner + toVec2(width, height)},
            toVec2(onCanvas.x, onCanvas.y),
            value["sourceSize"] ? value["sourceSize"].vector("w", "h") : toVec2(width, height),
            seconds};
}

Timeline readTimeline(const std::vector<Value>& frames, const Value& meta) {
    std::vector<std::string> names;
    names.reserve(frames.size());
    for (const Value& frame : frames)
        names.emplace_back(frame["filename"] ? frame["filename"].raw() : frame.key());
    int lastMentioned = 0;
    for (const Value& tag : meta["frameTags"].items())
        lastMentioned = std::max(lastMentioned, readFrameNumber(tag.at("to")));
    for (const Value& slice : meta["slices"].items())
        for (const Value& key : slice["keys"].items())
            lastMentioned = std::max(lastMentioned, readFrameNumber(key.at("frame")));
    return {names, lastMentioned};
}

std::optional<Clip> readTag(const Value& tag, Timeline& timeline) {
    Clip clip{tag.at("name").text()};
    const Timeline::Range source{readFrameNumber(tag.at("from")), readFrameNumber(tag.at("to"))};
    if (source.first > source.last)
        tag.fail("the tag ends before it starts");
    tag.loader().claimValues(timeline.runCount(), tag);
    const std::optional<Timeline::Range> frames = timeline.placeTag(clip.name, source);
    if (!frames) {
        tag.warn("the tag is left out, since none of its frames was exported");
        return std::nullopt;
    }
    clip.first = static_cast<std::size_t>(frames->first);
    clip.last = static_cast<std::size_t>(frames->last);
    if (const Value direction = tag["direction"])
        clip.direction = readKeyword(direction, directionWords);
    if (const Value repeat = tag["repeat"]) {
        const std::optional<unsigned> passes = parseNumber<unsigned>(repeat.raw());
        if (!passes)
            repeat.mustBe("a whole number");
        clip.repeat = *passes;
    }
    return clip;
}

std::vector<Clip> readClips(const Value& tags, Timeline& timeline) {
    std::vector<Clip> clips;
    std::map<std::string, int> uses{{"", 1}};
    for (const Value& tag : tags.items()) {
        std::optional<Clip> clip = readTag(tag, timeline);
        if (!clip)
            continue;
        const std::string given = clip->name;
        while (uses[clip->name]++ > 0)
            clip->name = given + " " + std::to_string(uses[given]++);
        if (clip->name != given)
            tag.warn("a clip needs a name of its own, so this one is " + cited(clip->name));
        clips.push_back(std::move(*clip));
    }
    if (timeline.hasGuessed())
        tags.warn("the export holds several sprites or layers, and its frames are not named after their tags; the tags "
                  "are given to them in order. Put {tag} in the file name format to be sure");
    return clips;
}

/// By source frame: the part from then on, or nothing.
using SliceKeys = std::map<int, std::optional<Hitbox>>;

SliceKeys readSlice(const Value& slice) {
    const std::string name = slice["name"].text();
    const std::optional<Role> fromData = roleNamedIn(slice["data"].raw());
    const std::optional<Role> role = fromData ? fromData : roleNamedIn(name);
    SliceKeys keys{{0, std::nullopt}};
    for (const Value& key : slice["keys"].items()) {
        const PixelRect bounds = readRect(key.at("bounds"));
        const Vec2 size = toVec2(bounds.width, bounds.height);
        std::optional<Hitbox>& part = keys[readFrameNumber(key.at("frame"))] = std::nullopt;
        if (bounds.width > 0 && bounds.height > 0)
            part =
                makePart({.content = Shape(Box{toVec2(bounds.x, bounds.y) + size / 2, size}), .role = role}, name, key);
    }
    return keys;
}

std::vector<Hitbox> framesFromSlices(const Value& slices, const Timeline& timeline, std::size_t frameCount) {
    if (timeline.repeatsFrames())
        slices.warn(
            "the export holds several sprites or layers, and does not say whose slices these are; all get them");
    std::vector<Group> groups(frameCount);
    for (const Value& slice : slices.items()) {
        slice.loader().claimValues(frameCount, slice);
        const SliceKeys keys = readSlice(slice);
        for (std::size_t frame = 0; frame < frameCount; ++frame)
            if (const std::optional<Hitbox>& part = std::prev(keys.upper_bound(timeline.sourceFrame(frame)))->second)
                groups[frame].children.push_back(*part);
    }
    std::vector<Hitbox> frames;
    std::size_t nodes = 0;
    for (Group& parts : groups) {
        nodes += parts.children.size();
        if (nodes > limits::hitboxNodes)
            slices.fail("the frames have more than the limit of " + std::to_string(limits::hitboxNodes) + " parts");
        frames.push_back(makePart({std::move(parts)}, {}, slices));
    }
    return frames;
}

Hitbox fitFrame(const AsepriteFrame& frame, const Bitmap& sheet) {
    const Rect whole{{}, toVec2(sheet.width, sheet.height)};
    if (!whole.contains(frame.source.min) || !whole.contains(frame.source.max))
        throw Error("the frame lies outside its sheet, which is " + std::to_string(sheet.width) + "x" +
                    std::to_string(sheet.height));
    const Vec2 end = frame.offset + frame.source.size();
    const Vec2 toSheet = frame.source.min - frame.offset;
    PixelMask mask(static_cast<int>(end.x), static_cast<int>(end.y));
    for (auto y = static_cast<int>(frame.offset.y); y < mask.height(); ++y) {
        for (auto x = static_cast<int>(frame.offset.x); x < mask.width(); ++x) {
            const Vec2 at = toVec2(x, y) + toSheet;
            const std::size_t pixel =
                static_cast<std::size_t>(at.y) * static_cast<std::size_t>(sheet.width) + static_cast<std::size_t>(at.x);
            mask.setSolid(x, y, sheet.rgba[4 * pixel + 3] >= PixelMask::defaultAlpha);
        }
    }
    return mask.solidCount() == 0 ? Hitbox() : fit(mask).hitbox;
}

std::vector<Hitbox> framesFromPixels(const AsepriteSheet& sheet, const std::vector<Value>& values, const Value& root) {
    const Value imageName = root["meta"]["image"];
    const Bitmap image = root.loader().image(sheet.image, imageName ? imageName : root);
    std::vector<Hitbox> frames;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const AsepriteFrame& frame = sheet.frames[i];
        const Vec2 end = frame.offset + frame.source.size();
        if (frame.offset.x < 0 || frame.offset.y < 0)
            values[i].fail("the frame lies outside its canvas");
        root.loader().claimCells(static_cast<int>(end.x), static_cast<int>(end.y), values[i]);
        frames.push_back(values[i].blame([&] { return fitFrame(frame, image); }));
    }
    if (std::ranges::all_of(frames, [](const Hitbox& frame) { return frame == Hitbox(); }))
        root.warn("the export has no slices and no solid pixels, so there is nothing to collide with");
    return frames;
}

} // namespace

AsepriteSheet readAseprite(const Value& root) {
    const Value meta = root["meta"];
    const std::vector<Value> frames = root.at("frames").members();
    if (frames.empty() || frames.size() > limits::hitboxNodes)
        root["frames"].fail("an export must have from 1 to " + std::to_string(limits::hitboxNodes) + " frames");

    AsepriteSheet sheet;
    sheet.image = meta["image"].raw().empty() ? std::filesystem::path(root.file()).replace_extension(".png")
                                              : meta["image"].path();
    std::ranges::transform(frames, std::back_inserter(sheet.frames), readFrame);
    Timeline timeline = readTimeline(frames, meta);
    if (timeline.looksShuffled())
        root["frames"].warn("the frames are taken in the file's order, which is not that of their names; if a tool has "
                            "sorted the keys, export again");
    sheet.clips = readClips(meta["frameTags"], timeline);

    const bool hasSlices =
        std::ranges::any_of(meta["slices"].items(), [](const Value& slice) { return !slice["keys"].items().empty(); });
    const std::vector<Hitbox> hitboxes =
        hasSlices ? framesFromSlices(meta["slices"], timeline, frames.size()) : framesFromPixels(sheet, frames, root);
    Animation animation{{}, sheet.clips};
    for (std::size_t i = 0; i < frames.size(); ++i)
        animation.frames.push_back({hitboxes[i], sheet.frames[i].duration});
    sheet.hitbox = makePart({std::move(animation)}, {}, root);
    return sheet;
}

} // namespace formats

AsepriteSheet loadAseprite(const std::filesystem::path& file, const LoadOptions& options) {
    formats::Loader loader(options);
    return formats::readAseprite(formats::openAs(FileFormat::Aseprite, file, loader));
}

} // namespace carom
