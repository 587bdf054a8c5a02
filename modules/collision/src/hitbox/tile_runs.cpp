#include "hitbox/tile_runs.hpp"

#include <map>

namespace carom::detail {
namespace {

/// Cells by which rounding may leave a corner from its ideal place.
constexpr float cornerRounding = 2e-6F;

/// If half of a shape's corners are the other half moved by one column, and each half lies along a side of a cell,
/// returns a bit for each of the moved ones. Otherwise it returns 0.
unsigned farCornersOf(const Convex& shape, const Transform& toCells) {
    const auto inCells = [&](unsigned from, unsigned to) {
        return mapVector(toCells, shape.corner(to) - shape.corner(from));
    };
    unsigned moved = 0;
    for (unsigned from = 0; from < shape.count; ++from) {
        for (unsigned to = 0; to < shape.count; ++to) {
            const float across = std::abs(inCells(from, to).x);
            if (std::min(across, std::abs(across - 1)) > cornerRounding)
                return 0;
            moved |= bitIf(manhattan(inCells(from, to) - Vec2{1, 0}) <= cornerRounding) << to;
        }
    }
    return 2 * static_cast<unsigned>(std::popcount(moved)) == shape.count ? moved : 0;
}

Convex withCornersMoved(const Convex& shape, unsigned which, Vec2 way) {
    std::array<Vec2, Convex::capacity> corners;
    for (unsigned i = 0; i < shape.count; ++i)
        corners[i] = shape.corner(i) + ((which >> i & 1U) != 0 ? way : Vec2{});
    return Convex::of(std::span{corners}.first(shape.count), shape.radius);
}

/// All that a contact depends on.
auto solidTraitsOf(const Leaf& leaf) {
    const auto [friction, restitution, density, surfaceSpeed, rollingResistance, id] = leaf.material;
    return std::tuple{leaf.part->key,
                      leaf.layer,
                      leaf.mask,
                      id,
                      std::array{leaf.shape.x, leaf.shape.y},
                      std::array{leaf.shape.radius, friction, restitution, surfaceSpeed, rollingResistance}};
}

} // namespace

TileRuns::TileRuns(std::span<const Tree> tiles, const Transform& fromCells) : m_kinds(tiles.size() + 1) {
    const Transform toCells = fromCells.inverse();
    std::map<decltype(solidTraitsOf(Leaf{})), TileId> kinds;
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        if (!tiles[i].isLone() || tiles[i].leaves[0].role != Role::Solid || tiles[i].oneWay)
            continue;
        const Leaf& leaf = tiles[i].leaves[0];
        const unsigned moved = farCornersOf(leaf.shape, toCells);
        if (moved == 0)
            continue;
        const auto [kind, isNew] = kinds.try_emplace(solidTraitsOf(leaf), static_cast<TileId>(kinds.size() + 1));
        m_kinds[i + 1] = kind->second;
        for (std::uint32_t more = 0; isNew && more < longest; ++more)
            setShape(m_leaves.emplace_back(leaf),
                     withCornersMoved(leaf.shape, moved, fromCells.xAxis * static_cast<float>(more)));
    }
}

} // namespace carom::detail
