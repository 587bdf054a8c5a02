/// All that differs between operating systems and compilers.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <typeinfo>

namespace carom::priv {

inline std::filesystem::path toPath(std::string_view utf8) {
    return std::u8string{utf8.begin(), utf8.end()};
}

inline std::string toUtf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

/// Throws Error, naming the file, if it cannot be read or is past limits::fileBytes.
[[nodiscard]] std::string fileBytes(const std::string& path);

/// The running program; empty if the system does not tell.
[[nodiscard]] std::filesystem::path programFile();

/// As the source code has it.
[[nodiscard]] std::string nameOf(const std::type_info& type);

/// Ask before any call that draws: SFML aborts the program if there is none.
[[nodiscard]] bool displayExists();

/// While one lives, whatever the process writes to standard error is dropped. Audio drivers print there directly.
class Hush {
public:
    Hush();
    Hush(const Hush&) = delete;
    Hush& operator=(const Hush&) = delete;
    ~Hush();

private:
    [[maybe_unused]] int m_standardError = -1;
};

} // namespace carom::priv
