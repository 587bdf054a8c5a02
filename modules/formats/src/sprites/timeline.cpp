#include "sprites/timeline.hpp"

#include "sprites/frame_names.hpp"
#include "text.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace carom::formats {
namespace {

/// One way in which the numbers in the names may count.
struct Counting {
    bool withinTag = true; ///< As {tagframe} does, and {frame} when frames are exported tag by tag.
    int start = 0;         ///< 1 for {frame1} or {frame001}.
};

/// What the frames are under one Counting.
struct Reading {
    std::vector<int> sourceFrames;
    std::vector<std::optional<std::size_t>> tags; ///< For each frame, the tag that its name holds.
};

constexpr std::string_view noNumbers =
    "the frames' names have no numbers, so none is taken to be left out; put {frame} in \"Item Filename\"";

class TimelineDecoder {
public:
    TimelineDecoder(const std::vector<std::string>& names, const std::vector<SourceTag>& tags, int lastKey)
        : m_texts(names), m_tags(tags), m_lastMentioned(lastKey), m_count(static_cast<int>(names.size())) {
        std::vector<std::string> tagNames;
        for (std::size_t i = 0; i < tags.size(); ++i) {
            tagNames.push_back(tags[i].name);
            m_tagsByName[tags[i].name].push_back(i);
            m_lastMentioned = std::max(m_lastMentioned, tags[i].frames.last);
            // Tags come sprite by sprite, and within a sprite by their first frame.
            const bool startsSprite = i > 0 && tags[i].frames.first < tags[i - 1].frames.first;
            m_spriteOfTag.push_back(i == 0 ? 0 : m_spriteOfTag.back() + (startsSprite ? 1 : 0));
        }
        parse(tagNames);
        m_result.tags.resize(tags.size());
    }

    Timeline decode() && {
        if (const std::optional<Reading> reading = chooseReading()) {
            m_result.sourceFrames = reading->sourceFrames;
            placeNamedTags(*reading);
            checkNamedTags(*reading);
        } else {
            parse({});
            numberPlainFrames();
            placeTagsInOrder();
        }
        checkForRepeats();
        return std::move(m_result);
    }

private:
    [[nodiscard]] const FrameName& name(int frame) const { return m_names[static_cast<std::size_t>(frame)]; }
    [[nodiscard]] int source(int frame) const { return m_result.sourceFrames[static_cast<std::size_t>(frame)]; }

    void doubt(std::string text) {
        if (!m_tags.empty() || m_lastMentioned > 0)
            m_result.doubts.push_back(std::move(text));
    }

    /// Splits the frames into runs, in which names differ only in a rising number. Equal names count by their place.
    void parse(const std::vector<std::string>& tagNames) {
        m_names = parseFrameNames(m_texts, tagNames);
        const bool allAreEqual = m_count > 1 && std::ranges::count(m_texts, m_texts.front()) == m_count;
        m_runs.clear();
        m_numbers.clear();
        for (int frame = 0; frame < m_count; ++frame) {
            std::optional<int>& number = m_names[static_cast<std::size_t>(frame)].number;
            if (allAreEqual)
                number.reset();
            const bool isAlike =
                frame > 0 && name(frame).tag == name(frame - 1).tag && name(frame).rest == name(frame - 1).rest;
            m_numbers.push_back(number.value_or(isAlike ? m_numbers.back() + 1 : 0));
            if (!isAlike || number < name(frame - 1).number)
                m_runs.push_back({frame, frame});
            m_runs.back().last = frame;
        }
    }

    /// Nothing unless the names hold tags, and some way of counting puts every frame inside the tag that it names.
    std::optional<Reading> chooseReading() {
        const bool isMarked = std::ranges::any_of(m_names, &FrameName::isMarked);
        const bool isDefault = std::ranges::any_of(m_names, &FrameName::isDefault);
        const bool isOneWholeSprite = m_runs.size() == 1 && m_lastMentioned < m_count;
        if (std::ranges::all_of(m_names, &std::string::empty, &FrameName::tag) || (isOneWholeSprite && !isMarked))
            return std::nullopt;
        std::optional<Reading> chosen;
        for (const Counting counting : {Counting{true, 0}, Counting{false, 0}, Counting{true, 1}, Counting{false, 1}}) {
            std::optional<Reading> reading = read(counting);
            if (reading && chosen && reading->sourceFrames != chosen->sourceFrames && !(isMarked && isDefault)) {
                doubt("some frames were left out, and the names of the others can be counted in several ways; turn off "
                      "\"Ignore Empty\", or clear \"Item Filename\" and turn on \"Split Tags\"");
                break;
            }
            if (!chosen)
                chosen = std::move(reading);
        }
        return chosen;
    }

