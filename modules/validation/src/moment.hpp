#pragma once

#include <carom/collision/world.hpp>

#include <map>

namespace carom::validation {

/// A body at the start of a step.
struct BodyState {
    BodyId id;
    BodyDef def;         ///< An animation stands still on its present frame.
    MassProperties mass; ///< The centre is in the world.
    Rect bounds;
    Vec2 acceleration;
    float reach = 0; ///< px: nothing of it is further from its centre of mass.
    bool jointed = false;
    std::vector<BodyId> fields{}; ///< The bodies whose fields may act on it.

    /// A body that is switched off is not.
    [[nodiscard]] bool isDynamic() const { return def.type == BodyType::Dynamic && def.enabled; }
    /// Whether anything but gravity, damping and contacts may change its velocity.
    [[nodiscard]] bool isSteered() const { return jointed || !fields.empty() || def.topSpeed; }
    [[nodiscard]] float angularDamping() const { return def.angularDamping.value_or(def.damping); }
    [[nodiscard]] Vec2 velocityAt(Vec2 point) const;
    /// px: the furthest that any of it gets in this time, if nothing is in the way.
    [[nodiscard]] float travel(float seconds) const;
    /// The move that takes its pieces to where they are after this time, if nothing is in the way.
    [[nodiscard]] Pose flight(float seconds) const;
};

/// The lower handle comes first.
using BodyPair = std::pair<BodyId, BodyId>;

/// A joint at the start of a step.
struct JointMoment {
    JointState state; ///< A joint to the walls is one to the world.
    JointDef def;
};

/// A joint's type and what can be set while it runs, without the point at which it breaks.
[[nodiscard]] JointDef optionsOf(const JointDef& def);

/// The other bodies that have a field within `range` px of a body's bounds.
[[nodiscard]] std::vector<BodyId> fieldsNear(const World& world, BodyId body, float range);

/// The state from which both backends take a step. The world must not change while this lives.
class Moment {
public:
    Moment(const World& world, float seconds);

    [[nodiscard]] const World& world() const { return m_world; }
    [[nodiscard]] float seconds() const { return m_seconds; }
    /// Without the walls.
    [[nodiscard]] std::span<const BodyState> bodies() const;
    /// Any body, or the walls.
    [[nodiscard]] const BodyState& operator[](BodyId body) const { return m_states[m_places[body.index]]; }
    [[nodiscard]] std::span<const JointMoment> joints() const { return m_joints; }
    /// Sorted.
    [[nodiscard]] std::span<const BodyPair> ignoredPairs() const { return m_ignoredPairs; }
    /// Whether the World will put this body back inside its walls, whatever the backend.
    [[nodiscard]] bool isInWall(BodyId body) const;

private:
    void add(BodyId body, BodyDef def);
    void add(JointId joint, JointDef def);
    void findFields();

    const World& m_world;
    float m_seconds;
    std::vector<BodyState> m_states;
    std::vector<std::size_t> m_places; // In m_states, by index of handle.
    std::vector<JointMoment> m_joints;
    std::vector<BodyPair> m_ignoredPairs;
};

/// What one backend made of a Moment, in the handles of the Moment's world.
struct Outcome {
    struct Body {
        Vec2 center;
        Angle angle;
        Vec2 velocity;
        Angle spin;
        std::vector<BodyId> partners{}; ///< The bodies with which it has contacts.
    };

    std::string backend;
    BackendLimits limits;
    bool held = false;                                   ///< See Counters::heldBodies.
    std::vector<Body> bodies{};                          ///< By index of handle.
    std::map<BodyPair, std::vector<Contact>> contacts{}; ///< Each runs from the pair's first body to its second.

    /// For a backend that finds impacts late and may owe one: the pairs that it has after a further step, in order.
    std::optional<std::vector<BodyPair>> pairsLater{};

    [[nodiscard]] const Body& operator[](BodyId body) const { return bodies[body.index]; }
    [[nodiscard]] std::span<const Contact> between(BodyPair pair) const;
};

/// One step, taken by both backends.
struct Step {
    const Moment& start;
    std::array<Outcome, 2> outcomes; ///< The subject's, then the reference's.

    [[nodiscard]] float skin() const { return outcomes[0].limits.skin + outcomes[1].limits.skin; }
    /// Those that have a contact on either backend, in order.
    [[nodiscard]] std::vector<BodyPair> pairs() const;
};

/// Whether a backend would slow a body that moves like this.
[[nodiscard]] bool isCapped(const BackendLimits& limits, float speed, Angle spin, float seconds);

[[nodiscard]] Rect grown(const Rect& rect, float margin);

/// The part of a rectangle that a World can be asked about.
[[nodiscard]] Rect withinLimits(const Rect& rect);

/// px: what rounding to floats may do to a position this far out.
[[nodiscard]] float roundingAt(Vec2 point);

} // namespace carom::validation
