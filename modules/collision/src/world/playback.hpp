/// Running an animated hitbox's clips.
#pragma once

#include "model/body.hpp"

namespace carom::detail {

/// `animation` may be null if `clip` is empty. Throws Error, listing the clips, for one that does not exist.
Playback startPlayback(const Animation* animation, std::string_view clip);

bool isFrameOver(const Animation& animation, const Playback& playback);
/// Returns false, and stays on the frame, once the clip has run out.
bool goToNextFrame(const Animation& animation, Playback& playback);

} // namespace carom::detail