    [[nodiscard]] std::optional<Reading> read(Counting counting) const {
        Reading reading;
        std::map<std::size_t, int> lastFrameOfTag;
        for (const FrameRange run : m_runs) {
            const std::optional<std::size_t> tag = tagOfRun(run, counting, lastFrameOfTag);
            if (!tag && !name(run.first).tag.empty())
                return std::nullopt;
            for (int frame = run.first; frame <= run.last; ++frame) {
                reading.sourceFrames.push_back(sourceUnder(counting, frame, tag));
                reading.tags.push_back(tag);
            }
            if (tag)
                lastFrameOfTag[*tag] = run.last;
        }
        return std::ranges::min(reading.sourceFrames) >= 0 ? std::optional(reading) : std::nullopt;
    }

    [[nodiscard]] int sourceUnder(Counting counting, int frame, std::optional<std::size_t> tag) const {
        const bool hasNumber = name(frame).number.has_value();
        return m_numbers[static_cast<std::size_t>(frame)] - (hasNumber ? counting.start : 0) +
               (tag && (counting.withinTag || !hasNumber) ? m_tags[*tag].frames.first : 0);
    }

    /// Several tags may have one name. A run takes the first that is free, unless it carries on with an earlier one,
    /// after a nested tag or on another layer.
    [[nodiscard]] std::optional<std::size_t> tagOfRun(FrameRange run, Counting counting,
                                                      const std::map<std::size_t, int>& lastFrameOfTag) const {
        const FrameName& first = name(run.first);
        if (first.tag.empty())
            return std::nullopt;
        std::optional<std::size_t> free;
        std::optional<std::size_t> taken;
        for (const std::size_t tag : m_tagsByName.at(first.tag)) {
            const FrameRange frames = m_tags[tag].frames;
            if (!frames.contains(sourceUnder(counting, run.first, tag)) ||
                !frames.contains(sourceUnder(counting, run.last, tag)))
                continue;
            const auto earlier = lastFrameOfTag.find(tag);
            if (earlier == lastFrameOfTag.end())
                free = free.value_or(tag);
            else if (const FrameName& last = name(earlier->second);
                     last.title == first.title && (last.rest != first.rest || last.number < first.number))
                return tag;
            else
                taken = tag;
        }
        return free ? free : taken;
    }

    /// Stretches in which the frames of one layer of one sprite follow in order.
    [[nodiscard]] std::vector<FrameRange> passes() const {
        std::vector<FrameRange> all;
        for (const FrameRange run : m_runs) {
            if (run.first == 0 || name(run.first).rest != name(run.first - 1).rest ||
                source(run.first) <= source(run.first - 1))
                all.push_back(run);
            all.back().last = run.last;
        }
        return all;
    }

    [[nodiscard]] std::optional<FrameRange> find(FrameRange pass, FrameRange wanted) const {
        const auto begin = m_result.sourceFrames.begin();
        const auto first = std::lower_bound(begin + pass.first, begin + pass.last + 1, wanted.first);
        const auto end = std::upper_bound(first, begin + pass.last + 1, wanted.last);
        if (first == end)
            return std::nullopt;
        return FrameRange{static_cast<int>(first - begin), static_cast<int>(end - begin) - 1};
    }

    /// A tag that no frame names may still be there, around other tags or inside one.
    void placeNamedTags(const Reading& reading) {
        struct Covered {
            FrameRange pass;
            FrameRange source;
            std::set<int> sprites;
        };
        std::vector<Covered> covered;
        for (const FrameRange pass : passes()) {
            Covered& here = covered.emplace_back(Covered{pass, {source(pass.first), source(pass.last)}, {}});
            for (int frame = pass.first; frame <= pass.last; ++frame) {
                const std::optional<std::size_t> tag = reading.tags[static_cast<std::size_t>(frame)];
                if (!tag)
                    continue;
                const FrameRange frames = m_tags[*tag].frames;
                here.source = {std::min(here.source.first, frames.first), std::max(here.source.last, frames.last)};
                here.sprites.insert(m_spriteOfTag[*tag]);
                if (!m_result.tags[*tag])
                    m_result.tags[*tag] = find(pass, frames);
            }
        }
        for (std::size_t tag = 0; tag < m_tags.size(); ++tag)
            for (const auto& [pass, frames, sprites] : covered)
                if (!m_result.tags[tag] && sprites.contains(m_spriteOfTag[tag]) &&
                    frames.contains(m_tags[tag].frames.first) && frames.contains(m_tags[tag].frames.last))
                    m_result.tags[tag] = find(pass, m_tags[tag].frames);
    }

    void checkNamedTags(const Reading& reading) {
        const auto isUncounted = [&](FrameRange run) {
            const std::optional<std::size_t> tag = reading.tags[static_cast<std::size_t>(run.first)];
            return !name(run.first).number && (!tag || source(run.last) != m_tags[*tag].frames.last);
        };
        if (std::ranges::any_of(m_runs, isUncounted))
            doubt(std::string(noNumbers));
        if (!name(0).isMarked && std::ranges::count(m_names, name(0).tag, &FrameName::tag) == m_count)
            doubt(cited(name(0).tag) + " in the frames' names is taken for their tag, but may be the sprite's title; "
                                       "clear \"Item Filename\", or put a # before {tag} in it");
    }

