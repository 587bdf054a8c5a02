/// How active bodies start and end a step, whichever backend moves them in between.
#pragma once

#include "world/core.hpp"

namespace carom::detail {

/// Puts State::active in order of index, and makes room in Core::motions.
void orderActive(Core& core);

/// Sets the Motion of the bodies in some slots as if nothing were in their way. It may be called again within a step.
void startMotions(Core& core, Range slots);

/// Undoes startMotions() on a step that cannot go on.
void abandonMotions(Core& core);

/// Who applies damping and torque.
enum class Forces : std::uint8_t { Ours, Backend };

/// Moves the bodies in some slots to the end of their Motion, whose offset and turn become those of that end. Appends
/// those that are ready to rest.
void finishMotions(Core& core, Range slots, Forces forces, std::vector<std::uint32_t>& sleepCandidates);

/// The smallest rectangle around the leaves with these roles, from the body's pivot.
Rect exactBounds(const Body& body, Role roles);

} // namespace carom::detail
