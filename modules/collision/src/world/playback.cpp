#include "world/playback.hpp"

#include "geometry/check.hpp"
#include "model/tolerances.hpp"

namespace carom::detail {

Playback startPlayback(const Animation* animation, std::string_view name) {
    if (name.empty())
        return {};
    const std::span<const Clip> clips = animation != nullptr ? std::span{animation->clips} : std::span<const Clip>{};
    const auto clip = std::ranges::find(clips, name, &Clip::name);
    if (clip == clips.end()) {
        std::vector<std::string> names;
        for (const Clip& known : clips)
            names.push_back(known.name);
        throw Error("there is no clip " + inQuotes(name) + "; the clips are " + listed(names));
    }
    const bool backwards =
        clip->direction == ClipDirection::Reverse || clip->direction == ClipDirection::PingPongReverse;
    return {static_cast<std::uint32_t>(clip - clips.begin()),
            static_cast<std::uint32_t>(backwards ? clip->last : clip->first), 0, backwards};
}

bool isFrameOver(const Animation& animation, const Playback& playback) {
    return playback.seconds >= animation.frames[playback.frame].duration * tolerance::nearlyOver;
}

bool goToNextFrame(const Animation& animation, Playback& playback) {
    const Clip all{{}, 0, animation.frames.size() - 1};
    const Clip& clip = playback.clip != none ? animation.clips[playback.clip] : all;
    const bool bounces = clip.direction == ClipDirection::PingPong || clip.direction == ClipDirection::PingPongReverse;
    playback.seconds -= animation.frames[playback.frame].duration;
    if (playback.frame == (playback.backwards ? clip.first : clip.last)) {
        if (clip.repeat != 0 && ++playback.passes >= clip.repeat)
            return false;
        if (!bounces || clip.first == clip.last) {
            playback.frame = static_cast<std::uint32_t>(playback.backwards ? clip.last : clip.first);
            return true;
        }
        playback.backwards = !playback.backwards;
    }
    playback.frame = playback.backwards ? playback.frame - 1 : playback.frame + 1;
    return true;
}

} // namespace carom::detail
