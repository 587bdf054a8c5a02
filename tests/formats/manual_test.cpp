// Keeps the manual's code honest: each sample must be a run of lines from a file that the build compiles.
#include "support/catch.hpp"

#include <carom/formats/files.hpp>

#include <algorithm>
#include <sstream>

namespace fs = std::filesystem;

namespace {

/// Each line has a line break before and after it, and no indentation.
std::string unindented(const fs::path& file) {
    std::istringstream stream(carom::readFile(file));
    std::string text = "\n";
    for (std::string line; std::getline(stream, line);) {
        line.erase(line.find_last_not_of(" \t\r") + 1);
        text.append(line.erase(0, line.find_first_not_of(" \t"))).push_back('\n');
    }
    return text;
}

std::vector<std::string> samplesIn(const fs::path& page) {
    const std::string text = unindented(page);
    std::vector<std::string> samples;
    for (const std::string fence : {"\n```cpp\n", "\n```c++\n"}) {
        for (std::size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at + 1)) {
            const std::size_t start = at + fence.size() - 1;
            samples.push_back(text.substr(start, text.find("\n```", start) + 1 - start));
        }
    }
    return samples;
}

/// The files under tests/ and game/ that a build file there names.
std::vector<std::string> compiledSources(const fs::path& root) {
    std::vector<fs::path> files;
    for (const char* const folder : {"tests", "game"})
        if (fs::exists(root / folder))
            files.insert(files.end(), fs::recursive_directory_iterator(root / folder), {});
    std::string buildFiles;
    for (const fs::path& file : files)
        if (file.filename() == "CMakeLists.txt")
            buildFiles += carom::readFile(file);
    std::vector<std::string> sources;
    for (const fs::path& file : files)
        if ((file.extension() == ".cpp" || file.extension() == ".hpp") &&
            buildFiles.find(file.filename().string()) != std::string::npos)
            sources.push_back(unindented(file));
    return sources;
}

} // namespace

TEST_CASE("every C++ sample in the manual is an excerpt of a compiled source") {
    const fs::path root = CAROM_SOURCE_DIR;
    const std::vector<std::string> sources = compiledSources(root);
    std::size_t count = 0;
    for (const fs::path& folder : {root, root / "docs"}) {
        for (const fs::path& page : fs::directory_iterator(folder)) {
            if (page.extension() != ".md")
                continue;
            for (const std::string& sample : samplesIn(page)) {
                const auto hasSample = [&](const std::string& source) {
                    return source.find(sample) != std::string::npos;
                };
                INFO(page << " has this sample:" << sample);
                CHECK(std::ranges::any_of(sources, hasSample));
                ++count;
            }
        }
    }
    CHECK(count > 0);
}
