// Ways to ask where a loaded hitbox or scene is.
#pragma once

#include "formats/memory_files.hpp"
#include "support/catch.hpp"

#include <carom/collision/world.hpp>
#include <carom/formats/aseprite.hpp>
#include <carom/formats/files.hpp>

#include <algorithm>

namespace carom::test {

inline std::vector<Piece> piecesOf(const BodyDef& body) {
    return body.hitbox.pieces(0, Transform::from({body.position, body.angle}, body.scale, body.origin));
}

inline std::vector<Piece> piecesOf(const SceneDef& scene) {
    std::vector<Piece> all;
    for (const BodyDef& body : scene.bodies)
        std::ranges::copy(piecesOf(body), std::back_inserter(all));
    return all;
}

inline bool covers(const std::vector<Piece>& pieces, Vec2 point) {
    return std::ranges::any_of(pieces,
                               [&](const Piece& piece) { return overlaps(piece.shape, {}, Circle{point}, {}); });
}

inline double areaOf(const std::vector<Piece>& pieces) {
    double area = 0;
    for (const Piece& piece : pieces)
        area += massProperties(piece.shape).mass;
    return area;
}

inline void checkRect(const Rect& found, const Rect& expected, double tolerance = 1e-3) {
    CHECK_THAT(found.min.x, WithinAbs(expected.min.x, tolerance));
    CHECK_THAT(found.min.y, WithinAbs(expected.min.y, tolerance));
    CHECK_THAT(found.max.x, WithinAbs(expected.max.x, tolerance));
    CHECK_THAT(found.max.y, WithinAbs(expected.max.y, tolerance));
}

inline void checkBounds(const std::vector<Piece>& pieces, const Rect& expected, double tolerance = 1e-3) {
    REQUIRE_FALSE(pieces.empty());
    Rect all = bounds(pieces.front().shape);
    for (const Piece& piece : pieces) {
        const auto [min, max] = bounds(piece.shape);
        all = {{std::min(all.min.x, min.x), std::min(all.min.y, min.y)},
               {std::max(all.max.x, max.x), std::max(all.max.y, max.y)}};
    }
    checkRect(all, expected, tolerance);
}

/// A pixel of a frame's canvas. The sheet must hold its own pixels.
inline Rgba pixelOf(const AsepriteSheet& sheet, std::size_t frame, int x, int y) {
    const AsepriteFrame& shown = sheet.frames.at(frame);
    const Vec2 place = Vec2{static_cast<float>(x), static_cast<float>(y)} - shown.offset + shown.source.min;
    if (!shown.source.contains(place + Vec2{0.5F, 0.5F}))
        return {0, 0, 0, 0};
    const int pixel = static_cast<int>(place.y) * sheet.pixels.width + static_cast<int>(place.x);
    const std::uint8_t* const bytes = &sheet.pixels.rgba.at(4 * static_cast<std::size_t>(pixel));
    return {bytes[0], bytes[1], bytes[2], bytes[3]};
}

inline Hitbox hitboxFrom(const std::string& text) {
    return loadHitbox("in.json", MemoryFiles{{{"in.json", text}}}.options());
}

inline SceneDef sceneFrom(const std::string& text) {
    return loadScene("in", MemoryFiles{{{"in", text}}}.options());
}

} // namespace carom::test
