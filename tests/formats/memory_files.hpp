#pragma once

#include <carom/core/error.hpp>
#include <carom/formats/options.hpp>

#include <map>

namespace carom::test {

/// Files for the readers that never touch a disk. Every image is `image`.
struct MemoryFiles {
    std::map<std::filesystem::path, std::string> files;
    Bitmap image{};
    std::vector<std::string> warnings{};

    /// Valid while this is.
    [[nodiscard]] LoadOptions options() {
        return {[this](const std::filesystem::path& file) {
                    return image.width > 0 ? image : throw Error(file.generic_string() + ": no such image");
                },
                [this](const std::string& warning) { warnings.push_back(warning); },
                [this](const std::filesystem::path& file) {
                    const auto found = files.find(file);
                    return found != files.end() ? found->second : throw Error(file.generic_string() + ": no such file");
                }};
    }
};

} // namespace carom::test
