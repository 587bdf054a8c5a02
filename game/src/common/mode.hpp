/// What the arcade and the playgrounds have in common.
#pragma once

#include "common/particles.hpp"

#include <carom/collision_plugin/collision_module.hpp>

namespace game {

/// What a mode is given. The scene and the world are empty at first, and are emptied again when the mode ends.
struct Stage {
    Engine& engine;
    CollisionModule& collision;
    Particles& particles;
    Random random;
    bool autoplay = false; ///< The mode plays itself, and leaves the input alone.
    bool silent = false;
    int firstWave = 1; ///< Of the arcade.

    [[nodiscard]] World& world() const { return collision.world(); }
    [[nodiscard]] const Input& input() const { return engine.input(); }

    /// An object with a picture that turns about its middle.
    Object spawn(std::string name, std::string_view picture, Vec2 position, Angle angle = {}) const {
        const Object object = engine.scene().spawn(std::move(name), position, angle);
        object.add<Sprite>(picture).centerOrigin();
        return object;
    }

    void play(std::string_view sound, float volume = 1, float pitch = 1) const {
        if (!silent)
            engine.audio().play("sounds/" + std::string{sound} + ".wav", {.volume = volume, .pitch = pitch});
    }

    /// Where WASD, the left stick and the D-pad point; at most 1 long.
    [[nodiscard]] Vec2 steering() const {
        const Vec2 sum = Vec2{input().axis(Key::A, Key::D), input().axis(Key::W, Key::S)} + input().stick(Stick::Left) +
                         input().stick(Stick::DPad);
        return length(sum) > 1 ? normalized(sum) : sum;
    }
};

/// Named counts, which the program prints when it ends.
using Figures = std::map<std::string, std::uint64_t>;

class Mode {
public:
    Mode() = default;
    Mode(const Mode&) = delete;
    Mode& operator=(const Mode&) = delete;
    virtual ~Mode() = default;

    /// After the world's step and its handlers.
    virtual void update(float seconds) = 0;
    /// In screen space, over the scene.
    virtual void drawHud(Canvas& canvas) const = 0;

    [[nodiscard]] virtual std::uint64_t score() const = 0;
    [[nodiscard]] virtual Figures figures() const { return {}; }
    /// Once the game has ended, the headline that says how.
    [[nodiscard]] virtual std::optional<std::string> ending() const { return {}; }
};

/// One line of help.
struct Control {
    std::string_view keys;
    std::string_view action;
    std::string_view gamepad{};
};

struct ModeInfo {
    std::string_view name; ///< On the command line.
    std::string_view title;
    std::string_view about;
    std::vector<Control> controls;
    std::unique_ptr<Mode> (*start)(Stage&);
};

template <typename T>
std::unique_ptr<Mode> startMode(Stage& stage) {
    return std::make_unique<T>(stage);
}

[[nodiscard]] ModeInfo arcadeMode();
[[nodiscard]] ModeInfo ballsMode();
[[nodiscard]] ModeInfo billiardsMode();
[[nodiscard]] ModeInfo duelMode();
[[nodiscard]] ModeInfo pileMode();
[[nodiscard]] ModeInfo pinballMode();

/// In the order of the title screen.
[[nodiscard]] inline std::vector<ModeInfo> allModes() {
    return {arcadeMode(), ballsMode(), billiardsMode(), duelMode(), pileMode(), pinballMode()};
}

} // namespace game
