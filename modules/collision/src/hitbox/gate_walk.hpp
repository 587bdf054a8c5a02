/// Building and descending trees of GateBlocks: a hitbox's gates, and the trees of whole bodies.
#pragma once

#include "simd/kernels.hpp"

namespace carom::detail {

/// Splits `items`, which have a center() and a unique key(), into `count` runs of nearby ones, and visits each run.
template <typename Item, typename Visit>
void forEachCluster(std::span<Item> items, std::size_t count, const Visit& visit) {
    if (count == 1) {
        visit(items);
        return;
    }
    Rect spread = emptyRect;
    for (const Item& item : items)
        spread = merged(spread, {item.center(), item.center()});
    const auto axis = spread.size().x >= spread.size().y ? &Vec2::x : &Vec2::y;
    const std::size_t middle = items.size() * (count / 2) / count;
    std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(middle), items.end(),
                     [&](const Item& a, const Item& b) {
                         return std::pair{a.center().*axis, a.key()} < std::pair{b.center().*axis, b.key()};
                     });
    forEachCluster(items.first(middle), count / 2, visit);
    forEachCluster(items.subspan(middle), count - count / 2, visit);
}

/// Into how many inner gates to divide more than 16 items, so that blocks are as full as they can be.
inline std::size_t clustersFor(std::size_t items) {
    std::size_t capacity = lanes;
    while (capacity * lanes < items)
        capacity *= lanes;
    return (items + capacity - 1) / capacity;
}

/// What a traversal needs and what it notes. Each thread has its own.
struct Traversal {
    decltype(Kernels::testGates) testGates = nullptr;
    bool gates = true;
    std::size_t gateTests = 0;
    std::size_t leafTests = 0;
    /// If set, gets the body and block of each gate that is opened.
    std::vector<IdPair>* opened = nullptr;
    /// If set, it is used for two trees of few leaves each.
    decltype(Kernels::testGatePairs) testGatePairs = nullptr;
};

} // namespace carom::detail
