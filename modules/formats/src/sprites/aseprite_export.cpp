// The JSON that Aseprite writes beside a sprite sheet.
#include "drawn.hpp"
#include "keywords.hpp"
#include "readers.hpp"
#include "sprites/sheet.hpp"
#include "sprites/timeline.hpp"

#include <algorithm>

namespace carom::formats {
namespace {

int readFrameNumber(const Value& value) {
    return static_cast<int>(value.integer(0, limits::hitboxNodes));
}

AsepriteFrame readExportedFrame(const Value& value) {
    if (value["rotated"].boolean(false))
        value["rotated"].fail("rotated frames are not supported; Aseprite itself never writes them");
    const PixelRect padded = readPixelRect(value.at("frame"));
    const PixelRect onCanvas = value["spriteSourceSize"] ? readPixelRect(value["spriteSourceSize"])
                                                         : PixelRect{0, 0, padded.width, padded.height};
    const int width = std::min(onCanvas.width, padded.width);
    const int height = std::min(onCanvas.height, padded.height);
    const float seconds = value["duration"].number(100) / 1000;
    if (seconds <= 0)
        value["duration"].mustBe("above 0");
    return {toRect({padded.x + (padded.width - width) / 2, padded.y + (padded.height - height) / 2, width, height}),
            toVec2(onCanvas.x, onCanvas.y),
            value["sourceSize"] ? value["sourceSize"].vector("w", "h") : toVec2(width, height), seconds};
}

/// Those that have keys. The first pivot goes to `sheet`.
std::vector<Slice> readExportedSlices(const Value& list, AsepriteSheet& sheet) {
    std::vector<Slice> slices;
    for (const Value& value : list.items()) {
        Slice slice{value["name"].text(), std::string(value["data"].raw()), {}};
        for (const Value& key : value["keys"].items()) {
            const PixelRect bounds = slice.keys[readFrameNumber(key.at("frame"))] = readPixelRect(key.at("bounds"));
            if (key["pivot"] && !sheet.pivot)
                sheet.pivot = toVec2(bounds.x, bounds.y) + key["pivot"].vector();
        }
        if (!slice.keys.empty())
            slices.push_back(std::move(slice));
    }
    return slices;
}

/// Up to version 1.2.34, Aseprite moved its tags to make up for the empty frames that it left out.
bool countsExportedFrames(const Value& version) {
    const std::vector<std::string_view> numbers = split(version.raw(), ".-");
    return numbers.size() >= 3 && numbers[0] == "1" && numbers[1] == "2" &&
           parseNumber<int>(numbers[2]).value_or(35) <= 34;
}

Timeline readTimeline(const std::vector<Value>& frames, const std::vector<Slice>& slices, const Value& root) {
    std::vector<SourceTag> tags;
    for (const Value& tag : root["meta"]["frameTags"].items()) {
        tags.push_back({tag.at("name").text(), {readFrameNumber(tag.at("from")), readFrameNumber(tag.at("to"))}});
        if (tags.back().frames.first > tags.back().frames.last)
            tag.fail("the tag ends before it starts");
    }
    std::vector<std::string> names;
    for (const Value& frame : frames) {
        names.emplace_back(frame["filename"] ? frame["filename"].raw() : frame.key());
        root.loader().claimValues((1 + names.back().size() / 16) * tags.size(), frame);
    }
    int lastKey = 0;
    for (const Slice& slice : slices)
        lastKey = std::max(lastKey, slice.keys.rbegin()->first);
    Timeline timeline = decodeTimeline(names, tags, lastKey);
    const bool isOnePass =
        std::ranges::adjacent_find(timeline.sourceFrames, std::greater_equal{}) == timeline.sourceFrames.end();
    const auto fits = [&](const SourceTag& tag) { return tag.frames.last < std::ssize(frames); };
    if (countsExportedFrames(root["meta"]["version"]) && isOnePass && std::ranges::all_of(tags, fits))
        std::ranges::transform(tags, timeline.tags.begin(), &SourceTag::frames);
    for (const std::string& doubt : timeline.doubts)
        root["frames"].warn(doubt);
    return timeline;
}

Clip readExportedTag(const Value& tag, FrameRange frames) {
    Clip clip{tag["name"].text(), static_cast<std::size_t>(frames.first), static_cast<std::size_t>(frames.last)};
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

std::vector<Clip> readExportedClips(const Value& tags, const Timeline& timeline) {
    std::vector<Clip> clips;
    auto frames = timeline.tags.begin();
    for (const Value& tag : tags.items()) {
        if (const std::optional<FrameRange> range = *frames++)
            clips.push_back(readExportedTag(tag, *range));
        else
            tag.warn("the tag is left out, since its frames were not exported");
    }
    nameClipsApart(clips, tags);
    return clips;
}

void fitExportedFrames(const AsepriteSheet& sheet, const std::vector<Value>& values, const Value& root,
                       FrameParts& parts) {
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Vec2 size = sheet.frames[i].source.size();
        root.loader().claimCells(static_cast<int>(size.x), static_cast<int>(size.y), values[i]);
    }
    const Value imageName = root["meta"]["image"];
    const Bitmap image = root.loader().image(sheet.image, imageName ? imageName : root);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const AsepriteFrame& frame = sheet.frames[i];
        if (const auto fitted = values[i].blame([&] { return fitPixels(cutOut(image, frame.source), frame.offset); }))
            parts.add(i, *fitted);
    }
    if (parts.isEmpty())
        root.warn("the export has no slices and no solid pixels, so there is nothing to collide with");
}

} // namespace

AsepriteSheet readAsepriteExport(const Value& root) {
    const Value meta = root["meta"];
    const std::vector<Value> frames = root.at("frames").members();
    if (frames.empty() || frames.size() > limits::hitboxNodes)
        root["frames"].fail("an export must have from 1 to " + std::to_string(limits::hitboxNodes) + " frames");

    AsepriteSheet sheet;
    sheet.image = sheetNamedBy(meta["image"], root);
    std::ranges::transform(frames, std::back_inserter(sheet.frames), readExportedFrame);
    const std::vector<Slice> slices = readExportedSlices(meta["slices"], sheet);
    const Timeline timeline = readTimeline(frames, slices, root);
    sheet.clips = readExportedClips(meta["frameTags"], timeline);

    FrameParts parts(frames.size(), slices.empty() ? root : meta["slices"]);
    if (slices.empty())
        fitExportedFrames(sheet, frames, root, parts);
    else if (timeline.hasSeveralSprites)
        meta["slices"].warn(
            "the export holds several sprites, and does not say whose slices these are, so all get them; "
            "export each sprite on its own");
    for (const Slice& slice : slices)
        parts.addSlice(slice, timeline.sourceFrames);
    sheet.hitbox = parts.animation(sheet);
    return sheet;
}

} // namespace carom::formats
