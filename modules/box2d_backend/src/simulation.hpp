/// What the backend needs of Box2D, in metres and radians. Each major version of Box2D has one file behind this.
#pragma once

#include "constraint.hpp"
#include "convex.hpp"

#include <carom/collision/backend.hpp>

namespace carom::box2d {

/// A Box2D body's origin is put at its centre of mass, so kinematic bodies turn about it too.
struct State {
    Vec2 center;
    float angle = 0;
    Vec2 velocity;
    float spin = 0;

    bool operator==(const State&) const = default;
};

/// Bodies are known by the index of their handle.
using Slot = std::uint32_t;

struct PieceKey {
    Slot slot = 0;
    std::uint32_t piece = 0;

    auto operator<=>(const PieceKey&) const = default;
};

struct Collider {
    PieceKey key;
    Convex shape;
    float friction = 0;
    float restitution = 0;
    float tangentSpeed = 0; ///< Of a belt. Box2D counts it the other way round from Material::surfaceSpeed.
    float rollingResistance = 0;
};

struct BodySpec {
    BodyType type = BodyType::Dynamic;
    State state;
    float mass = 0;
    float inertia = 0; ///< 0 for a body that does not turn.
    float gravityScale = 1;
    bool filtered = false;         ///< The listener may change its mind about a contact whose bodies have not moved.
    std::span<Collider> colliders; ///< Box2D points at these for as long as the body lives.
};

struct Meeting {
    PieceKey a;
    PieceKey b;
    Manifold manifold;
};

/// Is asked and told about contacts during a step.
class Listener {
public:
    virtual bool blocks(const Meeting& meeting) = 0;
    /// Two pieces are about to be solved. Simulation::state() gives the bodies as they are at that moment of the step.
    /// A pair may come more than once.
    virtual void met(const Meeting& meeting) = 0;
    /// Two pieces met at the start of the step.
    virtual void metAtStart(const Meeting& meeting) = 0;
    /// Two pieces that met have been solved.
    virtual void pushed(PieceKey a, PieceKey b, float impulse) = 0;

protected:
    ~Listener() = default;
};

class Simulation {
public:
    virtual ~Simulation() = default;

    /// Forgets every body. No Constraint may be left.
    virtual void clear() = 0;
    virtual void add(Slot slot, const BodySpec& spec) = 0;
    virtual void remove(Slot slot) = 0;
    [[nodiscard]] virtual State state(Slot slot) const = 0;
    virtual void setState(Slot slot, const State& state) = 0;
    /// Makes each step of this length multiply speed by exp(-linear * seconds), and spin likewise.
    virtual void setDamping(Slot slot, float linear, float angular, float seconds) = 0;
    /// With no `a`, it joins `b` to the world.
    [[nodiscard]] virtual std::unique_ptr<Constraint> join(std::optional<Slot> a, Slot b) = 0;
    virtual void push(Slot slot, Vec2 force, float torque) = 0;
    virtual void step(float seconds, Vec2 gravity) = 0;
};

[[nodiscard]] std::unique_ptr<Simulation> makeSimulation(Listener& listener);

/// Adds what is particular to this version of Box2D, in pixels.
void addVersionLimits(BackendLimits& limits, float pixelsPerMeter);

/// Box2D divides speed by 1 + rate * seconds. This is the rate at which that equals exponential damping.
[[nodiscard]] float dampingRate(float damping, float seconds);

} // namespace carom::box2d
