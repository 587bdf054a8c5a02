/// Watches files for changes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>

namespace carom {

/// Notices when any of some files is saved, appears or goes. It looks only when asked, and never throws Error.
class FileWatch {
public:
    /// Call it before reading the file, so that a save during the reading is not missed. The file need not exist.
    void add(const std::filesystem::path& file);
    /// Adds the files of another, as that last saw them.
    void add(const FileWatch& other);

    /// True if a file has changed since it was added, or since the last call.
    [[nodiscard]] bool poll();

private:
    struct Stamp {
        std::filesystem::file_time_type time;
        std::uintmax_t size = 0;
        /// Of its bytes, while it is so new that another save could get the same time.
        std::optional<std::size_t> hash;
    };

    [[nodiscard]] static Stamp stampOf(const std::filesystem::path& file);

    std::map<std::filesystem::path, Stamp> m_files;
};

} // namespace carom
