#include "timeline.hpp"

#include "text.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace carom::formats {
namespace {

struct FrameName {
    std::string stem;
    std::optional<int> number;
};

FrameName splitOffNumber(std::string name) {
    constexpr std::string_view digits = "0123456789";
    const std::size_t end = name.find_last_of(digits) + 1;
    const std::size_t start = end == 0 ? 0 : name.find_last_not_of(digits, end - 1) + 1;
    const std::optional<int> number = parseNumber<int>(name.substr(start, end - start));
    return {name.erase(start, end - start), number};
}

} // namespace

Timeline::Timeline(const std::vector<std::string>& frameNames, int lastMentioned) {
    const auto count = static_cast<int>(frameNames.size());
    bool countsFromZero = false;
    for (const std::string& text : frameNames) {
        const auto frame = static_cast<int>(m_sourceFrames.size());
        const FrameName name = splitOffNumber(text);
        if (frame == 0 || name.stem != m_runs.back().stem || name.number <= m_sourceFrames.back())
            m_runs.push_back({name.stem, {frame, frame}});
        m_runs.back().frames.last = frame;
        m_sourceFrames.push_back(name.number.value_or(0));
        countsFromZero = countsFromZero || (name.number == 0 && (frame == 0 || m_runs.size() > 1));
    }

    m_looksShuffled = m_runs.size() > 1 && !repeatsFrames() &&
                      std::ranges::all_of(m_runs, [&](const Run& run) { return run.stem == m_runs.front().stem; });

    // Names can be anything, so their numbers are believed only if they behave like Aseprite's own.
    const bool eachIsAlone = m_runs.size() == frameNames.size() && count > 1;
    const bool startsAreAlike = std::ranges::all_of(
        m_runs, [&](const Run& run) { return sourceFrame(static_cast<std::size_t>(run.frames.first)) == 0; });
    const bool isBelieved = m_runs.size() == 1
                                ? countsFromZero || lastMentioned >= count
                                : countsFromZero && startsAreAlike && (!eachIsAlone || lastMentioned == 0);
    if (!isBelieved) {
        m_runs = {{"", {0, count - 1}}};
        std::iota(m_sourceFrames.begin(), m_sourceFrames.end(), 0);
    }
}

Timeline::Run* Timeline::runNamedAfter(const std::string& tag, Range source) {
    Run* best = nullptr;
    for (Run& run : m_runs)
        if (!run.isTaken && run.frames.last - run.frames.first == source.last - source.first &&
            run.stem.find(tag) != std::string::npos && (best == nullptr || run.stem.size() < best->stem.size()))
            best = &run;
    return best;
}

std::optional<Timeline::Range> Timeline::find(const Run& run, Range source) const {
    const auto begin = m_sourceFrames.begin();
    const auto first = std::lower_bound(begin + run.frames.first, begin + run.frames.last + 1, source.first);
    const auto end = std::upper_bound(first, begin + run.frames.last + 1, source.last);
    if (first == end)
        return std::nullopt;
    return Range{static_cast<int>(first - begin), static_cast<int>(end - begin) - 1};
}

std::optional<Timeline::Range> Timeline::placeTag(const std::string& name, Range source) {
    if (Run* const run = runNamedAfter(name, source)) {
        run->isTaken = true;
        std::iota(m_sourceFrames.begin() + run->frames.first, m_sourceFrames.begin() + run->frames.last + 1,
                  source.first);
        return run->frames;
    }
    // Tags come sprite by sprite, and within a sprite by their first frame.
    if (source.first < m_lastTagStart && m_sprite + 1 < m_runs.size())
        ++m_sprite;
    m_lastTagStart = source.first;
    m_hasGuessed = m_runs.size() > 1;
    for (std::size_t sprite = m_sprite; sprite < m_runs.size(); ++sprite) {
        if (sourceFrame(static_cast<std::size_t>(m_runs[sprite].frames.last)) >= source.last) {
            m_sprite = sprite;
            break;
        }
    }
    return find(m_runs[m_sprite], source);
}

bool Timeline::repeatsFrames() const {
    return std::set(m_sourceFrames.begin(), m_sourceFrames.end()).size() < m_sourceFrames.size();
}

} // namespace carom::formats
