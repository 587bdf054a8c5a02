#include "ledger.hpp"

#include <algorithm>
#include <set>

namespace carom::validation {
namespace {

std::string capsOf(const BackendLimits& limits) {
    std::string caps;
    if (limits.maxMove)
        caps += text(", ", *limits.maxMove, " px a step");
    if (limits.maxSpeed && *limits.maxSpeed < carom::limits::speed)
        caps += text(", ", *limits.maxSpeed, " px/s");
    if (limits.maxTurn)
        caps += text(", ", limits.maxTurn->asDegrees(), " degrees a step");
    return caps.empty() ? caps : "holds bodies to" + caps.substr(1);
}

/// What a backend declares that leads to this cause; empty if nothing does.
std::string admission(Cause cause, const BackendLimits& limits) {
    if (cause == Cause::Skin && limits.skin > 0)
        return text("treats solids within ", limits.skin, " px as touching");
    if (cause == Cause::BounceThreshold && limits.bounceThreshold > 0)
        return text("does not bounce below ", limits.bounceThreshold, " px/s");
    if (cause == Cause::MissedFastPair && !limits.continuous)
        return "can let fast bodies pass through each other";
    if (cause == Cause::ImpactTiming && !limits.exactImpacts)
        return "resolves impacts at the edge of a step, not when they happen";
    return cause == Cause::SpeedCap ? capsOf(limits) : "";
}

std::string explain(Cause cause, std::span<const Outcome> backends) {
    std::string admissions;
    for (const Outcome& backend : backends)
        if (const std::string admitted = admission(cause, backend.limits); !admitted.empty())
            admissions += text(admissions.empty() ? "" : "; ", backend.backend, ' ', admitted);
    if (!admissions.empty())
        return admissions;
    switch (cause) {
    case Cause::DeepOverlap:
        return "bodies start the step inside each other, and each backend has its own way out";
    case Cause::SharedLoad:
        return "several contacts act at once, so the answer depends on their order and on iterations";
    case Cause::ImpactModel:
        return "friction, bounce and turning act together, and backends combine them differently";
    case Cause::WorkLimit:
        return "carom ran out of impacts in a jam, and held bodies still for the rest of the step";
    case Cause::SpeedCap:
        return "a body is held to its top speed, at another moment of the step on each backend";
    case Cause::JointModel:
        return "joints act, and each backend lets them give, and closes their gaps, in its own way";
    case Cause::BounceThreshold:
        return "bodies that gravity presses together rest instead of bouncing";
    default:
        return "the bodies barely touch";
    }
}

/// The bodies of a contact, and all that touch them or hold them in a field.
std::set<BodyId> bodiesAround(const Step& step, const Contact& where) {
    std::set<BodyId> bodies;
    for (const BodyId body : {where.a, where.b}) {
        if (!body)
            continue;
        bodies.insert(body);
        if (!step.start[body].isDynamic())
            continue;
        bodies.insert(step.start[body].fields.begin(), step.start[body].fields.end());
        for (const Outcome& outcome : step.outcomes)
            bodies.insert(outcome[body].partners.begin(), outcome[body].partners.end());
        for (const JointMoment& joint : step.start.joints())
            if (joint.state.a == body || joint.state.b == body)
                bodies.insert({joint.state.a, joint.state.b});
    }
    return bodies;
}

/// Some bodies, with the joints and filters among them.
SceneDef sceneOf(const Moment& moment, std::set<BodyId> bodies, std::span<const JointMoment> joints) {
    const World& world = moment.world();
    SceneDef scene{world.settings().gravity};
    bodies.erase(BodyId{});
    if (bodies.erase(world.walls()) > 0)
        scene.walls = world.settings().walls;
    std::map<BodyId, std::size_t> places;
    for (const BodyId body : bodies) {
        places[body] = scene.bodies.size();
        scene.bodies.emplace_back(moment[body].def).hitRules.owner = {};
    }
    for (const auto& [a, b] : moment.ignoredPairs())
        if (places.contains(a) && places.contains(b))
            scene.ignoredPairs.push_back({places[a], places[b]});
    for (const auto& [state, def] : joints)
        if ((!state.a || places.contains(state.a)) && places.contains(state.b))
            scene.joints.push_back({state.a ? std::optional{places[state.a]} : std::nullopt, places[state.b], def});
    return scene;
}

SceneDef reproduction(const Step& step, const Observation& observation) {
    const Contact& where = observation.where;
    if (observation.joint != nullptr)
        return sceneOf(step.start, {where.a, where.b}, {observation.joint, 1});
    return sceneOf(step.start, bodiesAround(step, where), step.start.joints());
}

std::string nameOf(const JointMoment* joint) {
    if (joint == nullptr)
        return {};
    return joint->def.name.empty() ? text('#', joint->state.joint.index) : joint->def.name;
}

std::string nameIn(const Moment& moment, BodyId body) {
    if (!body)
        return {};
    return moment[body].def.name.empty() ? text('#', body.index) : moment[body].def.name;
}

} // namespace

void Ledger::startStep(std::size_t number) {
    m_step = number;
    ++m_findings.steps;
}

Difference* Ledger::count(Cause cause) {
    if (fails(cause))
        return ++m_findings.disagreements == 1 ? &m_findings.first.emplace() : nullptr;
    auto& approximations = m_findings.approximations;
    if (const auto known = std::ranges::find(approximations, cause, &Approximation::cause);
        known != approximations.end()) {
        ++known->count;
        return nullptr;
    }
    approximations.push_back({cause, explain(cause, m_backends), 1});
    return &approximations.back().first;
}

void Ledger::add(const Step& step, const Observation& observation, const std::function<std::string()>& message) {
    Difference* first = count(observation.cause);
    if (first == nullptr)
        return;
    const Contact& where = observation.where;
    *first = {.step = m_step,
              .quantity = observation.quantity,
              .cause = observation.cause,
              .bodyA = nameIn(step.start, where.a),
              .partA = std::string{where.partA.path()},
              .bodyB = nameIn(step.start, where.b),
              .partB = std::string{where.partB.path()},
              .point = where.manifold.points[0].point,
              .size = observation.size,
              .tolerance = observation.tolerance,
              .message = message(),
              .joint = nameOf(observation.joint)};
    if (fails(observation.cause))
        m_findings.reproduction = reproduction(step, observation);
}

void Ledger::add(const Difference& difference, const SceneDef& scene) {
    Difference* first = count(difference.cause);
    if (first == nullptr)
        return;
    *first = difference;
    if (fails(difference.cause))
        m_findings.reproduction = scene;
}

} // namespace carom::validation
