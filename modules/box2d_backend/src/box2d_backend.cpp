// The part of the backend that is the same for every Box2D: units, handles, filtering and the paths of bodies.
#include "linkage.hpp"

#include <carom/box2d_backend/box2d_backend.hpp>

#include <algorithm>
#include <cmath>

namespace carom::box2d {
namespace {

// Past these, Box2D's numbers overflow, and some builds of it then abort.
constexpr float shortestStep = 1e-7F;
constexpr float largestFactor = 1e6F;       // Of friction and of gravity.
constexpr float largestAcceleration = 1e9F; // m/s² or rad/s².

float limited(float value, float largest) {
    return std::clamp(value, -largest, largest);
}

/// A body as the World knows it.
struct Entry {
    BackendBody body;
    std::vector<Collider> colliders;
    State known;    ///< Where Box2D last had it: at the start of the step, or at its last impact in it.
    float time = 0; ///< Of `known`, within the step.
    Linkage lock;   ///< Holds its locked axes.

    [[nodiscard]] bool exists() const { return static_cast<bool>(body.motion.body); }
    [[nodiscard]] bool isDynamic() const { return exists() && body.type == BodyType::Dynamic; }
};

using PiecePair = std::pair<PieceKey, PieceKey>;

PiecePair pairOf(const Meeting& meeting) {
    return std::minmax(meeting.a, meeting.b);
}

class Box2dBackend final : public Backend, private Listener {
public:
    explicit Box2dBackend(float pixelsPerMeter) : m_scale(pixelsPerMeter), m_simulation(makeSimulation(*this)) {}

    [[nodiscard]] std::string name() const override { return "box2d"; }

    [[nodiscard]] BackendLimits limits() const override {
        BackendLimits limits{
            .skin = (4 * slop + 2 * smallestRadius) * m_scale,
            .bounceThreshold = m_scale,
            .exactImpacts = false,
            .continuous = false,
            .notes =
                {"Bodies can catch on the seams between flush pieces.", "Bodies never sleep.",
                 "A step shorter than 0.1 microseconds moves no dynamic body.",
                 "Joints give under a load that is much heavier than their bodies, and swings and springs lose energy.",
                 "A joint that starts far apart closes at once, and may throw its bodies.",
                 "A tiny body on a very long arm can make the numbers overflow. It is then stopped where it was.",
                 "A distance joint is no shorter than 0.005 m, unless it is a rod that short, which is a hinge.",
                 "A posed part has no velocity. It is put in its place, and what it then overlaps is pushed out.",
                 "A top speed holds only at the end of each step."},
            .joints = true};
        addVersionLimits(limits, m_scale);
        return limits;
    }

    void clear() override {
        m_linkages.clear();
        m_entries.clear();
        m_simulation->clear();
        m_pushed.clear();
    }

    void remove(std::span<const BodyId> bodies) override {
        for (const BodyId body : bodies) {
            m_entries[body.index].lock = {};
            m_simulation->remove(body.index);
            m_entries[body.index] = {};
        }
        std::erase_if(m_pushed, [&](const PiecePair& pair) {
            return !m_entries[pair.first.slot].exists() || !m_entries[pair.second.slot].exists();
        });
    }

    void define(std::span<const BackendBody> bodies) override {
        for (const BackendBody& body : bodies)
            define(body);
    }

    void place(std::span<const BodyMotion> motions) override {
        for (const BodyMotion& motion : motions) {
            Entry& entry = m_entries[motion.body.index];
            entry.body.motion = motion;
            m_simulation->setState(motion.body.index, stateOf(entry.body));
            lockAxes(entry);
        }
    }

    void removeJoints(std::span<const JointId> joints) override {
        for (const JointId joint : joints)
            m_linkages[joint.index] = {};
    }

    void defineJoints(std::span<const BackendJoint> joints) override {
        for (const BackendJoint& joint : joints) {
            m_linkages.resize(std::max<std::size_t>(m_linkages.size(), joint.joint.index + 1));
            m_linkages[joint.joint.index].define(joint);
        }
    }

