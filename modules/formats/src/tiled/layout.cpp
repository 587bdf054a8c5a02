#include "tiled/layout.hpp"

#include "drawn.hpp"
#include "keywords.hpp"
#include "tiled/object.hpp"
#include "tiled/tileset.hpp"

#include <algorithm>

namespace carom::formats::tiled {
namespace {

constexpr Keywords<Orientation, 5> orientationWords{{{"orthogonal", Orientation::Orthogonal},
                                                     {"isometric", Orientation::Isometric},
                                                     {"oblique", Orientation::Oblique},
                                                     {"staggered", Orientation::Staggered},
                                                     {"hexagonal", Orientation::Hexagonal}}};

} // namespace

Layout::Layout(const Value& map)
    : m_orientation(readKeyword(map.at("orientation"), orientationWords)), m_tileSize(readTileSize(map)) {
    if (isStaggered()) {
        stagger(map);
        return;
    }
    if (m_orientation == Orientation::Isometric) {
        m_numbering.isometric = true;
        m_projection = isometricProjection(m_tileSize, map.at("height").count());
        m_lattice = {m_tileSize / 2, Vec2{-m_tileSize.x, m_tileSize.y} / 2, m_projection.translation};
        m_foot = m_lattice.yAxis + Vec2{0, m_tileSize.y / 2};
    } else {
        const Vec2 skew = m_orientation == Orientation::Oblique ? map.vector("skewx", "skewy") : Vec2{};
        m_projection = {{1, skew.y / m_tileSize.x}, {skew.x / m_tileSize.y, 1}};
        m_lattice = {{m_tileSize.x, skew.y}, {skew.x, m_tileSize.y}};
        m_foot = m_lattice.yAxis;
        if (!std::isnormal(cross(m_lattice.xAxis, m_lattice.yAxis)))
            map.fail("with this skew, the map's cells have no area");
        const std::string_view order = map["renderorder"].raw();
        m_numbering.drawingStep = {order.starts_with("left") ? -1 : 1, order.ends_with("up") ? -1 : 1};
    }
    m_outline = {{}, m_lattice.xAxis, m_lattice.xAxis + m_lattice.yAxis, m_lattice.yAxis};
}

// A staggered map is a hexagonal one whose straight sides have no length. Tiled works both out in whole pixels.
void Layout::stagger(const Value& map) {
    const bool shiftsColumns = map["staggeraxis"].raw() == "x";
    m_numbering.staggered = shiftsColumns ? Axes::X : Axes::Y;
    m_numbering.staggersEven = map["staggerindex"].raw() == "even";
    const float length =
        m_orientation == Orientation::Hexagonal ? static_cast<float>(map["hexsidelength"].count(0)) : 0;
    const Vec2 side = shiftsColumns ? Vec2{length, 0} : Vec2{0, length};
    const Vec2 slant{std::trunc((m_tileSize.x - side.x) / 2), std::trunc((m_tileSize.y - side.y) / 2)};
    const Vec2 step = slant + side;
    const Vec2 size = step + slant;
    if (step.x <= 0 || step.y <= 0)
        map.fail("the cells of a staggered or hexagonal map must be at least 2 pixels wide and high");
    const float shift = m_numbering.staggersEven ? 1.0F : 0.0F;
    m_lattice = shiftsColumns ? Transform{step, {0, size.y}, {0, shift * step.y}}
                              : Transform{{size.x, 0}, step, {shift * step.x, 0}};
    m_foot = {0, size.y};
    m_outline = {{0, step.y},       {0, slant.y},     {slant.x, 0},     {step.x, 0},
                 {size.x, slant.y}, {size.x, step.y}, {step.x, size.y}, {slant.x, size.y}};
}

Vec2 Layout::cornerOf(Cell cell) const {
    const Cell place = onLattice(cell);
    return m_lattice.apply(toVec2(place.column, place.row));
}

std::optional<HitboxNode> Layout::cellShape(const Value& source) const {
    if (!isStaggered())
        return rectangle({1, 1}, {m_lattice.xAxis, m_lattice.yAxis}, source);
    return filledOutline(source.blame([&] { return convexHull(m_outline); }), source);
}

Rect Layout::boundsOf(Cell first, int columns, int rows) const {
    if (columns == 0 || rows == 0)
        return {cornerOf(first), cornerOf(first)};
    Rect bounds{cornerOf(first) + m_outline.front(), cornerOf(first) + m_outline.front()};
    // A corner of the block reaches furthest or, where every other line is shifted, a cell beside one.
    for (const int column : {0, std::min(1, columns - 1), columns - 1}) {
        for (const int row : {0, std::min(1, rows - 1), rows - 1}) {
            const Vec2 corner = cornerOf({first.column + column, first.row + row});
            for (const Vec2 point : m_outline)
                bounds = united(bounds, {corner + point, corner + point});
        }
    }
    return bounds;
}

} // namespace carom::formats::tiled
