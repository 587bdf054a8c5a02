#pragma once

#include "collide/encounter.hpp"
#include "model/runtime.hpp"

namespace carom::detail {

/// What a verdict on two leaves may look at besides them.
struct PairContext {
    /// The first body with at least each body near it that is not dynamic, in any order. It is read only if the second
    /// is not dynamic.
    std::span<const IdPair> pairs;
    ContactVeto& veto;
    Traversal& traversal;
};

/// Where one piece of a surface joins the next, its side and its corner are *inner edges*: nothing can reach them
/// without first going through the neighbour. The neighbours of a leaf are the other leaves of its body and, if that is
/// not dynamic, those of bodies that move as it does.
///
/// If two leaves meet at an inner edge, this replaces their proximity by that to the face which is in the open. Returns
/// false if they do not meet there at all.
[[nodiscard]] bool avoidInnerEdges(const Encounter& pair, LeafPair& leaves, const PairContext& around);

/// Corrects the material of a lasting contact. If the first leaf will slide off the second and onto a neighbour within
/// the step, it gets each one's friction for the share of the way that it spends there.
void blendAlongSlide(const Encounter& pair, const LeafPair& leaves, const PairContext& around,
                     ContactMaterial& material);

} // namespace carom::detail
