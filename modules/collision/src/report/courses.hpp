/// What leaves did on their way through a step, as far as measuring them in vectors can tell.
#pragma once

#include "report/meetings.hpp"

namespace carom::detail {

/// What two leaves did on the way.
enum class Course : std::uint8_t {
    Clear,   ///< They did not touch, or it does not matter.
    Touched, ///< They first touched at News::time, where they were last measured.
    Unknown  ///< Only a cast can tell.
};

/// A meeting that may be more than a touch that lasts.
struct News {
    Meeting* meeting = nullptr;
    Frame contact; ///< The point and the normal where the step ended.
    float distance = 0;
    float time = 0; ///< From 0 to 1.
    float wait = 0; ///< By which `time` last grew.
    Course course = Course::Clear;
    bool endsNear = false;
    // These have a bit for each striker, as Purposes::strikers() has.
    std::uint8_t armed = 0;
    std::uint8_t rearming = 0; ///< It arms itself again after an interval.
};

/// Two convex shapes cannot touch while a line separates them. This tells whether the line across the gap at one end of
/// a straight move does so throughout, if the gap has grown by `growth` at the other end.
inline bool staysApart(float gap, float growth, Vec2 move, Vec2 point) {
    return std::min(gap, gap + growth) > tolerance::sweepDoubt * (1 + manhattan(move)) + padding(manhattan(point));
}

/// Takes news of boxes that went straight, whose course is Course::Unknown, and settles what it can. It spoils the
/// list.
void settleCourses(const ScanInput& input, std::span<News*> news, Meetings& meetings);

} // namespace carom::detail
