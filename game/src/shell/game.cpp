#include "shell/game.hpp"

#include "asset_list.hpp"
#include "shell/screens.hpp"

#include <algorithm>
#include <iostream>

namespace game {
namespace {

constexpr float endingSeconds = 1.5F; // To watch the last blow before a menu covers it.

std::size_t indexOf(const std::vector<ModeInfo>& modes, const std::string& name) {
    std::string names;
    for (std::size_t i = 0; i < modes.size(); ++i) {
        if (name.empty() || modes[i].name == name)
            return i;
        names += (i > 0 ? ", " : "") + std::string{modes[i].name};
    }
    throw Error("there is no mode '" + name + "'; the modes are " + names);
}

} // namespace

EngineConfig engineConfig(const std::string& assets) {
    return {.background = palette::night,
            .assets = assets.empty() ? std::vector<std::string>{"assets", "share/carom/assets"} : std::vector{assets},
            .maxCatchUp = 3};
}

Game& addGame(Engine& engine, const Options& options) {
    // Now, and not in the middle of a good game.
    for (const char* asset : assetList)
        static_cast<void>(engine.assets().path(asset));
    // In the order of drawing: effects, then the overlay, then the HUD and menus.
    engine.add<Particles>();
    engine.add<CollisionModule>();
    return engine.add<Game>(options);
}

Game::Game(Engine& engine, const Options& options)
    : Module(engine), m_options(options), m_stage{.engine = engine,
                                                  .collision = engine.get<CollisionModule>(),
                                                  .particles = engine.get<Particles>(),
                                                  .random = Random{options.seed},
                                                  .firstWave = options.wave},
      m_tools(engine, m_stage.collision), m_highScore(options.saveFolder) {
    m_stage.collision.useBackend(options.backend);
    m_stage.collision.overlay().setVisible(options.overlay);
    load(indexOf(m_modes, options.mode), options.mode.empty() && !options.autoplay ? Screen::Title : Screen::Playing);
}

void Game::load(std::size_t mode, Screen screen) {
    keepHighScore();
    World& world = m_stage.world();
    engine().scene().clear();
    for (const BodyId body : world.bodies())
        world.destroy(body);
    world.setGravity({});
    m_stage.particles.clear();

    m_stage.autoplay = m_options.autoplay || screen == Screen::Title;
    m_stage.silent = screen == Screen::Title;
    m_modeIndex = mode;
    m_mode = modeInfo().start(m_stage);
    m_sinceEnding = 0;
    m_newRecord = false;
    m_figures["games"] += screen == Screen::Playing ? 1 : 0;
    show(screen);
}

void Game::show(Screen screen) {
    const Input& input = engine().input();
    m_screen = screen;
    engine().setPaused(screen == Screen::Paused);
    if (screen == Screen::Title) {
        std::vector<std::string> items;
        items.reserve(m_modes.size() + 1);
        for (const ModeInfo& mode : m_modes)
            items.emplace_back(mode.title);
        items.emplace_back("Quit");
        m_menu = {items, titleMenuTop, input, m_modeIndex};
    } else if (screen == Screen::Paused) {
        m_menu = {{"Resume", "Start again", "Title"}, pauseMenuTop, input};
    } else if (screen == Screen::Ended) {
        m_menu = {{"Play again", "Title"}, endingMenuTop, input};
    }
}

void Game::choose(std::size_t item) {
    if (m_screen == Screen::Title && item == m_modes.size())
        engine().quit();
    else if (m_screen == Screen::Title)
        load(item, Screen::Playing);
    else if (m_screen == Screen::Paused && item == 0)
        show(Screen::Playing);
    else
        load(m_modeIndex, item == (m_screen == Screen::Paused ? 1 : 0) ? Screen::Playing : Screen::Title);
}

void Game::handleInput() {
    const Input& input = engine().input();
    m_tools.handleInput(modeInfo().name);
    m_inputUsed = false;
    if (input.wasPressed(Key::Escape) || input.wasPressed(Key::H) || input.wasPressed(Pad::Start)) {
        if (m_screen == Screen::Playing || m_screen == Screen::Paused)
            return show(m_screen == Screen::Playing ? Screen::Paused : Screen::Playing);
    }
    if (m_screen == Screen::Playing)
        return handlePlayingInput();

    const std::size_t before = m_menu.selected();
    m_inputUsed = m_menu.update(input);
    if (m_inputUsed || m_menu.selected() != before)
        engine().audio().play("sounds/select.wav", {.volume = 0.5F});
    if (m_inputUsed)
        choose(m_menu.selected());
    else if (m_screen == Screen::Title && m_menu.selected() != before && m_menu.selected() < m_modes.size())
        load(m_menu.selected(), Screen::Title);
}

void Game::handlePlayingInput() {
    if (engine().input().wasPressed(Key::P))
        engine().setPaused(!engine().isPaused());
    if (engine().input().wasPressed(Key::N))
        engine().singleStep();
}

void Game::update(float seconds) {
    if (!m_inputUsed)
        m_mode->update(seconds);
    if (m_screen != Screen::Title)
        tally();
    if (!m_mode->ending())
        return;
    // The world goes on behind the ending screen, and may still add to the score.
    keepHighScore();
    if (m_screen == Screen::Ended)
        return;
    m_sinceEnding += seconds;
    if (m_sinceEnding < endingSeconds)
        return;
    if (m_stage.autoplay)
        load(m_modeIndex, m_screen);
    else
        show(Screen::Ended);
}

void Game::tally() {
    const World& world = m_stage.world();
    const Rect inside = world.settings().walls->inside;
    const auto begins = std::ranges::count(world.bodyEvents(), TouchPhase::Begin, &TouchEvent::phase);
    const auto outside = std::ranges::count_if(world.bodies(), [&](BodyId body) {
        return !inside.contains(world.position(body)) && world.type(body) != BodyType::Static;
    });
    m_figures["contacts"] += static_cast<std::uint64_t>(begins) + world.hits().size();
    m_figures["escaped"] += static_cast<std::uint64_t>(outside);
    Figures now = m_mode->figures();
    now.insert({{"score", m_mode->score()}, {"most_bodies", world.bodyCount()}});
    for (const auto& [name, value] : now)
        m_figures[name] = std::max(m_figures[name], value);
}

Figures Game::figures() const {
    Figures figures = m_figures;
    figures["high_score"] = m_highScore.best();
    return figures;
}

bool Game::countsForHighScore() const {
    return m_mode && modeInfo().name == "arcade" && !m_stage.autoplay && m_stage.firstWave == 1;
}

void Game::keepHighScore() {
    if (!countsForHighScore() || m_mode->score() <= m_highScore.best())
        return;
    m_newRecord = true;
    try {
        m_highScore.submit(m_mode->score());
    } catch (const std::runtime_error& error) {
        std::cerr << "warning: the high score was not saved: " << error.what() << '\n';
        m_tools.notify("The high score could not be saved");
    }
}

void Game::stop() {
    keepHighScore();
}

void Game::draw(Canvas& canvas) {
    canvas.setSpace(Space::Screen);
    if (m_screen == Screen::Title) {
        const bool onQuit = m_menu.selected() == m_modes.size();
        drawTitleScreen(canvas, engine().assets(), onQuit ? "" : modeInfo().about, m_highScore.best());
        m_tools.draw(canvas, {{"Up/Down", "choose"}, {"Enter", "play"}});
    } else {
        m_mode->drawHud(canvas);
        std::vector<Control> controls = modeInfo().controls;
        controls.push_back({"Esc", "help"});
        m_tools.draw(canvas, controls);
    }
    if (m_screen == Screen::Paused)
        drawPauseScreen(canvas, modeInfo());
    if (m_screen == Screen::Ended) {
        const std::string best = m_newRecord ? "NEW HIGH SCORE" : "HIGH SCORE " + grouped(m_highScore.best());
        drawEndingScreen(canvas, m_mode->ending().value_or(""), m_mode->score(), countsForHighScore() ? best : "");
    }
    if (m_screen != Screen::Playing)
        m_menu.draw(canvas);
    else if (engine().isPaused())
        drawFrozenBanner(canvas);
}

} // namespace game
