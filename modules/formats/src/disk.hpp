// Files and their names.
#pragma once

#include <filesystem>
#include <string>

namespace carom::formats {

/// A path as UTF-8, for messages.
[[nodiscard]] std::string display(const std::filesystem::path& path);

/// Throws Error past limits::fileBytes.
void checkFileSize(const std::filesystem::path& file, std::uintmax_t bytes);

/// The file that `referrer` means by `written`, which may be a Windows path. An absolute path that leads nowhere is
/// taken to come from the artist's machine, and is looked for from the referrer's folder.
[[nodiscard]] std::filesystem::path resolve(const std::filesystem::path& referrer, std::string_view written);

} // namespace carom::formats
