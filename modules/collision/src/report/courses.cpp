/// The gap between two convex shapes is a convex function of time while one moves straight. So Newton's method never
/// passes their first touch, and mostly comes to it in two or three rounds. What it leaves open goes to a cast.
#include "report/courses.hpp"

namespace carom::detail {
namespace {

constexpr int mostNewtonRounds = 5;

/// Keeps, at the front, the news for which `keeps` is 1 and not 0. No branch depends on that.
template <typename Keeps>
CAROM_INLINE std::span<News*> narrowed(std::span<News*> news, const Keeps& keeps) {
    std::size_t count = 0;
    for (News* one : news) {
        news[count] = one;
        count += keeps(*one);
    }
    return news.first(count);
}

/// Course::Clear, Course::Touched or, if neither bit is 1, Course::Unknown.
Course courseOf(unsigned isClear, unsigned isTouched) {
    static constexpr std::array courses{Course::Unknown, Course::Touched, Course::Clear, Course::Clear};
    return courses[isClear << 1U | isTouched];
}

} // namespace

void settleCourses(const ScanInput& input, std::span<News*> news, Meetings& meetings) {
    const auto moveOf = [&](const News& one) { return one.meeting->pair->move; };
    // Solids touch within a margin and may pass through each other, which only a cast allows for.
    const auto isPlain = [&](const News& one) { return !areSolid(*one.meeting->a, *one.meeting->b); };

    for (const News* one : news)
        meetings.shift(*one->meeting, -moveOf(*one));
    meetings.measure(input.runtime.kernels);
    news = narrowed(news, [&](News& one) {
        const BoxPair& start = one.meeting->measured;
        const Vec2 move = moveOf(one);
        const unsigned isClear =
            bitIf(staysApart(start.distance, -dot(start.contact.rotation, move), move, one.contact.position));
        const unsigned touches = bitIf(start.distance <= 0);
        const unsigned plain = bitIf(isPlain(one));
        one.course = courseOf(isClear, touches & plain);
        return plain & ~(isClear | touches);
    });
    news = narrowed(news, [&](const News& one) {
        const Meeting& meeting = *one.meeting;
        return bitIf(meeting.pair->isWorthSweeping(input, *meeting.a, *meeting.b));
    });
    for (int round = 0; round < mostNewtonRounds && !news.empty(); ++round) {
        news = narrowed(news, [&](News& one) {
            const BoxPair& now = one.meeting->measured;
            const Vec2 move = moveOf(one);
            const float closing = dot(now.contact.rotation, move);
            const unsigned isClear =
                bitIf(staysApart(now.distance, -closing * (1 - one.time), move, one.contact.position));
            const float wait = selected(closing > 0, now.distance / closing, infinity);
            const float left = wait * manhattan(move); // px.
            one.time += wait;
            const unsigned goesOn =
                ~isClear & bitIf(one.time > 0) & bitIf(one.time < 1) & bitIf(left >= -tolerance::touch);
            const unsigned arrives = bitIf(left <= tolerance::touch);
            one.course = courseOf(isClear, goesOn & arrives);
            one.wait = wait;
            return goesOn & ~arrives;
        });
        for (const News* one : news)
            meetings.shift(*one->meeting, moveOf(*one) * one->wait);
        meetings.measure(input.runtime.kernels);
    }
}

} // namespace carom::detail
