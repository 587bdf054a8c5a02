#pragma once

#include "engine/near.hpp"
#include "sfml_versions.hpp"
#include "support/catch.hpp"

#include <carom/sfml_bridge/sfml_bridge.hpp>

#include <cstdlib>

namespace carom {

/// SFML ends the program if it is asked for a texture where there is no display.
inline bool hasGraphics() {
#if defined(__linux__)
    if (std::getenv("DISPLAY") == nullptr) {
        WARN("There is no display, so textures are not tested");
        return false;
    }
#endif
    return true;
}

} // namespace carom
