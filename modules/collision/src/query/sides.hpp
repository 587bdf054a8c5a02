/// The options of a QueryFilter that depend on how a query meets a leaf. All is in the frame of the leaf's body.
#pragma once

#include "hitbox/leaf_walk.hpp"

#include <carom/collision/query.hpp>

namespace carom::detail {

/// A query's shape where it met a leaf.
struct QueryContact {
    Convex shape;
    Vec2 heading; ///< Unit length along a cast; zero for any other query.
    Vec2 normal;  ///< Of the leaf, towards the shape.
    bool atStart = false;
    float extraRadius = 0; ///< Of the leaf.
};

/// False if QueryFilter::respectOneWay or QueryFilter::ignoreStart skips the leaf.
[[nodiscard]] bool countsAsMet(const QueryFilter& filter, const Tree& tree, const LeafRef& leaf,
                               const QueryContact& contact, Traversal& traversal);

} // namespace carom::detail
