/// The exact geometry of two bodies. Where backends differ, it decides whether an approximation can be the reason.
#pragma once

#include "moment.hpp"

namespace carom::validation {

/// px by which two shapes overlap when seen along a unit vector that points from `a` to `b`; negative for a gap.
[[nodiscard]] float overlapAlong(const Shape& a, const Shape& b, Vec2 normal);

/// Whether two shapes would have this normal if their outlines were off by `slack` px.
[[nodiscard]] bool couldBeNormal(const Shape& a, const Shape& b, Vec2 normal, float slack);

/// The angle between two directions, from 0 to 180 degrees.
[[nodiscard]] Angle angleBetween(Vec2 a, Vec2 b);

/// Two solid pieces, in the world.
struct PiecePair {
    BodyPiece a;
    BodyPiece b;
    Separation separation;

    template <typename Kind>
    [[nodiscard]] bool has() const {
        return std::holds_alternative<Kind>(a.shape) || std::holds_alternative<Kind>(b.shape);
    }
};

class Encounter {
public:
    /// Takes the pieces that could come within `margin` px of each other during the step.
    Encounter(const Moment& start, BodyPair pair, float margin);

    /// The closest or deepest pieces after each body has made a move.
    [[nodiscard]] std::optional<PiecePair> closest(Pose moveA = {}, Pose moveB = {}) const;
    /// The same, after both have flown freely for this long.
    [[nodiscard]] std::optional<PiecePair> closestAfter(float seconds) const;
    /// The pieces that are within the margin at the start.
    [[nodiscard]] std::vector<PiecePair> touching() const;
    [[nodiscard]] bool hasOneWay() const;
    /// Whether either body brings several pieces.
    [[nodiscard]] bool hasSeams() const { return m_piecesA.size() > 1 || m_piecesB.size() > 1; }

private:
    [[nodiscard]] std::vector<BodyPiece> piecesNear(const BodyState& body, const BodyState& other) const;

    const Moment& m_start;
    BodyPair m_pair;
    float m_margin;
    std::vector<BodyPiece> m_piecesA;
    std::vector<BodyPiece> m_piecesB;
};

} // namespace carom::validation
