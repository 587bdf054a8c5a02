/// What leaves did on their way through a step, as far as measuring them in vectors can tell.
#pragma once

#include "report/meetings.hpp"
#include "report/scanned_pair.hpp"

namespace carom::detail {

/// How two bodies came to where the step ended.
enum class Way : std::uint8_t {
    Short,    ///< They lay within NearPair::stray of that all along, or only the end matters.
    Straight, ///< Neither turned, and each went along one line.
    Long      ///< Any other way. Their meetings do not cover it.
};

/// What two leaves did on the way.
enum class Course : std::uint8_t {
    Clear,     ///< They did not touch, or it does not matter.
    Measuring, ///< They are boxes that went straight, and are measured again on their way.
    Touched,   ///< They first touched at News::time, where they were last measured.
    Unknown    ///< Only a cast can tell.
};

/// A pair of bodies in the batch in hand.
struct NearPair : ScannedPair {
    using ScannedPair::ScannedPair;

    Way way = Way::Short;
    Vec2 move;               ///< On a straight way, of the first against the second.
    float stray = -infinity; ///< Leaves that end within this gap may have touched on the way.
    std::uint32_t meetingsEnd = 0;
    std::uint32_t newsEnd = 0;
};

/// A meeting that may be more than a touch that lasts.
struct News {
    Frame contact; ///< The point and the normal where the step ended.
    float distance = 0;
    float time = 0; ///< From 0 to 1.
    std::uint32_t meeting = 0;
    Purposes purposes;
    Course course = Course::Clear;
    bool endsNear = false;
};

/// Two boxes whose first touch is being looked for.
struct Chase {
    News* news = nullptr;
    Vec2 move; ///< See NearPair::move.
};

/// Two convex shapes cannot touch while a line separates them. This tells whether the line across the gap at one end of
/// a straight move does so throughout, if the gap has grown by `growth` at the other end.
inline bool staysApart(float gap, float growth, Vec2 move, Vec2 point) {
    return std::min(gap, gap + growth) > tolerance::sweepDoubt * (1 + manhattan(move)) + padding(manhattan(point));
}

/// Gives all news that is Course::Measuring another course. Its boxes must be waiting where they began the step.
/// `chases` is only for room.
void settleCourses(const ScanInput& input, std::span<const NearPair> pairs, std::span<News> news, Meetings& meetings,
                   std::vector<Chase>& chases);

} // namespace carom::detail
