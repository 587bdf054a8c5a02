#include "sprites/frame_names.hpp"

#include "text.hpp"

#include <algorithm>
#include <map>

namespace carom::formats {
namespace {

constexpr std::string_view decimalDigits = "0123456789";

struct TextSpan {
    std::size_t start = 0;
    std::size_t length = 0;
};

bool isCapital(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

bool isLetter(char letter) {
    return isCapital(letter) || (letter >= 'a' && letter <= 'z') || static_cast<unsigned char>(letter) >= 0x80;
}

/// Where tags stand in a name as whole words. `tags` has the longest first, so "walk up" is not taken for "walk".
std::vector<TextSpan> tagsIn(std::string_view name, const std::vector<std::string>& tags) {
    std::vector<TextSpan> spans;
    for (std::size_t at = 0; at < name.size(); ++at) {
        const char before = at > 0 ? name[at - 1] : ' ';
        if (isLetter(before) && (isCapital(before) || !isCapital(name[at])))
            continue;
        const auto found = std::ranges::find_if(tags, [&](const std::string& tag) {
            const std::size_t end = at + tag.size();
            return !tag.empty() && name.substr(at).starts_with(tag) && (end == name.size() || !isLetter(name[end])) &&
                   (before == '#' || std::ranges::any_of(tag, isLetter));
        });
        if (found != tags.end()) {
            spans.push_back({at, found->size()});
            at += found->size() - 1;
        }
    }
    return spans;
}

bool followsMark(std::string_view name, TextSpan span) {
    return span.start > 0 && name[span.start - 1] == '#';
}

/// A sprite's title may hold a tag's name too. It then does so in every frame, so only a further mention counts.
std::vector<std::optional<TextSpan>> locateTags(const std::vector<std::string>& names,
                                                const std::vector<std::string>& tags) {
    std::vector<std::vector<TextSpan>> spans;
    std::vector<std::map<std::string, int>> mentions(names.size());
    std::map<std::string, int> inAll;
    bool anyIsMarked = false;
    for (std::size_t i = 0; i < names.size(); ++i) {
        for (const TextSpan span : spans.emplace_back(tagsIn(names[i], tags))) {
            ++mentions[i][names[i].substr(span.start, span.length)];
            anyIsMarked = anyIsMarked || followsMark(names[i], span);
        }
        if (i == 0)
            inAll = mentions[0];
        for (auto& [tag, count] : inAll)
            count = std::min(count, mentions[i].contains(tag) ? mentions[i].at(tag) : 0);
    }
    const bool allAreAlike = std::ranges::all_of(mentions, [&](const auto& some) { return some == mentions[0]; });
    std::vector<std::optional<TextSpan>> located(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        for (const TextSpan span : spans[i]) {
            const std::string tag = names[i].substr(span.start, span.length);
            if (anyIsMarked ? followsMark(names[i], span) : allAreAlike || mentions[i][tag] > inAll[tag])
                located[i] = span;
        }
    }
    return located;
}

/// The brackets around a layer's name, as in "hero (Layer 1) 0".
std::optional<TextSpan> layerIn(std::string_view name) {
    const std::size_t open = name.find(" (");
    const std::size_t close = name.rfind(')');
    if (open == std::string_view::npos || close == std::string_view::npos || close < open ||
        std::ranges::none_of(name.substr(open, close - open), isLetter))
        return std::nullopt;
    return TextSpan{open, close + 1 - open};
}

/// Takes out one run of digits, counted from the end. Those of a layer's name do not count, nor, in Aseprite's own
/// pattern for a tag's frames, those of the title: a tag of one frame has no number.
FrameName withNumber(FrameName name, int fromEnd) {
    std::string searched = name.rest;
    if (const std::optional<TextSpan> layer = layerIn(searched))
        searched.replace(layer->start, layer->length, layer->length, ' ');
    if (name.isMarked && (searched.ends_with(".aseprite") || searched.ends_with(".ase"))) // The title comes first.
        std::fill_n(searched.begin(), searched.rfind('#'), ' ');
    const std::vector<std::string_view> runs = runsOf(searched, decimalDigits);
    if (static_cast<std::size_t>(fromEnd) < runs.size()) {
        const std::string_view digits = runs[runs.size() - 1 - static_cast<std::size_t>(fromEnd)];
        const auto start = static_cast<std::size_t>(digits.data() - searched.data());
        const std::string_view ending = std::string_view(searched).substr(start + digits.size());
        name.isDefault = (ending == ".aseprite" || ending == ".ase") && start > 0 && searched[start - 1] == ' ' &&
                         (digits.size() == 1 || digits.front() != '0');
        name.number = parseNumber<std::uint16_t>(digits);
        if (name.number)
            name.rest.erase(start, digits.size());
    }
    name.title = name.rest;
    if (const std::optional<TextSpan> layer = layerIn(name.title))
        name.title.erase(layer->start, layer->length);
    return name;
}

std::size_t countRisingSteps(const std::vector<FrameName>& names) {
    std::size_t steps = 0;
    for (std::size_t i = 1; i < names.size(); ++i)
        steps += names[i].rest == names[i - 1].rest && names[i].number > names[i - 1].number ? 1U : 0U;
    return steps;
}

} // namespace

std::vector<FrameName> parseFrameNames(const std::vector<std::string>& names, std::vector<std::string> tags) {
    std::ranges::stable_sort(tags, std::greater{}, &std::string::size);
    const std::vector<std::optional<TextSpan>> spans = locateTags(names, tags);
    std::vector<FrameName> untagged(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        untagged[i].rest = names[i];
        if (const std::optional<TextSpan> span = spans[i]) {
            untagged[i].tag = names[i].substr(span->start, span->length);
            untagged[i].isMarked = followsMark(names[i], *span);
            untagged[i].rest.erase(span->start, span->length);
        }
    }
    // A title may have digits as well. The frame's number is the run of them that rises most often.
    constexpr int mostRuns = 3;
    std::vector<FrameName> best;
    for (int fromEnd = 0; fromEnd < mostRuns; ++fromEnd) {
        std::vector<FrameName> parsed(names.size());
        std::ranges::transform(untagged, parsed.begin(),
                               [&](const FrameName& name) { return withNumber(name, fromEnd); });
        if (fromEnd == 0 || countRisingSteps(parsed) > countRisingSteps(best))
            best = std::move(parsed);
    }
    return best;
}

} // namespace carom::formats
