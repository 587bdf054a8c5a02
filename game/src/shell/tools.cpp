#include "shell/tools.hpp"

#include <carom/formats/files.hpp>
#include <carom/validation/live_check.hpp>
#ifdef CAROM_HAS_BOX2D
#include <carom/box2d_backend/box2d_backend.hpp>
#endif

#include <algorithm>

namespace game {
namespace {

/// Empty in a build without Box2D.
BackendFactory box2d() {
#ifdef CAROM_HAS_BOX2D
    return [] { return box2dBackend(); };
#else
    return {};
#endif
}

constexpr const char* noBox2d = "This build has no Box2D";

template <typename Range, typename T>
T after(const Range& cycle, const T& present) {
    const auto next = std::ranges::find(cycle, present) + 1;
    return next == cycle.end() ? cycle.front() : *next;
}

/// Keys and what they do, in a row that starts or ends at `x`.
void drawHints(Canvas& canvas, const std::vector<Control>& controls, float x, Align align) {
    std::string keys;
    std::string actions;
    for (const Control& control : controls) {
        const std::string gap = keys.empty() ? "" : "  ";
        keys += gap + std::string{control.keys} + std::string(control.action.size() + 1, ' ');
        actions += gap + std::string(control.keys.size() + 1, ' ') + std::string{control.action};
    }
    canvas.text(keys, {x, 698}, {16, palette::white, align});
    canvas.text(actions, {x, 698}, {16, palette::steel, align});
}

} // namespace

Tools::Tools(Engine& engine, CollisionModule& collision) : m_engine(engine), m_collision(collision) {
    if (const BackendFactory make = box2d())
        collision.addBackend(make());
    collision.overlay().setPanelPosition(playfield.min + Vec2{12, 12});
}

std::vector<Control> Tools::controls() {
    return {{"F1", "overlay: point at a part to name it"},
            {"F2", "next backend"},
            {"F3", "next broad phase"},
            {"F4", "Box2D's ghosts"},
            {"F5", "save this moment as a scene file"},
            {"P", "freeze or go on"},
            {"N", "single step"},
            {"M", "sound off or on"},
            {"Esc", "this screen"}};
}

void Tools::handleInput(std::string_view mode) {
    const Input& input = m_engine.input();
    m_noticeSeconds = std::max(0.0F, m_noticeSeconds - Engine::stepSeconds);
    if (input.wasPressed(Key::F2))
        nextBackend();
    if (input.wasPressed(Key::F3))
        nextBroadPhase();
    if (input.wasPressed(Key::F4))
        toggleGhosts();
    if (input.wasPressed(Key::F5))
        saveMoment(mode);
    if (input.wasPressed(Key::M)) {
        m_engine.audio().setVolume(1 - m_engine.audio().volume());
        notify(m_engine.audio().volume() > 0 ? "Sound on" : "Sound off");
    }
}

void Tools::notify(std::string message) {
    m_notice = std::move(message);
    m_noticeSeconds = 3.5F;
}

void Tools::nextBackend() {
    World& world = m_collision.world();
    world.useBackend(after(world.backends(), world.backend()));
    notify(box2d() ? "Solver: " + world.backend() : noBox2d);
}

void Tools::nextBroadPhase() {
    constexpr std::array kinds{BroadPhase::Auto, BroadPhase::Pairwise, BroadPhase::Hash, BroadPhase::Bsp,
                               BroadPhase::Bvh};
    World& world = m_collision.world();
    world.setBroadPhase(after(kinds, world.settings().broadPhase));
    notify("Broad phase: " + std::string{nameOf(world.settings().broadPhase)});
}

void Tools::toggleGhosts() {
    Overlay& overlay = m_collision.overlay();
    if (!box2d())
        return notify(noBox2d);
    if (overlay.liveCheck() != nullptr) {
        overlay.hideGhosts();
        return notify("Ghosts off");
    }
    overlay.showGhosts({.reference = box2d(), .checkEvery = 10});
    notify("Ghosts: where Box2D would have the bodies");
}

void Tools::saveMoment(std::string_view mode) {
    try {
        std::string file;
        for (int number = 1; file.empty() || std::filesystem::exists(file); ++number)
            file = std::string{mode} + "-" + std::to_string(number) + ".scene.json";
        saveScene(file, m_collision.world().describe());
        notify("Saved " + std::filesystem::absolute(file).string());
    } catch (const std::runtime_error& error) {
        notify(error.what());
    }
}

void Tools::draw(Canvas& canvas, const std::vector<Control>& modeControls) const {
    const World& world = m_collision.world();
    const std::string backend = world.backend();
    canvas.fillRect({{0, 692}, {1280, 720}}, palette::ink);
    drawHints(canvas, modeControls, playfield.min.x, Align::Left);
    drawHints(canvas,
              {{"F1", "overlay"}, {"F2", backend}, {"F3", nameOf(world.settings().broadPhase)}, {"F4", "ghosts"}},
              playfield.max.x, Align::Right);
    if (m_noticeSeconds > 0) {
        const Vec2 half = textSize(m_notice, 18) / 2;
        const Vec2 middle{640, 652};
        drawPanel(canvas, grown({middle - half, middle + half}, 9));
        canvas.text(m_notice, middle - half, {18, palette::mint});
    }
}

} // namespace game
