#pragma once

#include "support/catch.hpp"

#include <carom/formats/files.hpp>

#include <set>

namespace carom::test {

inline void checkSchemaHasKeysOf(const std::string& text) {
    const std::string schemas = readFile(CAROM_SOURCE_DIR "/schemas/hitbox.schema.json") +
                                readFile(CAROM_SOURCE_DIR "/schemas/scene.schema.json");
    std::set<std::string> keys;
    for (std::size_t end = text.find("\": "); end != std::string::npos; end = text.find("\": ", end + 1)) {
        const std::size_t start = text.rfind('"', end - 1);
        keys.insert(text.substr(start, end + 2 - start));
    }
    std::erase_if(keys, [&](const std::string& key) { return schemas.find(key) != std::string::npos; });
    CAPTURE(keys);
    CHECK(keys.empty());
}

} // namespace carom::test
