#pragma once

#include "shell/high_score.hpp"
#include "shell/menu.hpp"
#include "shell/tools.hpp"

namespace game {

struct Options {
    std::string mode{}; ///< If empty, it opens on the title screen or, with autoplay, in the arcade.
    std::string backend = "carom";
    std::uint32_t seed = 1;
    int wave = 1;
    bool autoplay = false;
    bool overlay = false;
    std::filesystem::path saveFolder = defaultSaveFolder();
};

enum class Screen : std::uint8_t {
    Title, ///< The selected mode plays itself behind the menu.
    Playing,
    Paused,
    Ended
};

/// Runs one mode at a time, and the screens around it.
class Game final : public Module {
public:
    /// Throws Error for an unknown mode or backend. Use addGame().
    Game(Engine& engine, const Options& options);

    [[nodiscard]] Screen screen() const { return m_screen; }
    [[nodiscard]] const ModeInfo& modeInfo() const { return m_modes[m_modeIndex]; }
    /// Of all that was played so far; what plays behind the title does not count. See docs/game.md.
    [[nodiscard]] Figures figures() const;

private:
    void handleInput() override;
    void update(float seconds) override;
    void draw(Canvas& canvas) override;
    void stop() override;

    void load(std::size_t mode, Screen screen);
    void show(Screen screen);
    void choose(std::size_t item);
    void handlePlayingInput();
    void tally();
    void keepHighScore();
    [[nodiscard]] bool countsForHighScore() const;

    Options m_options;
    Stage m_stage;
    Tools m_tools;
    HighScore m_highScore;
    std::vector<ModeInfo> m_modes = allModes();
    std::size_t m_modeIndex = 0;
    std::unique_ptr<Mode> m_mode;
    Screen m_screen = Screen::Title;
    Menu m_menu;
    bool m_inputUsed = false; ///< A menu has used this step's input, so the mode must not.
    bool m_newRecord = false;
    float m_sinceEnding = 0; ///< Seconds.
    Figures m_figures{{"contacts", 0}, {"escaped", 0}, {"games", 0}, {"most_bodies", 0}, {"score", 0}};
};

/// `assets` is a folder to use in place of the one that comes with the program.
[[nodiscard]] EngineConfig engineConfig(const std::string& assets = {});
/// Adds the game and the modules that it needs. Throws Error, naming it, if an asset is missing.
Game& addGame(Engine& engine, const Options& options);

} // namespace game
