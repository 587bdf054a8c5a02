#pragma once

#include <optional>
#include <string>
#include <vector>

namespace carom::formats {

/// Aseprite's tags and slice keys count the frames of a source sprite. An export may leave frames out, or hold several
/// sprites, layers or tags one after another, and then only the frames' names tell which frame is which.
class Timeline {
public:
    struct Range {
        int first = 0;
        int last = 0; ///< Included.
    };

    /// `lastMentioned` is the highest source frame that any tag or key names.
    Timeline(const std::vector<std::string>& frameNames, int lastMentioned);

    /// The exported frames of a tag, if it has any. Call it for each tag, in the file's order.
    [[nodiscard]] std::optional<Range> placeTag(const std::string& name, Range source);

    /// Final once all tags are placed.
    [[nodiscard]] int sourceFrame(std::size_t frame) const { return m_sourceFrames[frame]; }
    /// True if some source frame is there twice, as with several sprites or layers.
    [[nodiscard]] bool repeatsFrames() const;
    /// True if the names are those of one sprite's frames, but out of order.
    [[nodiscard]] bool looksShuffled() const { return m_looksShuffled; }
    /// True if a tag had to be given to one of several sprites by its position alone.
    [[nodiscard]] bool hasGuessed() const { return m_hasGuessed; }

    [[nodiscard]] std::size_t runCount() const { return m_runs.size(); }

private:
    /// Consecutive frames whose names differ only in their number.
    struct Run {
        std::string stem;
        Range frames;
        bool isTaken = false;
    };

    [[nodiscard]] Run* runNamedAfter(const std::string& tag, Range source);
    [[nodiscard]] std::optional<Range> find(const Run& run, Range source) const;

    std::vector<Run> m_runs;
    std::vector<int> m_sourceFrames;
    std::size_t m_sprite = 0; ///< The run that the last tag went to.
    int m_lastTagStart = 0;
    bool m_hasGuessed = false;
    bool m_looksShuffled = false;
};

} // namespace carom::formats
