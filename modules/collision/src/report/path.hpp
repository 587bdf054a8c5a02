#pragma once

#include "model/paths.hpp"

namespace carom::detail {

/// The way a body went in the step that has just moved it: straight from corner to corner.
class Path {
public:
    /// Paths::corners must be sorted, and the body's Motion must hold where it ended.
    Path(const Paths& paths, const Body& body) : m_seconds(paths.seconds) {
        if (body.slot == none)
            return;
        m_end = {body.slot, paths.seconds, paths.motions[body.slot].offset, paths.motions[body.slot].turned};
        if (body.isDynamic() && !paths.corners.empty())
            m_corners =
                std::span{paths.corners}.subspan(paths.cornersOf[body.slot].begin, paths.cornersOf[body.slot].size());
    }

    [[nodiscard]] bool hasCorners() const { return !m_corners.empty(); }
    [[nodiscard]] bool isStill() const { return m_corners.empty() && m_end.offset == Vec2{} && m_end.turned == 0; }

    /// How far the body was from where it ended.
    struct Spread {
        Rect offsets;
        float turn = 0; ///< Radians, either way.
    };
    [[nodiscard]] Spread spread() const {
        Spread spread{{lower(-m_end.offset, {}), upper(-m_end.offset, {})}, std::abs(m_end.turned)};
        for (const Corner& corner : m_corners) {
            const Vec2 offset = corner.offset - m_end.offset;
            spread = {merged(spread.offsets, {offset, offset}),
                      std::max(spread.turn, std::abs(corner.turned - m_end.turned))};
        }
        return spread;
    }

    /// The time of the first corner after `time`, or the end of the step.
    [[nodiscard]] float nextCorner(float time) const {
        const auto next = std::ranges::upper_bound(m_corners, time, {}, &Corner::time);
        return next != m_corners.end() ? next->time : m_seconds;
    }

    /// The straight stretch that starts at `time`, counted from where the body ended.
    [[nodiscard]] Motion from(float time) const {
        const auto next = std::ranges::upper_bound(m_corners, time, {}, &Corner::time);
        const Corner before = next != m_corners.begin() ? *std::prev(next) : Corner{};
        const Corner after = next != m_corners.end() ? *next : m_end;
        const float rate = after.time > before.time ? 1 / (after.time - before.time) : 0;
        const Motion whole{before.offset - m_end.offset, before.turned - m_end.turned, before.time,
                           (after.offset - before.offset) * rate, (after.turned - before.turned) * rate};
        return whole.from(time);
    }

private:
    std::span<const Corner> m_corners;
    Corner m_end;
    float m_seconds;
};

} // namespace carom::detail
