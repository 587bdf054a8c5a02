#include "disk.hpp"

#include "text.hpp"

#include <carom/formats/files.hpp>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>

namespace carom {
namespace {

namespace fs = std::filesystem;

fs::path fromUtf8(std::string_view text) {
    try {
        return std::u8string(text.begin(), text.end());
    } catch (const std::system_error&) { // Only on Windows, whose paths are UTF-16.
        throw Error("the path " + formats::cited(text) + " is not UTF-8");
    }
}

bool isAbsoluteAnywhere(std::string_view path) {
    return path.starts_with('/') || (path.size() > 2 && path.substr(1, 2) == ":/");
}

/// True for a name such as NUL on Windows, which is a device in every folder and has no status of its own.
bool isWindowsDevice(const fs::path& file) {
    std::error_code ignored;
    return fs::absolute(file, ignored).u8string().starts_with(u8R"(\\.\)");
}

std::error_code lastError() {
    return {errno != 0 ? errno : EIO, std::generic_category()};
}

std::error_code writeInPlace(const fs::path& file, std::string_view bytes) {
    errno = 0;
    std::ofstream stream(file, std::ios::binary);
    stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    stream.close();
    return stream ? std::error_code{} : lastError();
}

std::error_code writeAndRename(const fs::path& file, const fs::file_status& old, std::string_view bytes) {
    const fs::path draft = file.parent_path() / (".carom-" + std::to_string(std::random_device{}()));
    std::error_code error = writeInPlace(draft, bytes);
    std::error_code ignored;
    if (!error && fs::exists(old))
        fs::permissions(draft, old.permissions(), ignored);
    if (!error)
        fs::rename(draft, file, error);
    if (error)
        fs::remove(draft, ignored);
    return error;
}

} // namespace

std::string formats::display(const fs::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

fs::path formats::resolve(const fs::path& referrer, std::string_view written) {
    constexpr std::size_t longestTail = 1024;
    std::string text(written);
    std::ranges::replace(text, '\\', '/');
    const fs::path folder = referrer.parent_path();
    std::error_code ignored;
    if (!isAbsoluteAnywhere(text) || fs::exists(fromUtf8(text), ignored))
        return (folder / fromUtf8(text)).lexically_normal();

    fs::path candidate;
    for (std::size_t slash = text.find('/', text.size() - std::min(text.size(), longestTail));
         slash != std::string::npos; slash = text.find('/', slash + 1)) {
        candidate = (folder / fromUtf8(text.substr(slash + 1)).relative_path()).lexically_normal();
        if (fs::exists(candidate, ignored))
            break;
    }
    return candidate;
}

void formats::checkFileSize(const fs::path& file, std::uintmax_t bytes) {
    if (bytes > limits::fileBytes)
        throw Error(display(file) + ": the file is larger than the limit of " + std::to_string(limits::fileBytes) +
                    " bytes");
}

std::string readFile(const fs::path& file) {
    std::error_code error;
    if (fs::is_directory(file, error))
        throw Error(formats::display(file) + ": this is a folder, not a file");
    if (const std::uintmax_t size = fs::file_size(file, error); !error)
        formats::checkFileSize(file, size);

    errno = 0;
    std::ifstream stream(file, std::ios::binary);
    std::string bytes;
    std::array<char, 16384> block{};
    while (stream.read(block.data(), block.size()).gcount() > 0) {
        const auto count = static_cast<std::size_t>(stream.gcount());
        formats::checkFileSize(file, bytes.size() + count); // A pipe has no size beforehand.
        bytes.append(block.data(), count);
    }
    if (!stream.eof())
        throw Error(formats::display(file) + ": cannot read the file: " + lastError().message());
    return bytes;
}

void writeFile(const fs::path& file, std::string_view bytes) {
    std::error_code error;
    const fs::file_status old = fs::status(file, error);
    if (isWindowsDevice(file) || (fs::exists(old) && !fs::is_regular_file(old)))
        error = writeInPlace(file, bytes); // A device or a pipe must not be replaced.
    else if (!fs::exists(old))
        error = writeAndRename(file, old, bytes);
    else if (const fs::path target = fs::canonical(file, error); !error)
        error = writeAndRename(target, old, bytes);
    if (error)
        throw Error(formats::display(file) + ": cannot write the file: " + error.message());
}

} // namespace carom
