#include <carom/core/file_watch.hpp>
#include <carom/core/limits.hpp>

#include <chrono>
#include <fstream>

namespace carom {
namespace {

std::size_t hashOfFile(const std::filesystem::path& file, std::uintmax_t size) {
    std::string bytes(size <= limits::fileBytes ? static_cast<std::size_t>(size) : 0, '\0');
    if (!bytes.empty())
        std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    return std::hash<std::string>{}(bytes);
}

} // namespace

FileWatch::Stamp FileWatch::stampOf(const std::filesystem::path& file) {
    constexpr std::chrono::seconds coarsestClock{2}; // That of the FAT file system.
    std::error_code missing;
    Stamp stamp{std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing), {}};
    const auto now = std::filesystem::file_time_type::clock::now();
    if (!missing && stamp.time > now - coarsestClock && stamp.time < now + coarsestClock)
        stamp.hash = hashOfFile(file, stamp.size);
    return stamp;
}

void FileWatch::add(const std::filesystem::path& file) {
    if (!m_files.contains(file))
        m_files.emplace(file, stampOf(file));
}

void FileWatch::add(const FileWatch& other) {
    m_files.insert(other.m_files.begin(), other.m_files.end());
}

bool FileWatch::poll() {
    bool hasChanged = false;
    for (auto& [file, old] : m_files) {
        const Stamp now = stampOf(file);
        hasChanged = hasChanged || now.time != old.time || now.size != old.size ||
                     (old.hash && old.hash != (now.hash ? *now.hash : hashOfFile(file, now.size)));
        old = now;
    }
    return hasChanged;
}

} // namespace carom
