#pragma once

#include <carom/formats/files.hpp>

#include <random>

namespace carom::test {

/// A new, empty folder that goes when this does. Names are UTF-8.
class Scratch {
public:
    Scratch() { std::filesystem::create_directories(m_folder); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(m_folder, ignored);
    }

    std::filesystem::path operator/(std::string_view name) const {
        return m_folder / std::u8string(name.begin(), name.end());
    }

    std::filesystem::path write(std::string_view name, std::string_view bytes) const {
        std::filesystem::path file = *this / name;
        std::filesystem::create_directories(file.parent_path());
        writeFile(file, bytes);
        return file;
    }

private:
    std::filesystem::path m_folder =
        std::filesystem::temp_directory_path() / ("carom-test-" + std::to_string(std::random_device{}()));
};

} // namespace carom::test
