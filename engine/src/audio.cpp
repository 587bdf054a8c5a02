#include "messages.hpp"
#include "platform/sfml.hpp"
#include "platform/system.hpp"

#include <carom/core/limits.hpp>
#include <carom/engine/assets.hpp>

#include <SFML/Audio.hpp>

#include <algorithm>

namespace carom {

struct Sound::Data {
    std::vector<std::int16_t> samples;
    unsigned channels = 1;
    unsigned samplesPerSecond = 0;
    mutable std::unique_ptr<sf::SoundBuffer> buffer{}; ///< Made when it is first played, since it needs the device.
};

namespace priv {

/// The audio device and its voices.
class Speaker {
public:
    /// Null if there is no device.
    static std::unique_ptr<Speaker> open() {
        const Hush hush;
        const SfmlLog log;
        auto speaker = std::make_unique<Speaker>();
        if (!log.text().empty())
            speaker.reset();
        return speaker;
    }

    Voice play(const Sound& sound, const Playback& playback, float masterVolume) {
        const auto channel = std::ranges::min_element(m_channels, {}, &Channel::worth);
        const sf::SoundBuffer* buffer = bufferOf(*sound.m_data);
        if (buffer == nullptr || (channel->isPlaying() && channel->playback.loop))
            return {};
        channel->player.emplace(*buffer);
        channel->data = sound.m_data;
        channel->playback = playback;
        channel->serial = ++m_played;
        channel->player->setPitch(playback.pitch);
        channel->setVolume(masterVolume);
        compat::setLooping(*channel->player, playback.loop);
        channel->player->play();
        return {static_cast<std::uint32_t>(channel - m_channels.begin()), channel->serial};
    }

    void stop(Voice voice) {
        if (voice.index < m_channels.size() && m_channels[voice.index].serial == voice.generation)
            m_channels[voice.index].player.reset();
    }

    void setVolume(float masterVolume) {
        for (Channel& channel : m_channels)
            channel.setVolume(masterVolume);
    }

private:
    struct Channel {
        std::shared_ptr<const Sound::Data> data;
        std::optional<sf::Sound> player;
        Playback playback;
        std::uint32_t serial = 0;

        [[nodiscard]] bool isPlaying() const { return player && player->getStatus() == sf::Sound::Status::Playing; }
        /// The lowest is the first to make way.
        [[nodiscard]] std::tuple<bool, bool, std::uint32_t> worth() const {
            return {isPlaying(), playback.loop, serial};
        }
        void setVolume(float masterVolume) {
            if (player)
                player->setVolume(100 * playback.volume * masterVolume);
        }
    };

    static const sf::SoundBuffer* bufferOf(const Sound::Data& data) {
        if (!data.buffer) {
            auto buffer = std::make_unique<sf::SoundBuffer>();
            if (compat::loadSamples(*buffer, data.samples, data.channels, data.samplesPerSecond))
                data.buffer = std::move(buffer);
        }
        return data.buffer.get();
    }

    sf::SoundBuffer m_silence;
    sf::Sound m_keepsDeviceOpen{m_silence};
    std::array<Channel, 32> m_channels;
    std::uint32_t m_played = 0;
};

} // namespace priv

Sound::Sound(std::shared_ptr<const Data> data) : m_data(std::move(data)) {}

Sound::Sound(std::span<const std::int16_t> samples, unsigned samplesPerSecond)
    : Sound(std::make_shared<const Data>(Data{{samples.begin(), samples.end()}, 1, samplesPerSecond})) {
    if (samples.empty() || samplesPerSecond == 0)
        throw Error("a sound needs samples, and a rate above 0");
}

Sound Sound::load(const std::string& path) {
    const std::string bytes = priv::fileBytes(path);
    const priv::SfmlLog log;
    sf::InputSoundFile file;
    if (bytes.empty() || !file.openFromMemory(bytes.data(), bytes.size()))
        throw Error(path + ": this is not a WAV, Ogg Vorbis or FLAC file, or it is damaged");
    priv::checkRange(path + ": the number of channels", file.getChannelCount(), 1, 2);
    priv::checkRange(path + ": the number of samples", static_cast<double>(file.getSampleCount()), 1,
                     limits::soundSamples);
    Data data{std::vector<std::int16_t>(file.getSampleCount()), file.getChannelCount(), file.getSampleRate()};
    data.samples.resize(file.read(data.samples.data(), data.samples.size()));
    if (data.samples.empty() || data.samplesPerSecond == 0)
        throw Error(path + ": the file holds no sound");
    return Sound{std::make_shared<const Data>(std::move(data))};
}

float Sound::seconds() const {
    return static_cast<float>(m_data->samples.size()) / static_cast<float>(m_data->channels * m_data->samplesPerSecond);
}

Audio::Audio(Assets& assets) : m_assets(assets) {}

Audio::~Audio() = default;

Voice Audio::play(const Sound& sound, const Playback& playback) {
    priv::checkRange("a sound's volume", playback.volume, 0, 1);
    priv::checkRange("a sound's pitch", playback.pitch, 0.001, 1000);
    return m_speaker ? m_speaker->play(sound, playback, m_volume) : Voice{};
}

Voice Audio::play(std::string_view asset, const Playback& playback) {
    return play(m_assets.sound(asset), playback);
}

void Audio::stop(Voice voice) {
    if (m_speaker)
        m_speaker->stop(voice);
}

void Audio::setVolume(float volume) {
    priv::checkRange("the volume", volume, 0, 1);
    m_volume = volume;
    if (m_speaker)
        m_speaker->setVolume(volume);
}

void Audio::open() {
    m_speaker = priv::Speaker::open();
}

void Audio::close() {
    m_speaker.reset();
}

} // namespace carom
