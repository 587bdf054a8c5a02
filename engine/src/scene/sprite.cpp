#include "messages.hpp"

#include <carom/engine/sfml.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace carom {

struct SpriteSheet::Data {
    Texture texture;
    Vec2 size;
    std::vector<SpriteFrame> frames;
    std::vector<SpriteClip> clips;
    SpriteClip all;
};

namespace {

void checkFrame(const std::string& what, std::size_t frame, std::size_t count) {
    if (frame >= count)
        throw Error(what + " has no frame " + std::to_string(frame) + "; the sheet's frames are 0 to " +
                    std::to_string(count - 1));
}

} // namespace

SpriteSheet::SpriteSheet(const Texture& texture) : SpriteSheet(texture, texture.size(), {{{{}, texture.size()}}}) {}

SpriteSheet::SpriteSheet(const Texture& texture, Vec2 size, std::vector<SpriteFrame> frames,
                         std::vector<SpriteClip> clips) {
    if (frames.empty())
        throw Error("a sprite sheet needs at least one frame");
    for (const SpriteFrame& frame : frames)
        priv::checkRange("a frame's duration", frame.duration, std::numeric_limits<float>::min(),
                         std::numeric_limits<float>::max());
    for (const SpriteClip& clip : clips) {
        if (clip.frames.empty())
            throw Error("clip " + priv::inQuotes(clip.name) + " has no frames");
        checkFrame("clip " + priv::inQuotes(clip.name), std::ranges::max(clip.frames), frames.size());
    }
    SpriteClip all{{}, std::vector<std::size_t>(frames.size())};
    std::iota(all.frames.begin(), all.frames.end(), std::size_t{0});
    m_data = std::make_shared<const Data>(Data{texture, size, std::move(frames), std::move(clips), std::move(all)});
}

SpriteSheet SpriteSheet::grid(const Texture& texture, Vec2 frameSize, float duration, std::vector<SpriteClip> clips) {
    const Vec2 whole = texture.size();
    priv::checkRange("a frame's width", frameSize.x, 1, whole.x);
    priv::checkRange("a frame's height", frameSize.y, 1, whole.y);
    if (std::fmod(whole.x, frameSize.x) != 0 || std::fmod(whole.y, frameSize.y) != 0)
        throw Error("whole frames of that size do not fill a texture of " + std::to_string(texture.image().width) +
                    " by " + std::to_string(texture.image().height));
    std::vector<SpriteFrame> frames;
    for (Vec2 corner; corner.y < whole.y; corner.y += frameSize.y)
        for (corner.x = 0; corner.x < whole.x; corner.x += frameSize.x)
            frames.push_back({{corner, corner + frameSize}, {}, duration});
    return {texture, frameSize, std::move(frames), std::move(clips)};
}

const Texture& SpriteSheet::texture() const {
    return m_data->texture;
}

Vec2 SpriteSheet::size() const {
    return m_data->size;
}

const std::vector<SpriteFrame>& SpriteSheet::frames() const {
    return m_data->frames;
}

const SpriteClip& SpriteSheet::clip(std::string_view name) const {
    if (name.empty())
        return m_data->all;
    if (const auto found = std::ranges::find(m_data->clips, name, &SpriteClip::name); found != m_data->clips.end())
        return *found;
    std::string known;
    for (const SpriteClip& other : m_data->clips)
        priv::appendItem(known, priv::inQuotes(other.name));
    throw Error("there is no clip " + priv::inQuotes(name) +
                (known.empty() ? "; the sheet has no clips" : "; the clips are " + known));
}

bool SpriteSheet::hasClip(std::string_view name) const {
    return name.empty() || std::ranges::find(m_data->clips, name, &SpriteClip::name) != m_data->clips.end();
}

Sprite::Sprite(Object object, std::string_view asset) : Sprite(object, object.engine().assets().sheet(asset)) {}

Sprite::Sprite(Object object, SpriteSheet sheet) : Component(object), m_state{std::move(sheet)} {
    m_state.clip = &m_state.sheet.clip({});
}

Sprite& Sprite::setSheet(const SpriteSheet& sheet) {
    const SpriteClip& clip = sheet.clip(sheet.hasClip(m_state.clip->name) ? m_state.clip->name : "");
    m_state.sheet = sheet;
    m_state.clip = &clip;
    m_state.place = std::min(m_state.place, clip.frames.size() - 1);
    m_state.frame = m_state.playing ? clip.frames[m_state.place] : std::min(m_state.frame, sheet.frames().size() - 1);
    return *this;
}

Sprite& Sprite::centerOrigin() {
    object().setOrigin(size() / 2);
    return *this;
}

Sprite& Sprite::setColor(Color color) {
    m_state.color = color;
    return *this;
}

Sprite& Sprite::setEffect(const SfmlEffect& effect) {
    m_state.effect = std::make_shared<const SfmlEffect>(effect);
    return *this;
}

Sprite& Sprite::play(std::string_view clip) {
    return m_state.playing && m_state.clip->name == clip ? *this : restart(clip);
}

Sprite& Sprite::restart(std::string_view clip) {
    m_state.clip = &m_state.sheet.clip(clip);
    m_state.place = 0;
    m_state.frame = m_state.clip->frames.front();
    m_state.shown = 0;
    m_state.playing = true;
    announce(Change::Clip);
    return *this;
}

Sprite& Sprite::setSpeed(float speed) {
    priv::checkRange("a sprite's speed", speed, 0, 1000);
    m_state.speed = speed;
    return *this;
}

Sprite& Sprite::setFrame(std::size_t frame) {
    checkFrame("the sprite", frame, m_state.sheet.frames().size());
    m_state.playing = false;
    show(frame);
    return *this;
}

void Sprite::show(std::size_t frame) {
    if (frame == m_state.frame)
        return;
    m_state.frame = frame;
    announce(Change::Frame);
}

void Sprite::added() {
    announce(Change::Frame);
}

void Sprite::update(float seconds) {
    constexpr int mostFrames = 4096;  // In one step. Durations may be tiny.
    constexpr double early = 0.99999; // Six steps of 1/60 s fill a frame of 0.1 s, however they were rounded.
    if (!m_state.playing || seconds == 0)
        return;
    for (int passed = 0; m_state.playing; ++passed) {
        const std::vector<std::size_t>& order = m_state.clip->frames;
        const double duration = sheet().frames()[order[m_state.place]].duration;
        if (m_state.shown < duration * early)
            break;
        m_state.shown = passed < mostFrames ? m_state.shown - duration : 0;
        m_state.playing = m_state.clip->loop || m_state.place + 1 < order.size();
        if (m_state.playing)
            m_state.place = (m_state.place + 1) % order.size();
        // Also a frame that is never drawn, since a collider must strike with it.
        show(order[m_state.place]);
    }
    // This step's time counts from the next one, so that a clip's first frame is never skipped.
    m_state.shown += seconds * m_state.speed;
}

void Sprite::draw(Canvas& canvas) {
    // The copy keeps the effect alive if its own function replaces it.
    if (const std::shared_ptr<const SfmlEffect> effect = m_state.effect)
        canvas.setEffect(*effect);
    const SpriteFrame& shown = m_state.sheet.frames()[m_state.frame];
    const Transform placed = object().transform(canvas) * Transform{.translation = shown.offset};
    canvas.image(m_state.sheet.texture(), shown.source, placed, m_state.color);
}

std::any Sprite::save() const {
    return m_state;
}

void Sprite::restore(const std::any& state) {
    m_state = std::any_cast<const State&>(state);
}

} // namespace carom
