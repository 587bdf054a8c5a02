/// Running an animated hitbox's clips.
#pragma once

#include "model/body.hpp"

namespace carom::detail {

/// `animation` may be null if `clip` is empty. Throws Error, listing the clips, for one that does not exist.
Playback startPlayback(const Animation* animation, std::string_view clip);

/// Goes on to the frame that is due. Returns false once the clip has run out.
bool catchUp(const Animation& animation, Playback& playback);

} // namespace carom::detail
