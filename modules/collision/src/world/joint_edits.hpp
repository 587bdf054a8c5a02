/// Changes to joints that keep the rest of the state in step with them.
#pragma once

#include "world/edits.hpp"

namespace carom::detail {

/// Checks the handle.
std::uint32_t indexOf(const State& state, JointId id);
std::string jointLabelOf(const State& state, std::uint32_t joint);

/// Runs `action()`, and puts the name of the joint that `def` would make before any Error that it throws.
template <typename Action>
auto onNewJoint(const JointDef& def, const Action& action) {
    try {
        return action();
    } catch (const Error& error) {
        throw Error((def.name.empty() ? "new joint" : "joint " + inQuotes(def.name)) + ": " + error.what());
    }
}

/// Like checkJoint(), but the message does not name the joint.
void checkJointDef(const JointDef& def);

/// Throws any Error that making this joint could give.
void checkNewJoint(const State& state, BodyId a, BodyId b, const JointDef& def);
/// Call checkNewJoint() first.
JointId createJoint(Core& core, BodyId a, BodyId b, const JointDef& def);
void removeJoint(Core& core, std::uint32_t joint);
/// A definition with only the type and what World's setters can change: limits, motor, spring, target and strength.
JointDef optionsOf(const Joint& joint);
/// The reverse, for a definition that has been checked.
void setOptions(Joint& joint, const JointDef& def);
/// Wakes a joint's dynamic bodies, and marks it as changed for a backend.
void changeJoint(Core& core, std::uint32_t joint);
/// Call when a body changes its type, or is switched off or on: its joints lose their loads, and their bodies wake.
void restartJoints(Core& core, std::uint32_t body);

/// The joint as it is now. It has no name, so that making it allocates nothing.
JointDef jointDefOf(const State& state, std::uint32_t joint);
JointState jointStateOf(const State& state, std::uint32_t joint);

/// Adds a scene's joints to a world that holds just the scene's bodies, which are `bodies`.
void createJoints(Core& core, std::span<const SceneJoint> joints, std::span<const BodyId> bodies);
/// The reverse: every joint, between places in `bodies`, which is sorted and has all but the walls.
std::vector<SceneJoint> sceneJointsOf(const State& state, std::span<const BodyId> bodies);

} // namespace carom::detail
