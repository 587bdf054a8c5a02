#pragma once

#include "report/scanned_pair.hpp"

namespace carom::detail {

/// How two bodies came to where the step ended.
enum class Way : std::uint8_t {
    Short,    ///< They lay within NearPair::stray of that all along, or only the end matters.
    Straight, ///< Neither turned, and each went along one line.
    Long      ///< Any other way. Their meetings do not cover it.
};

inline BodyFrames framesOf(const PlacedTree& a, const PlacedTree& b) {
    return {a.frame, b.frame, {a.extraRadius, b.extraRadius}};
}

/// A pair of bodies in the batch in hand.
struct NearPair : ScannedPair {
    NearPair() = default;
    CAROM_INLINE NearPair(const ScanInput& input, IdPair indices, const TouchTable& touches)
        : ScannedPair(input, indices), trees{a->tree, b->tree},
          frames(framesOf(a->placed(indices.a, zero), b->placed(indices.b, zero))), hash(TouchTable::hashOf(ids)) {
        earlier = &touches;
    }

    [[nodiscard]] PlacedTree treeA() const { return {trees[0], frames.a, frames.extraRadii[0], ids[0].index}; }
    [[nodiscard]] PlacedTree treeB() const { return {trees[1], frames.b, frames.extraRadii[1], ids[1].index}; }

    std::array<const Tree*, 2> trees{};
    BodyFrames frames;      ///< Where the step ended.
    std::uint64_t hash = 0; ///< See TouchTable::hashOf().
    Way way = Way::Short;
    Vec2 move;               ///< Of the first against the second, less any part that `swerve` covers.
    Vec2 moveOfB;            ///< Of the second alone, on a straight way.
    float swerve = 0;        ///< px by which a short way may have left the line of that move.
    float stray = -infinity; ///< Leaves that end within this gap may have touched on the way.
};

/// Beyond this gap, two leaves are of no interest where the step ended.
inline float marginOf(const ScanInput& input, const Leaf& a, const Leaf& b) {
    return areSolid(a, b) ? input.solidMargin : tolerance::touch;
}

} // namespace carom::detail
