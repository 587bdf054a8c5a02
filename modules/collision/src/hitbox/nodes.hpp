/// Walking and rebuilding the nodes of a hitbox.
#pragma once

#include <carom/collision/hitbox.hpp>

#include <algorithm>

namespace carom::detail {

/// Visits a node's children, tiles or frames. If the node can be changed, so can they.
template <typename Node, typename Visit>
void forEachChildOf(Node& node, const Visit& visit) {
    if (auto* children = std::get_if<Group>(&node.content))
        std::ranges::for_each(children->children, visit);
    else if (auto* grid = std::get_if<TileGrid>(&node.content))
        std::ranges::for_each(grid->tiles, visit);
    else if (auto* animation = std::get_if<Animation>(&node.content))
        std::ranges::for_each(animation->frames, visit, &HitboxFrame::hitbox);
}

inline bool isShapeNode(const HitboxNode& node) {
    return std::holds_alternative<Shape>(node.content) || std::holds_alternative<Outline>(node.content);
}

} // namespace carom::detail
