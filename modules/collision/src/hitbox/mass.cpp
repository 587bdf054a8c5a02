/// The mass of a tree. Each leaf counts exactly, less what denser or earlier leaves cover of it, which is summed over
/// rows.
#include "hitbox/leaf_walk.hpp"

namespace carom::detail {
namespace {

/// Mass and its first and second moments, about one point.
struct Moments {
    double mass = 0;
    double x = 0;
    double y = 0;
    double second = 0;

    void add(double added, Vec2 center, double inertia) {
        mass += added;
        x += added * center.x;
        y += added * center.y;
        second += inertia + added * (double{center.x} * center.x + double{center.y} * center.y);
    }
};

struct Interval {
    float from = infinity;
    float to = -infinity;

    void include(float x) {
        from = std::min(from, x);
        to = std::max(to, x);
    }
};

Interval rowOf(const Convex& shape, float y) {
    Interval row;
    for (unsigned i = 0; i < shape.count; ++i) {
        const float room = shape.radius * shape.radius - (y - shape.y[i]) * (y - shape.y[i]);
        if (room > 0) {
            row.include(shape.x[i] - std::sqrt(room));
            row.include(shape.x[i] + std::sqrt(room));
        }
        const Vec2 from = shape.corner(i) + shape.normal(i) * shape.radius;
        const Vec2 to = shape.corner(shape.next(i)) + shape.normal(i) * shape.radius;
        if ((from.y < y) != (to.y < y))
            row.include(from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y)));
    }
    return row;
}

/// Takes from `total` the part of `shape` that `others` cover.
void subtractCovered(const Convex& shape, float density, std::span<const Convex> others, Moments& total) {
    Rect shared = emptyRect;
    for (const Convex& other : others)
        shared = merged(shared, other.bounds());
    const float top = std::max(shared.min.y, shape.bounds().min.y);
    const float bottom = std::min(shared.max.y, shape.bounds().max.y);
    const int rows = others.size() > 64 ? 32 : 256;
    const float height = (bottom - top) / static_cast<float>(rows);
    std::vector<Interval> covered;
    for (int i = 0; i < rows; ++i) {
        const float y = top + (static_cast<float>(i) + 0.5F) * height;
        Interval open = rowOf(shape, y);
        covered.clear();
        for (const Convex& other : others) {
            covered.push_back(rowOf(other, y));
            if (covered.back().from <= open.from && covered.back().to >= open.to)
                break;
        }
        std::ranges::sort(covered, {}, &Interval::from);
        for (const Interval& cover : covered) {
            const Interval part{std::max(cover.from, open.from), std::min(cover.to, open.to)};
            if (part.from >= part.to)
                continue;
            const double width = part.to - part.from;
            const double mass = width * height * density;
            total.add(-mass, {(part.from + part.to) / 2, y}, -mass * (width * width + double{height} * height) / 12);
            open.from = part.to;
        }
    }
}

} // namespace

MassProperties massOf(const Tree& tree, const Kernels& kernels) {
    const Frame fromMiddle{-tree.solid.center};
    Traversal traversal{kernels.testGates};
    Moments total;
    std::vector<Convex> earlier;
    forEveryLeaf(tree, [&](const LeafRef& leaf) {
        const Convex shape = leaf.placed(fromMiddle, 0);
        const MassProperties own = shape.mass();
        const float density = leaf->material.density;
        if (!hasAny(leaf->role, Role::Solid) || own.mass <= 0 || density == 0)
            return;
        GateProbe probe = probeFor(leaf.gate(), {leaf.offset}, 0);
        probe.roles = bitsOf(Role::Solid);
        earlier.clear();
        const auto collect = [&](const LeafRef& other) {
            if (std::pair{-other->material.density, other.id} >= std::pair{-density, leaf.id})
                return;
            const Convex placed = other.placed(fromMiddle, 0);
            if (proximity(shape, placed, 0).distance < -1e-4F * (leaf->radius() + manhattan(leaf->half)))
                earlier.push_back(placed);
        };
        LeafWalk{probe, traversal, 0, collect}.walk(tree);
        total.add(double{own.mass} * density, own.center, double{own.inertia} * density);
        if (!earlier.empty())
            subtractCovered(shape, density, earlier, total);
    });
    if (total.mass <= 0)
        return {};
    const Vec2 center = Point{total.x / total.mass, total.y / total.mass}.rounded();
    const double inertia = total.second - (total.x * total.x + total.y * total.y) / total.mass;
    // Both are scaled down together, so that a vast and dense body keeps a finite inertia.
    const double scale = std::min(1., limits::largestMass / total.mass);
    return {static_cast<float>(total.mass * scale), center + tree.solid.center,
            static_cast<float>(std::max(inertia, 0.) * scale)};
}

} // namespace carom::detail
