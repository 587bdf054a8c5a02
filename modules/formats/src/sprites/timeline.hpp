// Aseprite's tags and slice keys count the frames of a source sprite. An export may leave frames out, or hold several
// sprites, layers or tags one after another, and then only the frames' names tell which frame is which.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace carom::formats {

struct FrameRange {
    int first = 0;
    int last = 0; ///< Included.

    [[nodiscard]] bool contains(int frame) const { return frame >= first && frame <= last; }
};

struct SourceTag {
    std::string name;
    FrameRange frames; ///< Of its sprite.
};

struct Timeline {
    std::vector<int> sourceFrames;               ///< For each exported frame.
    std::vector<std::optional<FrameRange>> tags; ///< For each tag, its exported frames, if it has any.
    bool hasSeveralSprites = false;
    /// What had to be guessed, each with the option of the exporter that would settle it.
    std::vector<std::string> doubts;
};

/// `lastKey` is the highest frame that any slice has a key on.
[[nodiscard]] Timeline decodeTimeline(const std::vector<std::string>& frameNames, const std::vector<SourceTag>& tags,
                                      int lastKey);

} // namespace carom::formats
