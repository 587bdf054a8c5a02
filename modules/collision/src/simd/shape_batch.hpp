/// The data on which the kernel works that finds how shapes lie to each other.
#pragma once

#include "geometry/convex.hpp"
#include "simd/rows.hpp"

namespace carom::detail {

/// Up to 16 pairs of shapes. Their results are equal to those of proximity() with no favour, so it changes only cost
/// which of the two a pair is given to. The kernel is quickest if either all pairs or none have a disc.
struct alignas(64) ShapeBatch {
    /// The arguments of Convex::placed(). The lanes that are not in use must point to some shape too.
    struct Side {
        std::array<const Convex*, lanes> shapes;
        std::array<Frame, lanes> frames;
        Row extraRadius;
    };
    std::array<Side, 2> sides;
    Row margin;

    // The fields of the results.
    Row distance;
    std::array<Row, 2> normal;
    std::array<std::array<Row, 2>, 2> points;
    std::array<Row, 2> gaps;
    BitRow count;
    BitRow face;

    void put(std::size_t side, std::size_t lane, const Convex& shape, const Frame& frame, float extraRadius) {
        sides[side].shapes[lane] = &shape;
        sides[side].frames[lane] = frame;
        sides[side].extraRadius[lane] = extraRadius;
    }

    [[nodiscard]] Proximity resultOf(std::size_t lane) const {
        const auto at = [lane](const std::array<Row, 2>& rows) { return Vec2{rows[0][lane], rows[1][lane]}; };
        return {distance[lane],
                at(normal),
                {at(points[0]), at(points[1])},
                {gaps[0][lane], gaps[1][lane]},
                count[lane],
                static_cast<Face>(face[lane])};
    }
};

} // namespace carom::detail
