#include <carom/sfml_bridge/fixed_step.hpp>
#include <carom/sfml_bridge/follow.hpp>

#include <algorithm>
#include <cmath>

namespace carom {

FixedStep::FixedStep(World& world, const FixedStepSettings& settings) : m_world(&world), m_settings(settings) {
    if (!(settings.seconds > 0 && settings.seconds <= limits::stepSeconds))
        throw Error("a step's seconds must be above 0 and at most limits::stepSeconds, but are " +
                    std::to_string(settings.seconds));
    if (settings.maxCatchUp < 1)
        throw Error("maxCatchUp must be 1 or more, but is " + std::to_string(settings.maxCatchUp));
}

std::size_t FixedStep::advance(sf::Time elapsed, const Callback& afterStep) {
    return advance(elapsed, {}, afterStep);
}

std::size_t FixedStep::advance(sf::Time elapsed, const Callback& beforeStep, const Callback& afterStep) {
    constexpr double early = 1e-5; // Of a step: 0.1 s is six steps, however it was rounded.
    if (elapsed < sf::Time::Zero)
        throw Error("the time to advance by is negative");
    const double due = m_stepsDue + static_cast<double>(elapsed.asMicroseconds()) / 1e6 / m_settings.seconds;
    const double whole = std::floor(due + early);
    m_stepsDue = due - whole;
    const auto count = static_cast<std::size_t>(std::clamp<double>(whole, 0, m_settings.maxCatchUp));
    for (std::size_t done = 1; done <= count; ++done) {
        if (beforeStep)
            beforeStep();
        if (done == count)
            stepAndRecord();
        else
            m_world->step(m_settings.seconds);
        if (afterStep)
            afterStep();
    }
    return count;
}

void FixedStep::stepAndRecord() {
    m_travels.clear();
    for (const BodyId body : m_world->bodies()) {
        const Pose start = m_world->pose(body);
        m_travels.push_back({body, start, start});
    }
    m_world->step(m_settings.seconds);
    for (Travel& travel : m_travels)
        travel.to = m_world->pose(travel.body);
}

float FixedStep::progress() const {
    return std::clamp(static_cast<float>(m_stepsDue), 0.0F, 1.0F);
}

Pose FixedStep::pose(BodyId body) const {
    const Pose now = m_world->pose(body);
    const auto travel = std::ranges::lower_bound(m_travels, body, {}, &Travel::body);
    if (travel == m_travels.end() || travel->body != body || travel->to != now || travel->from == now)
        return now;
    const Pose& from = travel->from;
    return {lerp(from.position, now.position, progress()), from.angle + (now.angle - from.angle) * progress()};
}

void FixedStep::place(sf::Transformable& object, BodyId body) const {
    applyPose(object, pose(body));
}

void FixedStep::place(sf::Transformable& node, BodyId body, const sf::Transform& parent) const {
    const Transform local = fromSfml(parent).inverse() * Transform::from(pose(body)) * m_world->hitboxTransform(body);
    applyPose(node, {local.apply(Vec2{node.getOrigin()}), angleOf(node.getScale().x < 0 ? -local.xAxis : local.xAxis)});
}

} // namespace carom