    void step(const BackendInput& input, BackendOutput& output) override {
        if (input.seconds < shortestStep)
            return;
        m_input = &input;
        m_output = &output;
        for (const BodyForce& force : input.forces)
            push(force);
        for (Slot slot = 0; slot < m_entries.size(); ++slot)
            prepare(slot);
        for (Linkage& linkage : m_linkages)
            prepare(linkage);
        m_notes.clear();
        m_simulation->step(input.seconds, input.gravity / m_scale);
        if (!std::ranges::all_of(m_entries, [&](const Entry& entry) { return isStable(entry); }))
            return recover();
        reportContacts();
        for (Slot slot = 0; slot < m_entries.size(); ++slot)
            reportMotion(slot);
        for (const Linkage& linkage : m_linkages)
            if (linkage.exists())
                output.jointLoads.push_back(
                    linkage.load(endOf(linkage.joint().a), endOf(linkage.joint().b), m_scale, input.seconds));
    }

private:
    /// Either a meeting with its time, or an impulse with no manifold.
    struct Note : Meeting {
        float time = 0;
        float impulse = 0;
    };

    [[nodiscard]] State stateOf(const BackendBody& body) const {
        const BodyMotion& motion = body.motion;
        return {(motion.pose.position + rotated(body.mass.center, motion.pose.angle)) / m_scale,
                motion.pose.angle.wrapped().asRadians(), motion.velocity / m_scale, motion.spin.asRadians()};
    }

    /// Counts whole turns on from the body's last pose, which Box2D does not.
    [[nodiscard]] Pose poseOf(const BackendBody& body, const State& state) const {
        const Angle before = body.motion.pose.angle;
        const Angle angle = before + (radians(state.angle) - before).wrapped();
        return {state.center * m_scale - rotated(body.mass.center, angle), angle};
    }

    [[nodiscard]] const BodyPiece& piece(PieceKey key) const { return m_entries[key.slot].body.pieces[key.piece]; }

    void define(const BackendBody& body) {
        const Slot slot = body.motion.body.index;
        m_entries.resize(std::max<std::size_t>(m_entries.size(), slot + 1));
        Entry& entry = m_entries[slot];
        entry.lock = {};
        if (entry.exists())
            m_simulation->remove(slot);
        entry = {.body = body};
        for (std::uint32_t index = 0; index < body.pieces.size(); ++index)
            entry.colliders.push_back(colliderOf(body, index));
        const auto isOneWay = [](const BodyPiece& piece) { return piece.oneWay.has_value(); };
        m_simulation->add(slot, {.type = body.type,
                                 .state = stateOf(body),
                                 .mass = body.mass.mass,
                                 .inertia = body.mass.inertia / (m_scale * m_scale),
                                 .gravityScale = limited(body.gravityScale, largestFactor),
                                 .filtered = body.filtered || std::ranges::any_of(body.pieces, isOneWay),
                                 .colliders = entry.colliders});
        lockAxes(entry);
    }

    [[nodiscard]] Collider colliderOf(const BackendBody& body, std::uint32_t index) const {
        const Material& material = body.pieces[index].material;
        return {.key = {body.motion.body.index, index},
                .shape = toConvex(body.pieces[index].shape, body.mass.center, m_scale),
                .friction = limited(material.friction.value_or(body.friction), largestFactor),
                .restitution = material.restitution.value_or(body.restitution),
                .tangentSpeed = -material.surfaceSpeed.value_or(0) / m_scale,
                .rollingResistance = material.rollingResistance.value_or(0)};
    }

    /// Makes the lock anew only if the body was put somewhere else along a locked axis.
    void lockAxes(Entry& entry) const {
        if (!entry.isDynamic() || entry.body.lockedAxes == Axes::None)
            return;
        const BackendJoint lock = lockOf(entry.body);
        const Vec2 moved = lock.localAnchorA - entry.lock.joint().localAnchorA;
        const float off = entry.body.lockedAxes == Axes::Both ? length(moved) : cross(moved, lock.localAxis);
        if (entry.lock.exists() && std::abs(off) <= smallestRadius * m_scale)
            return;
        entry.lock = {};
        entry.lock.define(lock);
    }

