/// The gap between two convex shapes is a convex function of time while one moves straight. So Newton's method never
/// passes their first touch, and mostly comes to it in two or three rounds. What it leaves open goes to a cast.
#include "report/courses.hpp"

#include <utility>

namespace carom::detail {
namespace {

constexpr int mostNewtonRounds = 5;

/// Takes one step of the method from where two boxes were last measured. Returns whether they wait to be measured
/// again.
bool closeIn(const Chase& chase, Meetings& meetings) {
    News& news = *chase.news;
    const BoxPair& now = meetings.measured()[news.meeting];
    const float closing = dot(now.contact.rotation, chase.move);
    if (staysApart(now.distance, -closing * (1 - news.time), chase.move, news.contact.position)) {
        news.course = Course::Clear;
        return false;
    }
    news.course = Course::Unknown;
    const float wait = closing > 0 ? now.distance / closing : infinity;
    const float left = wait * manhattan(chase.move); // px.
    news.time += wait;
    if (!(news.time > 0 && news.time < 1 && left >= -tolerance::touch))
        return false;
    if (left <= tolerance::touch) {
        news.course = Course::Touched;
        return false;
    }
    meetings.shift(news.meeting, chase.move * wait);
    return true;
}

} // namespace

void settleCourses(const ScanInput& input, std::span<const NearPair> pairs, std::span<News> news, Meetings& meetings,
                   std::vector<Chase>& chases) {
    chases.resize(meetings.leaves().size());
    if (!meetings.measure(input.runtime.kernels))
        return;
    const std::span measured = meetings.measured();
    std::size_t count = 0;
    std::size_t next = 0;
    for (const NearPair& pair : pairs) {
        for (const std::size_t end = pair.newsEnd; next < end; ++next) {
            News& one = news[next];
            if (one.course != Course::Measuring)
                continue;
            const auto& [a, b] = meetings.leaves()[one.meeting];
            const BoxPair& start = measured[one.meeting];
            // Solids touch within a margin and may pass through each other, which only a cast allows for.
            const bool isPlain = !areSolid(*a.leaf, *b.leaf);
            if (start.distance <= 0)
                one.course = isPlain ? Course::Touched : Course::Unknown;
            else if (staysApart(start.distance, -dot(start.contact.rotation, pair.move), pair.move,
                                one.contact.position))
                one.course = Course::Clear;
            else if (!isPlain || !pair.isWorthSweeping(input, *a.leaf, *b.leaf))
                one.course = Course::Unknown;
            else
                chases[count++] = {&one, pair.move};
        }
    }
    for (int round = 0; round < mostNewtonRounds && count > 0; ++round) {
        for (const Chase chase : std::span{chases}.first(std::exchange(count, 0))) {
            if (closeIn(chase, meetings))
                chases[count++] = chase;
        }
        meetings.measure(input.runtime.kernels);
    }
}

} // namespace carom::detail
