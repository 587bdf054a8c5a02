#pragma once

#include <carom/collision/hitbox.hpp>

namespace carom {

struct Hitbox::Data {
    HitboxNode node;
    std::vector<Polygon> split; ///< The pieces of an outline.
    std::uint32_t nodes = 1;    ///< Counted as for limits::hitboxNodes.
    float reach = 0;            ///< px: no shape is further from its parent's origin. Tiles are not counted.
    std::uint8_t depth = 0;
    bool hasGrid = false;
    bool hasNames = false;
};

} // namespace carom
