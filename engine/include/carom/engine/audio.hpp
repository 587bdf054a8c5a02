/// Sound. With no audio device, and while no window is open, everything works and nothing is heard or printed.
#pragma once

#include <carom/core/handle.hpp>

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace carom {

class Assets;

namespace priv {
class Speaker;
} // namespace priv

/// Samples to play. Copies share them.
class Sound {
public:
    /// One channel. Throws Error if there are no samples, or the rate is 0.
    Sound(std::span<const std::int16_t> samples, unsigned samplesPerSecond);
    /// Reads a mono or stereo WAV, Ogg or FLAC file. The path is UTF-8. Throws Error, naming the file, if it cannot.
    [[nodiscard]] static Sound load(const std::string& path);

    /// How long it lasts at its normal pitch.
    [[nodiscard]] float seconds() const;

private:
    friend class priv::Speaker;
    struct Data;
    explicit Sound(std::shared_ptr<const Data> data);
    std::shared_ptr<const Data> m_data;
};

/// How a sound is played.
struct Playback {
    float volume = 1;  ///< 0 to 1.
    float pitch = 1;   ///< 0.001 to 1000; 2 is an octave up, and twice as fast.
    bool loop = false; ///< If true, it repeats until it is stopped.
};

/// Names a sound while it plays, so that it can be stopped.
using Voice = Handle<struct VoiceTag>;

/// Plays up to 32 sounds at once. One more takes the place of the oldest that does not loop.
class Audio {
public:
    /// The Engine makes one: see Engine::audio.
    explicit Audio(Assets& assets);
    ~Audio();

    /// The handle is null if nothing can be heard. Throws Error for a volume or pitch out of range.
    Voice play(const Sound& sound, const Playback& playback = {});
    /// The same for the sound that Assets::sound finds under this name.
    Voice play(std::string_view asset, const Playback& playback = {});
    /// Stops a sound. It does nothing if that has ended.
    void stop(Voice voice);

    /// Of everything, from 0 to 1; any other is an Error.
    [[nodiscard]] float volume() const { return m_volume; }
    /// Sets volume().
    void setVolume(float volume);

private:
    friend class Engine;
    void open();
    void close();

    Assets& m_assets;
    std::unique_ptr<priv::Speaker> m_speaker;
    float m_volume = 1;
};

} // namespace carom
