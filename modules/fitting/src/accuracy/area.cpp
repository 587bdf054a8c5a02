// Measures a hitbox one row of pixels at a time. Within a row each piece is a *strip*.
#include <carom/fitting/accuracy.hpp>

#include "accuracy/truth.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace carom {
namespace {

using namespace accuracy;

constexpr int sidesOfHalfCircle = 576;
/// px²: less than this is rounding.
constexpr double noArea = 1e-11;
constexpr double gapPrecision = 0.001;

struct RingOf {
    Ring operator()(const Segment& line) const { return {{line.from.x, line.from.y}, {line.to.x, line.to.y}}; }
    Ring operator()(const Circle& disc) const { return (*this)(Capsule{disc.center, disc.center, disc.radius}); }

    Ring operator()(const Polygon& shape) const {
        Ring ring;
        for (const Vec2 point : shape.points())
            ring.push_back({point.x, point.y});
        return ring;
    }

    Ring operator()(const Box& shape) const {
        const auto corner = [&](double x, double y) {
            return Spot{shape.center.x + x * shape.size.x, shape.center.y + y * shape.size.y};
        };
        return {corner(-0.5, -0.5), corner(0.5, -0.5), corner(0.5, 0.5), corner(-0.5, 0.5)};
    }

    Ring operator()(const Capsule& shape) const {
        const double side = std::numbers::pi / sidesOfHalfCircle;
        const double reach = shape.radius / std::cos(side / 2);
        const double start = std::atan2(double{shape.from.x} - shape.to.x, double{shape.to.y} - shape.from.y);
        Ring ring;
        for (int i = 0; i < 2 * sidesOfHalfCircle; ++i) {
            const Vec2 end = i < sidesOfHalfCircle ? shape.to : shape.from;
            const double angle = start + side * (i + 0.5);
            ring.push_back({end.x + reach * std::cos(angle), end.y + reach * std::sin(angle)});
        }
        return ring;
    }
};

int floorOf(double value) {
    return static_cast<int>(std::floor(value));
}

int ceilingOf(double value) {
    return static_cast<int>(std::ceil(value));
}

std::map<int, std::vector<Ring>> stripsByRow(const std::vector<Piece>& pieces) {
    std::map<int, std::vector<Ring>> strips;
    for (const Piece& piece : pieces) {
        const Ring ring = std::visit(RingOf{}, piece.shape);
        const Extent rows = extentOf(ring, &Spot::y);
        int y = floorOf(rows.least);
        do
            strips[y].push_back(sliced(ring, &Spot::y, {y + 0.0, y + 1.0}));
        while (++y < rows.greatest);
    }
    return strips;
}

/// What is left of the fragments outside a strip.
std::vector<Ring> outside(std::vector<Ring> fragments, const Ring& strip) {
    std::vector<Ring> rest;
    for (Ring& fragment : fragments) {
        for (std::size_t i = 0; i < strip.size() && areaOf(fragment) > noArea; ++i) {
            const Spot from = strip[i];
            const Spot to = strip[(i + 1) % strip.size()];
            if (std::abs(from.x - to.x) + std::abs(from.y - to.y) < 1e-7) // Too short to have a direction.
                continue;
            if (Ring beyond = clipped(fragment, to, from); areaOf(beyond) > noArea)
                rest.push_back(std::move(beyond));
            fragment = clipped(fragment, from, to);
        }
    }
    return rest;
}

double shareCovered(int x, int y, const std::vector<const Ring*>& strips) {
    std::vector<Ring> bare{{{x + 0.0, y + 0.0}, {x + 1.0, y + 0.0}, {x + 1.0, y + 1.0}, {x + 0.0, y + 1.0}}};
    for (const Ring* strip : strips)
        bare = outside(std::move(bare), *strip);
    double share = 1;
    for (const Ring& fragment : bare)
        share -= areaOf(fragment);
    return share;
}

struct Areas {
    double covered = 0;
    double coveredSolid = 0;
};

void addRow(const PixelMask& mask, int y, const std::vector<Ring>& strips, Areas& areas) {
    Extent all = extentOf({}, &Spot::x);
    for (const Ring& strip : strips) {
        const Extent columns = extentOf(strip, &Spot::x);
        all = {std::min(all.least, columns.least), std::max(all.greatest, columns.greatest)};
    }
    const int first = floorOf(all.least);
    std::vector<double> shares(static_cast<std::size_t>(ceilingOf(all.greatest) - first));
    const auto shareAt = [&](int x) -> double& { return shares[static_cast<std::size_t>(x - first)]; };
    std::map<int, std::vector<const Ring*>> crossed;
    for (const Ring& strip : strips) {
        if (areaOf(strip) <= noArea)
            continue;
        const Extent columns = extentOf(strip, &Spot::x);
        const Extent top = extentOf(sliced(strip, &Spot::y, {y + 0.0, y + 0.0}), &Spot::x);
        const Extent bottom = extentOf(sliced(strip, &Spot::y, {y + 1.0, y + 1.0}), &Spot::x);
        for (int x = floorOf(columns.least); x < columns.greatest; ++x) {
            if (x >= std::max(top.least, bottom.least) && x + 1 <= std::min(top.greatest, bottom.greatest))
                shareAt(x) = 1;
            else
                crossed[x].push_back(&strip);
        }
    }
    for (const auto& [x, crossing] : crossed)
        if (shareAt(x) == 0)
            shareAt(x) = shareCovered(x, y, crossing);
    for (int x = first; const double share : shares) {
        areas.covered += share;
        areas.coveredSolid += mask.isSolid(x++, y) ? share : 0;
    }
}

/// Raises `largest` to the largest gap within a cell. The distance to one bar is greatest at a corner of the cell,
/// and bounds the gap everywhere in it; the cell is halved until that bound is no news.
void searchGap(const Truth& truth, const Ring& cell, double& largest) {
    if (cell.empty())
        return;
    const Extent columns = extentOf(cell, &Spot::x);
    const Extent rows = extentOf(cell, &Spot::y);
    const Spot middle{(columns.least + columns.greatest) / 2, (rows.least + rows.greatest) / 2};
    const Bar bar = truth.nearest(middle);
    const Spot corner = std::ranges::max(cell, {}, [&](Spot spot) { return bar.distanceTo(spot); });
    if (bar.distanceTo(corner) > largest)
        largest = std::max(largest, truth.nearest(corner).distanceTo(corner));
    if (bar.distanceTo(corner) <= largest + gapPrecision)
        return;
    const bool wide = columns.greatest - columns.least > rows.greatest - rows.least;
    const auto axis = wide ? &Spot::x : &Spot::y;
    const Extent whole = wide ? columns : rows;
    searchGap(truth, sliced(cell, axis, {whole.least, middle.*axis}), largest);
    searchGap(truth, sliced(cell, axis, {middle.*axis, whole.greatest}), largest);
}

void searchClearStretches(const Truth& truth, int y, const Ring& strip, double& largest) {
    Extent rest = extentOf(strip, &Spot::x);
    for (const Bar& bar : truth.rowFrom(y, rest.least)) {
        if (bar.left > rest.greatest)
            break;
        if (bar.left > rest.least)
            searchGap(truth, sliced(strip, &Spot::x, {rest.least, bar.left + 0.0}), largest);
        if (bar.right >= rest.greatest)
            return;
        rest.least = bar.right;
    }
    searchGap(truth, sliced(strip, &Spot::x, rest), largest);
}

} // namespace

AreaAccuracy measureArea(const PixelMask& mask, const Hitbox& hitbox) {
    checkMeasurable(hitbox, mask);
    const Truth truth{mask};
    Areas areas;
    double largestGap = 0;
    for (const auto& [y, strips] : stripsByRow(hitbox.pieces())) {
        addRow(mask, y, strips, areas);
        for (const Ring& strip : strips)
            searchClearStretches(truth, y, strip, largestGap);
    }
    const auto solid = static_cast<double>(mask.solidCount());
    return {areas.coveredSolid / solid, areas.coveredSolid / (solid + areas.covered - areas.coveredSolid), largestGap};
}

} // namespace carom
