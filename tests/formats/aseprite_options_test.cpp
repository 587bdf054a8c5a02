// The options of Aseprite's exporter. In each export, a slice's width less 1 is the frame of the source sprite.
#include "formats/probes.hpp"
#include "support/random.hpp"

#include <carom/formats/aseprite.hpp>

#include <set>

using namespace carom;
using namespace carom::test;

namespace {

using ClipFrames = std::map<std::string, std::vector<int>>;

int sourceFrameOf(const AsepriteSheet& sheet, std::size_t frame) {
    return static_cast<int>(bounds(sheet.hitbox.pieces(frame).at(0).shape).size().x) - 1;
}

ClipFrames clipFramesOf(const AsepriteSheet& sheet) {
    ClipFrames clips;
    for (const Clip& clip : sheet.clips)
        for (std::size_t frame = clip.first; frame <= clip.last; ++frame)
            clips[clip.name].push_back(sourceFrameOf(sheet, frame));
    return clips;
}

/// Follows the rules of the exporter's doc_exporter.cpp for which frames are written, and under which names.
class Exporter {
public:
    enum class Frames : std::uint8_t { All, OneTag, SplitTags };

    Exporter(Random& random, std::string pattern, Frames frames) : m_pattern(std::move(pattern)) {
        for (const char* const name : {"idle", "walk", "walk up", "Attack2"}) {
            const int first = m_count + random.between(0, 3) / 3;
            m_count = first + random.between(1, 4);
            m_tags.push_back({name, first, m_count - 1});
            if (m_count - first >= 3 && random.chance(0.3F))
                m_tags.push_back({std::string("inner") + static_cast<char>('a' + first), first + 1, m_count - 2});
        }
        const std::array titles{"hero", "hero 2", "walk"};
        m_title = random.pick(titles);
        const bool ignoresEmpty = random.chance(0.5F);
        for (int frame = 0; frame < m_count; ++frame)
            if (ignoresEmpty && random.chance(0.2F))
                m_empty.insert(frame);
        if (frames == Frames::All)
            addItem({"", 0, m_count - 1});
        else
            for (const Tag& tag : frames == Frames::OneTag ? std::vector{random.pick(m_tags)} : m_tags)
                addItem(tag);
    }

    [[nodiscard]] std::string text() const {
        std::string tags;
        for (const auto& [name, first, last] : m_tags)
            tags += R"(,{"name": ")" + name + R"(", "from": )" + std::to_string(first) + R"(, "to": )" +
                    std::to_string(last) + "}";
        std::string keys;
        for (int frame = 0; frame < m_count; ++frame)
            keys += R"(,{"frame": )" + std::to_string(frame) + R"(, "bounds": {"x": 0, "y": 0, "h": 1, "w": )" +
                    std::to_string(frame + 1) + "}}";
        return R"({"frames": [)" + m_frames.substr(1) + R"(], "meta": {"frameTags": [)" + tags.substr(1) +
               R"(], "slices": [{"name": "s", "keys": [)" + keys.substr(1) + "]}]}}";
    }

    std::vector<int> sources;
    ClipFrames clips; ///< Of the tags that lie wholly inside an item.

private:
    struct Tag {
        std::string name;
        int first = 0;
        int last = 0;
    };

    void addItem(const Tag& item) {
        for (int frame = item.first; frame <= item.last; ++frame) {
            if (m_empty.contains(frame))
                continue;
            sources.push_back(frame);
            m_frames += R"(,{"filename": ")" + nameOf(item, frame) + R"(", "frame": {"x": 0, "y": 0, "w": 1, "h": 1}})";
            for (const Tag& tag : m_tags)
                if (tag.first >= item.first && tag.last <= item.last && frame >= tag.first && frame <= tag.last &&
                    std::ranges::count(clips[tag.name], frame) == 0)
                    clips[tag.name].push_back(frame);
        }
    }

    [[nodiscard]] std::string nameOf(const Tag& item, int frame) const {
        Tag inner = item;
        for (const Tag& tag : m_tags)
            if (item.name.empty() && frame >= tag.first && frame <= tag.last)
                inner = tag;
        std::string name = m_pattern;
        if (name.empty())
            name.append("{title}")
                .append(item.name.empty() ? "" : " #{tag}")
                .append(item.last > item.first ? " {frame}" : "")
                .append(".aseprite");
        for (const auto& [key, value] : std::map<std::string, std::string>{
                 {"{title}", m_title},
                 {"{tag}", inner.name},
                 {"{frame}", std::to_string(frame - item.first)},
                 {"{frame1}", std::to_string(frame - item.first + 1)},
                 {"{tagframe}", std::to_string(frame - inner.first)},
                 {"{tagframe001}", std::to_string(frame - inner.first + 1001).substr(1)}})
            if (const std::size_t at = name.find(key); at != std::string::npos)
                name.replace(at, key.size(), value);
        return name;
    }

    std::string m_pattern;
    std::string m_title;
    std::vector<Tag> m_tags;
    std::set<int> m_empty;
    std::string m_frames;
    int m_count = 0;
};

} // namespace

TEST_CASE("clips get their own frames from exports of one tag, of split tags and without empty frames") {
    const auto [name, expected] = GENERATE(table<std::string, ClipFrames>({
        {"ase-one-tag.json", {{"Attack", {2, 3, 4}}}},
        {"ase-tag-frame.json", {{"idle", {0, 1}}, {"run", {2, 4}}}},
        {"ase-title-holds-tag.json", {{"attack", {0, 1}}, {"idle", {2, 3}}}},
        {"ase-split-empty.json", {{"Idle", {0, 1}}, {"Blink", {2, 4}}, {"Kick", {5, 6}}}},
        {"ase-split-singles.json", {{"open", {1}}, {"shut", {3}}}},
    }));
    INFO(name);
    const std::filesystem::path folder = CAROM_SOURCE_DIR "/tests/formats/cases";
    CHECK(clipFramesOf(loadAseprite(folder / name, {.warn = [](const std::string&) {}})) == expected);
}

TEST_CASE("an export is decoded rightly or names an option to change, and Aseprite's own names are always decoded") {
    const std::string pattern =
        GENERATE("", "{frame}", "{title} {frame1}", "{tag} {frame}", "{tag}/{frame1}", "{title}-{tag}-{tagframe}",
                 "{tag}_{tagframe001}.png", "{tagframe}", "{tag}", "{title}", "{frame} {tag}");
    const auto frames = GENERATE(Exporter::Frames::All, Exporter::Frames::OneTag, Exporter::Frames::SplitTags);
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        Random random(seed);
        const Exporter exporter(random, pattern, frames);
        if (exporter.sources.empty())
            continue;
        MemoryFiles memory{{{"in", exporter.text()}}};
        const AsepriteSheet sheet = loadAseprite("in", memory.options());
        const bool isInDoubt = std::ranges::any_of(memory.warnings, [](const std::string& warning) {
            return warning.find("\"Item Filename\"") != std::string::npos ||
                   warning.find("\"Source\"") != std::string::npos;
        });
        if (isInDoubt && !pattern.empty())
            continue;
        std::vector<int> sources;
        for (std::size_t frame = 0; frame < sheet.frames.size(); ++frame)
            sources.push_back(sourceFrameOf(sheet, frame));
        INFO(pattern << ", seed " << seed << ": " << exporter.text());
        REQUIRE(sources == exporter.sources);
        ClipFrames clips = clipFramesOf(sheet);
        for (const auto& [name, expected] : exporter.clips)
            REQUIRE(clips[name] == expected);
    }
}
