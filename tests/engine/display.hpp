#pragma once

#include "support/catch.hpp"

#include <carom/engine/engine.hpp>

namespace carom {

inline std::ostream& operator<<(std::ostream& out, Color color) {
    return out << "rgba(" << +color.r << ", " << +color.g << ", " << +color.b << ", " << +color.a << ')';
}

/// Where there is no display, checks that drawing is refused instead.
inline bool canDraw(Engine& engine) {
    if (Engine::hasDisplay())
        return true;
    WARN("There is no display, so pictures are not tested");
    CHECK_THROWS_WITH(engine.screenshot(), mentions("no display"));
    return false;
}

} // namespace carom
