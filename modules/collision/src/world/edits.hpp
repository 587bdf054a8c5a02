/// Changes to one body that keep the rest of the state in step with it. They take a body's index.
#pragma once

#include "geometry/check.hpp"
#include "world/core.hpp"

namespace carom::detail {

[[noreturn]] void refuseHandle(const State& state, BodyId id);
/// Throws the error again, with the body's name before it.
[[noreturn]] void blameBody(const State& state, std::uint32_t body, const Error& error);
std::string labelOf(const State& state, std::uint32_t body);

[[noreturn]] void refuseChange();
[[noreturn]] void refuseWalls();

inline void checkChangeable(const State& state) {
    if (state.inPredicate) [[unlikely]]
        refuseChange();
}

inline std::uint32_t indexOf(const State& state, BodyId id) {
    if (!state.contains(id)) [[unlikely]]
        refuseHandle(state, id);
    return id.index;
}

/// Runs `action(index)`, and puts the body's name before any Error that it throws.
template <typename Action>
inline auto onBody(const State& state, BodyId id, const Action& action) {
    const std::uint32_t index = indexOf(state, id);
    try {
        return action(index);
    } catch (const Error& error) {
        blameBody(state, index, error);
    }
}

/// The same for what may not be done to the walls.
template <typename Action>
inline auto onOwnBody(const State& state, BodyId id, const Action& action) {
    return onBody(state, id, [&](std::uint32_t index) {
        checkChangeable(state);
        if (id == state.wallsBody) [[unlikely]]
            refuseWalls();
        return action(index);
    });
}

/// Makes a body active, for a call that leaves its contacts as they are.
inline Body& rouse(Core& core, std::uint32_t index) {
    checkChangeable(core.state);
    Body& body = core.state.bodies[index];
    if (body.slot == none)
        core.activate(index);
    return body;
}

/// Makes a body active, and marks it as changed.
inline Body& change(Core& core, std::uint32_t index) {
    Body& body = rouse(core, index);
    body.mark(Change::Edited);
    return body;
}

/// Call before a body's solids or fields change or leave their place, so that what they hold up wakes.
void vacate(Core& core, std::uint32_t body);
/// Where the bodies that sleep on a body found it: for one that moveTo() has put elsewhere, where the last step left
/// it.
Frame steppedFrame(const State& state, std::uint32_t body);

void checkDynamicHitbox(BodyType type, const Hitbox& hitbox);
void checkMotion(BodyType type, Vec2 velocity, Angle spin);

inline void checkMass(float mass) {
    checkRange("mass", mass, limits::smallestMass, limits::largestMass);
}

inline void checkFriction(float friction) {
    checkRange("friction", friction, 0, limits::friction);
}

inline void checkRestitution(float restitution) {
    checkRange("restitution", restitution, 0, 1);
}

inline void checkDamping(float damping) {
    checkRange("damping", damping, 0, std::numeric_limits<float>::max());
}

inline void checkAngularDamping(float damping) {
    checkRange("angular damping", damping, 0, std::numeric_limits<float>::max());
}

inline void checkTopSpeed(float speed) {
    checkRange("top speed", speed, 0, limits::speed);
}

inline void checkImpactSpeed(float speed) {
    checkRange("impact speed", speed, 0, limits::speed);
}

inline void checkGravityScale(float scale) {
    checkRange("gravity scale", scale, -limits::gravityScale, limits::gravityScale);
}

inline void checkHitRules(const HitRules& rules) {
    checkRange("hit interval", rules.interval, 0, std::numeric_limits<float>::max());
}

/// A form that is ready to be given to a body.
struct BodyForm {
    std::shared_ptr<Form> shared;
    float extraRadius = 0; ///< See FormCache::plainRadius.
};

BodyForm formFor(Core& core, const Hitbox& hitbox, const Transform& map);
inline std::vector<PartEdit> editsOf(const Form& form) {
    return {form.edits().begin(), form.edits().end()};
}
/// A body's edits, with the poses of its parts worked in.
std::vector<PartEdit> editsWithPoses(const State& state, std::uint32_t body);
/// A body's hitbox, with all changes to its parts and tiles worked in.
Hitbox bakedHitbox(const Core& core, std::uint32_t body);
/// A form of the body's own, unless there is nothing to set it apart from the shared one.
BodyForm editedForm(Core& core, std::uint32_t body, const Transform& map, std::vector<PartEdit> edits);
/// Gives a body another form, and shows its current frame.
void setForm(Core& core, std::uint32_t body, BodyForm form);
void showFrame(Core& core, std::uint32_t body, std::uint32_t frame);
/// The same for a frame that an animation passes through. It strikes in the next step, whatever is shown after it.
void advanceFrame(Core& core, std::uint32_t body, std::uint32_t frame);
/// Call before a body stops showing its frame, in case advanceFrame() has promised it a step.
void leaveFrame(State& state, std::uint32_t body);
/// Call before a body loses its hitbox. It also loses its poses.
void leaveHitbox(Core& core, std::uint32_t body);
/// Poses a part that has tiles. That builds the body's tree again, and gives the tiles no velocity.
void poseTiles(Core& core, std::uint32_t body, PartRef part, const Pose& pose);
/// The place of a part's first node in Tree::partFrames. An Error if the body's frame lacks the part.
std::uint32_t boneOf(const State& state, std::uint32_t body, PartRef part);
/// Remembers the tree that the body has now, if the next step must sweep its parts from there.
void rememberPose(Core& core, std::uint32_t body);
void forgetPose(State& state, std::uint32_t body);
void setPlaying(State& state, Body& body, bool playing);
/// After a change of tree, type or Report.
void updateTraits(State& state, Body& body);
/// After a change of owner or group.
void updateRefusals(Body& body, const Details& details);
/// Adds one reason for which two bodies pass through each other, such as a joint, and wakes them.
void holdIgnoredPair(Core& core, std::uint32_t a, std::uint32_t b);
/// Takes back one call of holdIgnoredPair(). It need not be called for a body that is being destroyed.
void releaseIgnoredPair(Core& core, std::uint32_t a, std::uint32_t b);

/// Of the body's Solid leaves as they are now, in its frame.
MassProperties measureMass(const Core& core, std::uint32_t body, const MassProperties& ofArea);
/// Sets what follows from Details::mass, the pivot and the tree: the inverse masses, the locks and the lever.
void applyMass(Body& body, const Details& details);
/// Sets the pivot and the inverse masses from Details::mass, which is first measured if it is 0 and needed.
void updateMass(Core& core, std::uint32_t body);
/// Makes the mass follow the Solid leaves as they are now.
void remeasureMass(Core& core, std::uint32_t body);

inline void checkPivot(const std::optional<Vec2>& pivot) {
    checkVector("pivot", pivot.value_or(Vec2{}));
}

/// A new swing for the Hit parts inside `part`.
void rearm(State& state, std::uint32_t body, PartRef part);

BodyId createBody(Core& core, const BodyDef& def);
/// Takes a body out of the step and the indices, and wakes what it held.
void switchOff(Core& core, std::uint32_t body);
void destroyBody(Core& core, std::uint32_t body);

} // namespace carom::detail