    [[nodiscard]] JointEnd endOf(BodyId id) const {
        if (!id)
            return {};
        const BackendBody& body = m_entries[id.index].body;
        return {.slot = id.index,
                .state = m_simulation->state(id.index),
                .angle = body.motion.pose.angle,
                .center = body.mass.center,
                .inverseMass = body.mass.mass > 0 ? 1 / body.mass.mass : 0,
                .inverseInertia = body.mass.inertia > 0 ? m_scale * m_scale / body.mass.inertia : 0,
                .locked = body.lockedAxes};
    }

    void prepare(Linkage& linkage) {
        if (linkage.exists())
            linkage.prepare(*m_simulation, endOf(linkage.joint().a), endOf(linkage.joint().b), m_scale,
                            m_input->seconds);
    }

    void push(const BodyForce& force) {
        const MassProperties& mass = m_entries[force.body.index].body.mass;
        const float largestForce = mass.mass * largestAcceleration;
        m_simulation->push(
            force.body.index,
            {limited(force.force.x / m_scale, largestForce), limited(force.force.y / m_scale, largestForce)},
            limited(force.torque, mass.inertia * largestAcceleration) / (m_scale * m_scale));
    }

    void prepare(Slot slot) {
        Entry& entry = m_entries[slot];
        if (!entry.exists() || entry.body.type == BodyType::Static)
            return;
        entry.known = m_simulation->state(slot);
        entry.time = 0;
        if (entry.isDynamic() && (entry.body.damping > 0 || entry.body.angularDamping > 0))
            m_simulation->setDamping(slot, entry.body.damping, entry.body.angularDamping, m_input->seconds);
        prepare(entry.lock);
    }

    bool blocks(const Meeting& meeting) override {
        return m_input->filter.blocks(piece(meeting.a), piece(meeting.b), meeting.manifold.normal,
                                      meeting.manifold.depth * m_scale,
                                      std::ranges::binary_search(m_pushed, pairOf(meeting)));
    }

    void met(const Meeting& meeting) override { m_notes.push_back({meeting, noteTime(meeting)}); }

    void metAtStart(const Meeting& meeting) override { m_notes.push_back({meeting}); }

    void pushed(PieceKey a, PieceKey b, float impulse) override { m_notes.push_back({{a, b}, 0, impulse}); }

    /// Box2D does not say when an impact happens, so the time is taken from how far the faster body has come.
    float noteTime(const Meeting& meeting) {
        const State a = m_simulation->state(meeting.a.slot);
        const State b = m_simulation->state(meeting.b.slot);
        const bool aLeads = b.velocity == Vec2{} ? m_entries[meeting.a.slot].body.type != BodyType::Static
                                                 : length(a.velocity) > length(b.velocity);
        const State& now = aLeads ? a : b;
        const Entry& leader = m_entries[aLeads ? meeting.a.slot : meeting.b.slot];
        if (now.center == leader.known.center && now.angle == leader.known.angle)
            return leader.time;
        const float way = length(now.center - leader.known.center);
        const float wayPerStep = length(now.velocity) * m_input->seconds;
        const float time = way < wayPerStep * (1 - leader.time) ? leader.time + way / wayPerStep : 1;
        for (const Slot slot : {meeting.a.slot, meeting.b.slot}) {
            Entry& entry = m_entries[slot];
            if (!entry.isDynamic() || time <= entry.time || time == 1)
                continue;
            entry.known = m_simulation->state(slot);
            entry.time = time;
            m_output->waypoints.push_back({entry.body.motion.body, time, poseOf(entry.body, entry.known)});
        }
        return time;
    }

