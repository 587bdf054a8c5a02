// Takes apart the names that Aseprite gives to exported frames. The artist chooses their pattern, and the export does
// not say what it was.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace carom::formats {

struct FrameName {
    std::string tag;           ///< Empty if it holds no tag's name.
    std::optional<int> number; ///< What counts the frames.
    std::string rest;          ///< All but those two, so it is the same for all frames of one layer of one sprite.
    std::string title;         ///< `rest` without the layer, which by default stands in brackets.
    bool isDefault = false;    ///< It has Aseprite's default pattern, whose numbers start at 0.
    bool isMarked = false;     ///< Its tag follows a "#", as by default when frames are exported tag by tag.
};

[[nodiscard]] std::vector<FrameName> parseFrameNames(const std::vector<std::string>& names,
                                                     std::vector<std::string> tags);

} // namespace carom::formats
