#include "mirror.hpp"

#include <algorithm>
#include <cmath>

namespace carom::validation {
namespace {

BodyDef buildOf(const BodyDef& def) {
    BodyDef build = def;
    build.position = build.velocity = {};
    build.angle = build.spin = {};
    build.hitRules = {};
    return build;
}

Contact reversed(Contact contact) {
    std::swap(contact.a, contact.b);
    std::swap(contact.partA, contact.partB);
    contact.manifold.normal = -contact.manifold.normal;
    return contact;
}

void changeOptions(World& world, JointId joint, const JointDef& from, const JointDef& to) {
    if (from.angleLimits != to.angleLimits)
        world.setAngleLimits(joint, to.angleLimits);
    if (from.lengthLimits != to.lengthLimits)
        world.setLengthLimits(joint, to.lengthLimits);
    if (from.angularMotor != to.angularMotor)
        world.setAngularMotor(joint, to.angularMotor);
    if (from.linearMotor != to.linearMotor)
        world.setLinearMotor(joint, to.linearMotor);
    if (from.spring != to.spring)
        world.setSpring(joint, to.spring);
    if (from.maxForce != to.maxForce)
        world.setMaxForce(joint, to.maxForce);
    if (from.length != to.length)
        world.setLength(joint, to.length.value());
    if (from.target != to.target)
        world.setTarget(joint, to.target.value());
}

} // namespace

World worldOn(const BackendFactory& backend, const SceneDef& scene) {
    World world{scene, {.sleep = false}};
    if (!backend)
        return world;
    std::unique_ptr<Backend> made = backend();
    if (!made)
        throw Error{"validation: a backend factory returned null"};
    const std::string name = made->name();
    world.addBackend(std::move(made));
    world.useBackend(name);
    return world;
}

void Mirror::follow(const Moment& moment, Follow what) {
    const World& source = moment.world();
    if (m_world.settings().gravity != source.settings().gravity)
        m_world.setGravity(source.settings().gravity);
    if (m_world.settings().walls != source.settings().walls)
        m_world.setWalls(source.settings().walls);
    m_originalWalls = source.walls();
    for (auto entry = m_copies.begin(); entry != m_copies.end();) {
        if (source.contains(entry->first)) {
            ++entry;
        } else {
            m_world.destroy(entry->second.id);
            entry = m_copies.erase(entry);
        }
    }
    dropJoints(moment, what);
    for (const BodyState& original : moment.bodies())
        copy(original, what);
    for (const BodyState& original : moment.bodies())
        copyOwner(original);
    for (const JointMoment& original : moment.joints())
        copy(moment, original);
    copyIgnoredPairs(moment);
}

BodyId Mirror::copyOf(BodyId original) const {
    if (!original)
        return {};
    return original == m_originalWalls ? m_world.walls() : m_copies.at(original).id;
}

void Mirror::dropJoints(const Moment& moment, Follow what) {
    const World& source = moment.world();
    const auto isWoundDifferently = [&](JointId original, JointId copy) {
        const Angle difference = source.jointState(original).angle - m_world.jointState(copy).angle;
        return what == Follow::Everything && std::abs(difference.asDegrees()) >= 180;
    };
    for (const auto& [original, copy] : m_joints)
        if (m_world.containsJoint(copy.id) &&
            (!source.containsJoint(original) || isWoundDifferently(original, copy.id)))
            m_world.destroyJoint(copy.id);
    std::erase_if(m_joints, [&](const auto& entry) { return !m_world.containsJoint(entry.second.id); });
}

void Mirror::copy(const Moment& moment, const JointMoment& original) {
    const JointState& state = original.state;
    JointCopy& copy = m_joints[state.joint];
    JointDef options = optionsOf(original.def);
    if (m_world.containsJoint(copy.id)) {
        changeOptions(m_world, copy.id, copy.options, options);
    } else {
        // Anchors are given in the world, so even a ghost must be where its original is.
        for (const BodyId body : {state.a, state.b})
            if (body && body != m_originalWalls)
                setMotion(moment[body]);
        JointDef def = original.def;
        def.breakForce = def.breakTorque = std::nullopt; // The copy goes when the original breaks.
        copy.id = m_world.join(copyOf(state.a), copyOf(state.b), def);
    }
    copy.options = std::move(options);
}

void Mirror::copyIgnoredPairs(const Moment& moment) {
    std::vector<BodyPair> wanted;
    for (const auto& [a, b] : moment.ignoredPairs())
        wanted.emplace_back(std::minmax({copyOf(a), copyOf(b)}));
    std::ranges::sort(wanted);
    for (const BodyPair& pair : m_ignoredPairs)
        if (m_world.contains(pair.first) && m_world.contains(pair.second) && !std::ranges::binary_search(wanted, pair))
            m_world.setPairIgnored(pair.first, pair.second, false);
    for (const BodyPair& pair : wanted)
        if (!std::ranges::binary_search(m_ignoredPairs, pair))
            m_world.setPairIgnored(pair.first, pair.second);
    m_ignoredPairs = std::move(wanted);
}

void Mirror::copy(const BodyState& original, Follow what) {
    BodyDef build = buildOf(original.def);
    const auto known = m_copies.find(original.id);
    if (known != m_copies.end() && known->second.build == build) {
        if (what == Follow::Everything || !original.isDynamic())
            setMotion(original);
        return;
    }
    BodyDef def = original.def;
    def.hitRules = {};
    def.report = Report::None;
    const BodyId id = m_world.create(def);
    if (known != m_copies.end())
        m_world.destroy(known->second.id);
    m_copies[original.id] = {id, std::move(build)};
}

void Mirror::setMotion(const BodyState& original) {
    const BodyId copy = copyOf(original.id);
    const BodyDef& def = original.def;
    // A jointed body that is not teleported itself would come along with one that is.
    if (m_world.pose(copy) != Pose{def.position, def.angle} || (original.jointed && original.isDynamic()))
        m_world.teleport(copy, {def.position, def.angle});
    if (m_world.velocity(copy) != def.velocity)
        m_world.setVelocity(copy, def.velocity);
    if (m_world.spin(copy) != def.spin)
        m_world.setSpin(copy, def.spin);
}

void Mirror::copyOwner(const BodyState& original) {
    const auto owner = m_copies.find(original.def.hitRules.owner);
    const HitRules rules{.owner = owner != m_copies.end() ? owner->second.id : BodyId{}};
    if (const BodyId copy = m_copies.at(original.id).id; m_world.hitRules(copy) != rules)
        m_world.setHitRules(copy, rules);
}

Outcome Mirror::outcome() const {
    Outcome outcome{m_world.backend(), m_world.backendLimits(), m_world.counters().heldBodies > 0};
    outcome.bodies.resize(1 + std::max(m_copies.empty() ? 0 : m_copies.rbegin()->first.index, m_originalWalls.index));
    std::map<BodyId, BodyId> originals{{m_world.walls(), m_originalWalls}};
    for (const auto& [original, copy] : m_copies) {
        originals[copy.id] = original;
        outcome.bodies[original.index] = {m_world.mass(copy.id).center, m_world.angle(copy.id),
                                          m_world.velocity(copy.id), m_world.spin(copy.id)};
    }
    for (Contact contact : m_world.contacts()) {
        contact.a = originals.at(contact.a);
        contact.b = originals.at(contact.b);
        outcome.contacts[std::minmax(contact.a, contact.b)].push_back(contact.a < contact.b ? contact
                                                                                            : reversed(contact));
    }
    for (const auto& [pair, contacts] : outcome.contacts) {
        outcome.bodies[pair.first.index].partners.push_back(pair.second);
        outcome.bodies[pair.second.index].partners.push_back(pair.first);
    }
    return outcome;
}

std::vector<BodyPiece> Mirror::dynamicPieces() const {
    std::vector<BodyPiece> pieces;
    for (const auto& [original, copy] : m_copies) {
        if (copy.build.type != BodyType::Dynamic || !copy.build.enabled)
            continue;
        for (const BodyPiece& piece : m_world.pieces(copy.id))
            if (hasAny(piece.role, Role::Solid))
                pieces.emplace_back(piece).body = original;
    }
    return pieces;
}

} // namespace carom::validation