    /// One contact for each pair of pieces: the meeting that led to their first push, with the impulse of all.
    void reportContacts() {
        std::ranges::stable_sort(m_notes, {}, pairOf);
        m_pushed.clear();
        for (const Note& note : m_notes) {
            if (m_pushed.empty() || m_pushed.back() != pairOf(note)) {
                m_pushed.push_back(pairOf(note));
                m_output->contacts.push_back(contactOf(note));
            }
            Contact& contact = m_output->contacts.back();
            const bool supersedes = note.time > contact.time || note.manifold.depth * m_scale > contact.manifold.depth;
            if (note.manifold.count > 0 && contact.impulse == 0 && supersedes)
                contact = contactOf(note);
            contact.impulse += note.impulse * m_scale;
        }
    }

    [[nodiscard]] Contact contactOf(const Note& meeting) const {
        Manifold manifold = meeting.manifold;
        manifold.depth *= m_scale;
        for (ManifoldPoint& point : manifold.points)
            point = {point.point * m_scale, point.depth * m_scale};
        const BodyPiece& a = piece(meeting.a);
        const BodyPiece& b = piece(meeting.b);
        return {a.body,
                b.body,
                a.part,
                b.part,
                manifold,
                meeting.time,
                0,
                a.material.id.value_or(0),
                b.material.id.value_or(0)};
    }

    [[nodiscard]] bool isStable(const Entry& entry) const {
        if (!entry.isDynamic())
            return true;
        const State state = m_simulation->state(entry.body.motion.body.index);
        return std::isfinite(state.center.x + state.center.y + state.angle + state.velocity.x + state.velocity.y +
                             state.spin);
    }

    /// Stops the bodies whose numbers overflowed, and makes Box2D's world anew, since its joints and contacts hold
    /// those numbers too.
    void recover() {
        m_output->waypoints.clear();
        std::vector<BackendBody> bodies;
        for (Entry& entry : m_entries) {
            BodyMotion& motion = entry.body.motion;
            if (isStable(entry))
                reportMotion(static_cast<Slot>(&entry - m_entries.data()));
            else
                motion = m_output->motions.emplace_back(BodyMotion{motion.body, motion.pose});
            if (entry.exists())
                bodies.push_back(entry.body);
        }
        std::vector<BackendJoint> joints;
        for (const Linkage& linkage : m_linkages)
            if (linkage.exists())
                joints.push_back(linkage.joint());
        clear();
        define(bodies);
        defineJoints(joints);
    }

    void reportMotion(Slot slot) {
        Entry& entry = m_entries[slot];
        if (!entry.isDynamic())
            return;
        const State state = m_simulation->state(slot);
        if (state == entry.known && entry.time == 0)
            return;
        BodyMotion& motion = entry.body.motion;
        motion = {motion.body, poseOf(entry.body, state), state.velocity * m_scale, radians(state.spin)};
        m_output->motions.push_back(motion);
    }

    float m_scale;
    std::unique_ptr<Simulation> m_simulation; // Outlives the joints in the next two.
    std::vector<Entry> m_entries;             // By slot.
    std::vector<Linkage> m_linkages;          // By index of handle.
    std::vector<PiecePair> m_pushed;          // In the last step; sorted.

    // During a step.
    std::vector<Note> m_notes;
    const BackendInput* m_input = nullptr;
    BackendOutput* m_output = nullptr;
};

} // namespace

float dampingRate(float damping, float seconds) {
    constexpr float allLost = 20; // exp(-20) is below a float's precision.
    return std::expm1(std::min(damping * seconds, allLost)) / seconds;
}

} // namespace carom::box2d

std::unique_ptr<carom::Backend> carom::box2dBackend(const Box2dSettings& settings) {
    if (!(settings.pixelsPerMeter >= 1 && settings.pixelsPerMeter <= 1000))
        throw Error{"box2d: pixelsPerMeter must be from 1 to 1000, not " + std::to_string(settings.pixelsPerMeter)};
    return std::make_unique<box2d::Box2dBackend>(settings.pixelsPerMeter);
}

// From the package, since Box2D 2.4.1 calls itself 2.4.0.
std::string carom::box2dVersion() {
    return BOX2D_PACKAGE_VERSION;
}
