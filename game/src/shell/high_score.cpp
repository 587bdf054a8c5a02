#include "shell/high_score.hpp"

#include <carom/formats/files.hpp>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <iostream>

namespace game {
namespace {

/// 0 if there is no file, and nothing if it is damaged.
std::optional<std::uint64_t> readScore(const std::filesystem::path& file) {
    std::error_code unreachable;
    if (!std::filesystem::exists(file, unreachable))
        return 0;
    std::string text;
    try {
        text = carom::readFile(file);
    } catch (const carom::Error&) {
        return {};
    }
    // What an editor may add.
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    if (text.starts_with(byteOrderMark))
        text.erase(0, byteOrderMark.size());
    text.erase(text.find_last_not_of(" \t\r\n") + 1);
    text.erase(0, text.find_first_not_of(" \t\r\n"));

    std::uint64_t score = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), score);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional{score} : std::nullopt;
}

} // namespace

HighScore::HighScore(const std::filesystem::path& folder) : m_file(folder / "high-score.txt") {
    if (const std::optional<std::uint64_t> saved = readScore(m_file))
        m_best = *saved;
    else
        std::cerr << "warning: " << m_file.string() << " cannot be read as one whole number; the high score is 0\n";
}

void HighScore::submit(std::uint64_t score) {
    if (score <= m_best)
        return;
    const std::optional<std::uint64_t> saved = readScore(m_file); // Another copy of the game may have raised it.
    m_best = std::max(score, saved.value_or(0));
    if (!saved)
        std::filesystem::rename(m_file, std::filesystem::path{m_file} += ".damaged");
    std::filesystem::create_directories(std::filesystem::absolute(m_file).parent_path());
    carom::writeFile(m_file, std::to_string(m_best) + '\n');
}

std::filesystem::path pathFromUtf8(std::string_view text) {
    return std::u8string{text.begin(), text.end()};
}

std::filesystem::path defaultSaveFolder() {
    for (const auto& [variable, inside] :
         {std::pair{"XDG_DATA_HOME", "carom"}, {"APPDATA", "carom"}, {"HOME", ".local/share/carom"}}) {
        if (const char* folder = std::getenv(variable); folder != nullptr && *folder != '\0')
            return pathFromUtf8(folder) / inside;
    }
    return ".";
}

} // namespace game
