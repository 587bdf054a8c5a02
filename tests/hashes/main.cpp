// carom-hash plays the determinism scenes and gives a hash of each. Every build of the same source, on any system, must
// give the hashes in hashes.txt.
#include "collision/scenes.hpp"

#include <fstream>
#include <iostream>
#include <iterator>
#include <sstream>

namespace {

using namespace carom;
using namespace carom::test;

constexpr const char* usage = "usage: carom-hash               print the hash of each determinism scene\n"
                              "       carom-hash --check FILE  compare them with FILE, on every vector target\n"
                              "       carom-hash --pin FILE    write them to FILE\n";

/// A line for each scene, with its name and its hash.
std::string hashesOn(const std::string& target) {
    std::ostringstream lines;
    for (const Scene scene : everyScene) {
        std::uint64_t sum = 0;
        for (const std::uint64_t step : play(makeScene(scene, 150), {.simd = target}, 120))
            sum = Random{sum ^ step}.bits();
        lines << nameOf(scene) << ' ' << std::hex << sum << '\n';
    }
    return lines.str();
}

/// Comparing words ignores the line ends that a checkout on Windows may have.
std::vector<std::string> wordsOf(std::istream&& text) {
    return {std::istream_iterator<std::string>{text}, {}};
}

int check(const std::string& file) {
    const std::vector<std::string> pinned = wordsOf(std::ifstream{file});
    if (pinned.empty())
        throw Error(file + ": the file is empty or cannot be read");
    bool allSame = true;
    for (const std::string& target : simdTargets()) {
        const std::string found = hashesOn(target);
        const bool same = wordsOf(std::istringstream{found}) == pinned;
        std::cout << target << (same ? ": the same as " : ": DIFFERENT from ") << file << '\n' << (same ? "" : found);
        allSame = allSame && same;
    }
    return allSame ? 0 : 1;
}

void pin(const std::string& file) {
    const std::string hashes = hashesOn("auto");
    if (!(std::ofstream{file, std::ios::binary} << hashes << std::flush))
        throw Error(file + ": the file cannot be written");
}

} // namespace

int main(int count, char** words) {
    try {
        const std::vector<std::string> arguments(words + 1, words + count);
        if (arguments.size() == 2 && arguments[0] == "--check")
            return check(arguments[1]);
        if (arguments.size() == 2 && arguments[0] == "--pin") {
            pin(arguments[1]);
        } else if (arguments.empty()) {
            std::cout << hashesOn("auto");
        } else {
            std::cerr << usage;
            return 2;
        }
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "carom-hash: " << error.what() << '\n';
        return 2;
    }
}
