#include "comparison.hpp"

#include "checks.hpp"

#include <algorithm>

namespace carom::validation {
namespace {

constexpr std::size_t replayInterval = 30; // Steps, for a pair that stays in touch.
constexpr std::size_t replaysPerStep = 64; // The other pairs wait their turn, if they last.
constexpr std::size_t jointReplaysPerStep = 8;

const Tolerances& checked(const Tolerances& tolerances) {
    for (const auto& [name, value] : {std::pair{"depth", tolerances.depth},
                                      {"normal", tolerances.normal.asDegrees()},
                                      {"speed", tolerances.speed},
                                      {"impulse", tolerances.impulse},
                                      {"drift", tolerances.drift},
                                      {"motion", tolerances.motion}})
        if (!(value >= 0))
            throw Error{text("validation: the tolerance for ", name, " must be 0 or more, not ", value)};
    return tolerances;
}

Outcome stepFrom(const Moment& start, Mirror& mirror) {
    mirror.follow(start);
    mirror.step(start.seconds());
    return mirror.outcome();
}

/// Gives a backend that finds impacts late the chance to find those that the other has.
void lookAhead(Outcome& outcome, const Outcome& other, Mirror& mirror, float seconds) {
    const auto isMissing = [&](const auto& entry) {
        return !outcome.contacts.contains(entry.first) && firstPush(entry.second) != nullptr;
    };
    if (outcome.limits.exactImpacts || std::ranges::none_of(other.contacts, isMissing))
        return;
    mirror.step(seconds);
    const Outcome later = mirror.outcome();
    outcome.pairsLater.emplace();
    for (const auto& entry : later.contacts)
        outcome.pairsLater->push_back(entry.first);
}

} // namespace

Comparison::Comparison(const ValidationSettings& settings)
    : m_tolerances(checked(settings.tolerances)), m_mirrors{Mirror{settings.subject}, Mirror{settings.reference}},
      m_replayer(settings.subject, settings.reference, m_tolerances),
      m_ledger({m_mirrors[0].outcome(), m_mirrors[1].outcome()}, settings.strict) {}

void Comparison::compare(const Moment& start, std::size_t number) {
    Step step{start, {stepFrom(start, m_mirrors[0]), stepFrom(start, m_mirrors[1])}};
    for (std::size_t side = 0; side < 2; ++side)
        lookAhead(step.outcomes[side], step.outcomes[1 - side], m_mirrors[side], start.seconds());
    const std::vector<BodyPair> pairs = step.pairs();
    m_ledger.startStep(number);
    m_ledger.countContacts(pairs.size());
    replayDueJoints(step);
    for (const BodyPair& pair : pairs)
        checkContacts(step, pair, m_tolerances, m_ledger);
    replayDue(step, pairs);
    checkMotions(step, m_tolerances, m_ledger);
}

void Comparison::replayDue(const Step& step, std::span<const BodyPair> pairs) {
    const std::size_t now = m_ledger.findings().steps;
    std::erase_if(m_replayed, [&](const auto& entry) { return !std::ranges::binary_search(pairs, entry.first); });
    std::vector<std::pair<std::size_t, const Contact*>> due;
    for (const BodyPair& pair : pairs) {
        const Contact* push = firstPush(step.outcomes[0].between(pair));
        push = push != nullptr ? push : firstPush(step.outcomes[1].between(pair));
        const std::size_t last = m_replayed[pair];
        if (push != nullptr && (last == 0 || now - last >= replayInterval))
            due.emplace_back(last, push);
    }
    std::ranges::stable_sort(due, {}, &decltype(due)::value_type::first);
    due.resize(std::min(due.size(), replaysPerStep));
    for (const auto& [last, push] : due) {
        m_replayer.replay(step, *push, m_ledger);
        m_replayed[{push->a, push->b}] = now;
    }
}

/// A joint is replayed when it is new, and again once its options have changed.
void Comparison::replayDueJoints(const Step& step) {
    const std::size_t now = m_ledger.findings().steps;
    std::erase_if(m_replayedJoints, [&](const auto& entry) { return !step.start.world().containsJoint(entry.first); });
    std::vector<std::pair<std::size_t, const JointMoment*>> due;
    for (const JointMoment& joint : step.start.joints()) {
        const ReplayedJoint& last = m_replayedJoints[joint.state.joint];
        if (last.when == 0 || (now - last.when >= replayInterval && last.options != optionsOf(joint.def)))
            due.emplace_back(last.when, &joint);
    }
    std::ranges::stable_sort(due, {}, &decltype(due)::value_type::first);
    due.resize(std::min(due.size(), jointReplaysPerStep));
    for (const auto& [last, joint] : due) {
        m_replayer.replay(step, *joint, m_ledger);
        m_replayedJoints[joint->state.joint] = {now, optionsOf(joint->def)};
    }
}

} // namespace carom::validation
