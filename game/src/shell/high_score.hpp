#pragma once

#include <cstdint>
#include <filesystem>

namespace game {

/// The best score, kept in a text file. The file is replaced in one move, so a crash leaves the old or the new.
class HighScore {
public:
    /// A damaged file counts as 0, with a warning on standard error.
    explicit HighScore(const std::filesystem::path& folder);

    [[nodiscard]] std::uint64_t best() const { return m_best; }
    /// Saves a score that beats the file's. A damaged file is first renamed to end in ".damaged".
    /// Throws if it cannot be written.
    void submit(std::uint64_t score);

private:
    std::filesystem::path m_file;
    std::uint64_t m_best = 0;
};

/// Where this system keeps a user's data.
[[nodiscard]] std::filesystem::path defaultSaveFolder();
/// For an argument or an environment variable. On Windows, a path made from a plain string is not read as UTF-8.
[[nodiscard]] std::filesystem::path pathFromUtf8(std::string_view text);

} // namespace game
