/// How active bodies start and end a step, whichever backend moves them in between.
#pragma once

#include "world/state.hpp"

namespace carom::detail {

/// Puts State::active in order of index, and makes room in Core::motions.
void orderActive(Core& core);

/// Sets a body's Motion as if nothing were in its way. It may be called again within a step.
void startMotion(Core& core, std::uint32_t slot);

/// Undoes startMotion() on a step that cannot go on.
void abandonMotions(Core& core);

/// Who applies damping and torque.
enum class Forces : std::uint8_t { Ours, Backend };

/// Moves a body to the end of its Motion, which then holds only that end. Returns whether it is ready to rest.
bool finishMotion(Core& core, std::uint32_t slot, Forces forces);

/// The smallest rectangle around the leaves with these roles, from the body's pivot.
Rect exactBounds(const Body& body, Role roles);

} // namespace carom::detail
