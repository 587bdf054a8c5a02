#include "fuzz/targets.hpp"
#include "support/catch.hpp"

#include <carom/formats/files.hpp>

TEST_CASE("the fuzzers' seeds and past findings keep every promise, whole or cut short") {
    for (const carom::fuzz::Target& target : carom::fuzz::targets()) {
        const auto folder = std::filesystem::path(CAROM_SOURCE_DIR) / "tests/fuzz/corpus" / target.name;
        CHECK_FALSE(std::filesystem::is_empty(folder));
        for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) {
            const std::string input = carom::readFile(file);
            for (std::size_t cut = 0; cut < input.size(); cut += 1 + input.size() / 20) {
                INFO(file << " less " << cut << " bytes");
                CHECK_NOTHROW(target.run(std::string_view(input).substr(0, input.size() - cut)));
            }
        }
    }
}
