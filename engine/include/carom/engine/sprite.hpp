/// Sprites and their animation.
#pragma once

#include <carom/engine/scene.hpp>
#include <carom/engine/texture.hpp>

namespace carom {

struct SfmlEffect;

/// One picture of a SpriteSheet.
struct SpriteFrame {
    Rect source;           ///< The pixels of the texture to draw.
    Vec2 offset{};         ///< Where their top left goes, in the object's pixels.
    float duration = 0.1F; ///< Seconds; above 0.
};

/// A named run of frames.
struct SpriteClip {
    std::string name;                ///< For Sprite::play.
    std::vector<std::size_t> frames; ///< In the order shown; one may recur.
    bool loop = true;                ///< If false, it stops on its final frame.
};

/// A texture cut into frames. It is immutable, and copies share it.
class SpriteSheet {
public:
    /// One frame: the whole texture.
    SpriteSheet(const Texture& texture);
    /// `size` is that of an untrimmed frame, in px. Throws Error if there is no frame, for a bad duration, and for a
    /// clip that is empty or names a frame that is not there.
    SpriteSheet(const Texture& texture, Vec2 size, std::vector<SpriteFrame> frames, std::vector<SpriteClip> clips = {});
    /// Frames of one size and duration, row by row. Throws Error unless whole frames fill the texture.
    [[nodiscard]] static SpriteSheet grid(const Texture& texture, Vec2 frameSize, float duration = 0.1F,
                                          std::vector<SpriteClip> clips = {});

    // References are valid while any copy of this sheet lives.

    /// The picture that holds all the frames.
    [[nodiscard]] const Texture& texture() const;
    /// The width and height of an untrimmed frame, in px.
    [[nodiscard]] Vec2 size() const;
    /// All its frames, in order.
    [[nodiscard]] const std::vector<SpriteFrame>& frames() const;
    /// "" is all frames in a loop. Throws Error, listing the clips, for an unknown name.
    [[nodiscard]] const SpriteClip& clip(std::string_view name) const;
    /// Whether clip() would find it.
    [[nodiscard]] bool hasClip(std::string_view name) const;

private:
    struct Data;
    std::shared_ptr<const Data> m_data;
};

/// Draws a picture whose pixels are its object's local coordinates. A new sprite loops through all its frames.
class Sprite final : public Component {
public:
    /// Shows the picture or animation that Assets::sheet finds under this name.
    Sprite(Object object, std::string_view asset);
    /// Shows a sheet, or a texture, that the game has made or loaded itself.
    Sprite(Object object, SpriteSheet sheet);

    /// The frames that it shows.
    [[nodiscard]] const SpriteSheet& sheet() const { return m_state.sheet; }
    /// Carries on from the same place in the clip of the same name, as far as the new sheet has them. If the object's
    /// hitbox is animated, give it one with as many frames before the next step.
    Sprite& setSheet(const SpriteSheet& sheet);
    /// Of one frame, in px.
    [[nodiscard]] Vec2 size() const { return sheet().size(); }
    /// Puts the object's origin in the middle of the picture.
    Sprite& centerOrigin();

    /// Multiplies the picture's colours.
    [[nodiscard]] Color color() const { return m_state.color; }
    /// Sets color().
    Sprite& setColor(Color color);
    /// Draws it with any of SFML's blend modes and a shader. See <carom/engine/sfml.hpp>; `{}` takes both away.
    Sprite& setEffect(const SfmlEffect& effect);

    /// Starts a clip, unless it is already playing. An unknown name is an Error that lists the known ones.
    Sprite& play(std::string_view clip);
    /// Starts a clip from its beginning, whatever was playing.
    Sprite& restart(std::string_view clip);
    /// The name of the last clip started.
    [[nodiscard]] const std::string& clip() const { return m_state.clip->name; }
    /// False once a clip that does not loop has ended, and after setFrame().
    [[nodiscard]] bool isPlaying() const { return m_state.playing; }
    /// How fast clips run: 1 by default. An Error unless it is from 0 to 1000.
    Sprite& setSpeed(float speed);

    /// The number of the frame that it shows, from 0.
    [[nodiscard]] std::size_t frame() const { return m_state.frame; }
    /// Shows one frame and stops any clip. An Error for a frame that the sheet does not have.
    Sprite& setFrame(std::size_t frame);

private:
    struct State {
        SpriteSheet sheet;
        const SpriteClip* clip = nullptr;
        std::size_t place = 0; ///< In the clip's frames.
        std::size_t frame = 0;
        double shown = 0; ///< Seconds on this frame.
        float speed = 1;
        Color color{};
        bool playing = true;
        std::shared_ptr<const SfmlEffect> effect{};
    };

    void added() override;
    void update(float seconds) override;
    void draw(Canvas& canvas) override;
    [[nodiscard]] std::any save() const override;
    void restore(const std::any& state) override;
    void show(std::size_t frame);

    State m_state;
};

} // namespace carom