    /// Names can be anything, so their numbers are believed only if they behave like Aseprite's own.
    void numberPlainFrames() {
        const int start = std::ranges::min(m_numbers);
        const bool eachIsAlone = m_runs.size() == m_names.size();
        const bool isOneSprite = m_runs.size() == 1;
        const bool isBelieved = isOneSprite ? name(0).isDefault || start == 0 || m_lastMentioned >= m_count
                                            : start <= 1 && !looksShuffled() && (!eachIsAlone || m_lastMentioned == 0);
        m_result.sourceFrames = m_numbers;
        if (isBelieved && !isOneSprite && !name(0).isDefault)
            for (int& frame : m_result.sourceFrames)
                frame -= start;
        if (!isBelieved) {
            m_isInFileOrder = true;
            std::iota(m_result.sourceFrames.begin(), m_result.sourceFrames.end(), 0);
        }
        if (isOneSprite && start > 0 && !name(0).isDefault && (isBelieved || m_lastMentioned < m_count - 1))
            doubt("the frames' numbers start at " + std::to_string(start) + ", and are taken to count from " +
                  std::to_string(isBelieved ? 0 : start) + "; clear \"Item Filename\" to be sure");
        else if (isOneSprite && m_count > 1 && !name(0).number && !m_texts.front().empty())
            doubt(std::string(noNumbers));
        else if ((isOneSprite || m_isInFileOrder) && m_lastMentioned > source(m_count - 1))
            doubt("tags or slices reach past the last frame, and the export is taken to start with the sprite's first; "
                  "set \"Frames\" to \"All frames\" and turn off \"Ignore Empty\", or clear \"Item Filename\"");
    }

    void placeTagsInOrder() {
        const std::vector<FrameRange> sprites = m_isInFileOrder ? std::vector{FrameRange{0, m_count - 1}} : m_runs;
        std::size_t sprite = 0;
        for (std::size_t tag = 0; tag < m_tags.size(); ++tag) {
            if (tag > 0 && m_spriteOfTag[tag] != m_spriteOfTag[tag - 1] && sprite + 1 < sprites.size())
                ++sprite;
            const auto longEnough =
                std::find_if(sprites.begin() + static_cast<std::ptrdiff_t>(sprite), sprites.end(),
                             [&](FrameRange run) { return source(run.last) >= m_tags[tag].frames.last; });
            if (longEnough != sprites.end())
                sprite = static_cast<std::size_t>(longEnough - sprites.begin());
            m_result.tags[tag] = find(sprites[sprite], m_tags[tag].frames);
        }
        if (m_runs.size() > 1 && !m_tags.empty() && !looksShuffled())
            doubt(
                "the export holds several sprites, layers or tags, and its frames are not named after their tags, so "
                "the tags are given to them in order; put {tag} in \"Item Filename\" and leave \"Item Tag\" as {tag}");
    }

    /// As in "a 1", "a 10", "a 2": a run goes back, but not to its start.
    [[nodiscard]] bool looksShuffled() const {
        return std::ranges::adjacent_find(m_runs, [this](FrameRange a, FrameRange b) {
                   return name(a.first).rest == name(b.first).rest && name(a.first).tag == name(b.first).tag &&
                          name(b.first).number > name(a.first).number;
               }) != m_runs.end();
    }

    void checkForRepeats() {
        std::set<std::string> titles;
        std::set<std::string> layers;
        bool repeatsNames = false;
        for (int frame = 0; frame < m_count; ++frame) {
            titles.insert(name(frame).title);
            layers.insert(name(frame).rest);
            repeatsNames = repeatsNames ||
                           (frame > 0 && name(frame).number &&
                            m_texts[static_cast<std::size_t>(frame)] == m_texts[static_cast<std::size_t>(frame - 1)]);
        }
        m_result.hasSeveralSprites = titles.size() > 1 && !m_isInFileOrder;
        if (looksShuffled())
            m_result.doubts.emplace_back(
                "the frames are taken in the file's order, which is not that of their names; if "
                "a tool has sorted the keys, export again, and if tags were split, put {tag} in \"Item Filename\"");
        if (layers.size() > titles.size())
            m_result.doubts.emplace_back("each layer has frames of its own, and clips play only the first layer; turn "
                                         "off \"Split Layers\"");
        if (repeatsNames)
            doubt("several frames have the same name, so they may be cells of one frame; set \"Source\" to \"Sprite\"");
    }

    const std::vector<std::string>& m_texts;
    const std::vector<SourceTag>& m_tags;
    int m_lastMentioned; ///< The highest source frame that any tag or key names.
    int m_count;
    std::map<std::string, std::vector<std::size_t>> m_tagsByName;
    std::vector<int> m_spriteOfTag; ///< As far as their order shows.
    std::vector<FrameName> m_names;
    std::vector<int> m_numbers;
    std::vector<FrameRange> m_runs;
    bool m_isInFileOrder = false;
    Timeline m_result;
};

} // namespace

Timeline decodeTimeline(const std::vector<std::string>& frameNames, const std::vector<SourceTag>& tags, int lastKey) {
    return TimelineDecoder(frameNames, tags, lastKey).decode();
}

} // namespace carom::formats
