/// The engine's steps, its clock and its pictures.
#include "engine_data.hpp"
#include "messages.hpp"
#include "platform/system.hpp"
#include "scene/scene_data.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <thread>
#include <utility>

namespace carom {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<float>;

/// Calls a function when its scope is left, also by an exception.
template <typename Function>
class Finally {
public:
    explicit Finally(Function function) : m_function(std::move(function)) {}
    Finally(const Finally&) = delete;
    Finally& operator=(const Finally&) = delete;
    ~Finally() { m_function(); }

private:
    Function m_function;
};

/// Visits the elements that are there now; a visit may add more.
template <typename List, typename Visit>
void forEach(List& list, const Visit& visit) {
    for (std::size_t i = 0, count = list.size(); i < count; ++i)
        visit(list[i]);
}

template <typename Modules, typename Visit>
void forEachStarted(Modules& modules, const Visit& visit) {
    forEach(modules, [&](auto& slot) {
        if (slot.started)
            visit(*slot.module);
    });
}

void checkIdle(bool busy) {
    if (busy)
        throw Error("the engine cannot be stepped, run or shown from inside a step or a draw call");
}

void checkDisplay() {
    if (!Engine::hasDisplay())
        throw Error("there is no display to draw on; use Engine::step(), or set EngineConfig::headless");
}

} // namespace

void Engine::startModules() {
    // NOLINTNEXTLINE(modernize-loop-convert): a module may add another.
    for (std::size_t i = 0; i < m_data->modules.size(); ++i)
        if (Data::ModuleSlot& slot = m_data->modules[i]; !std::exchange(slot.started, true))
            slot.module->start();
}

void Engine::runStep() {
    Data& data = *m_data;
    data.busy = true;
    const Finally finish{[&] {
        data.scene.m_data->endStep();
        data.input.endStep();
        data.cameraAfterStep = data.camera;
        data.busy = false;
    }};
    startModules();
    data.cameraBeforeStep = data.camera;
    data.scene.m_data->beginStep();
    forEach(data.inputFunctions, [](const auto& handle) { handle(); });
    forEachStarted(data.modules, [](Module& module) { module.handleInput(); });
    if (std::exchange(data.singleStep, false) || !data.paused)
        updateGame();
}

void Engine::updateGame() {
    priv::SceneData& scene = *m_data->scene.m_data;
    scene.stage = priv::StepStage::Objects;
    forEach(m_data->updateFunctions, [&](const auto& update) { update(secondsPerStep()); });
    scene.update();
    scene.stage = priv::StepStage::Modules;
    scene.clock.uncounted = true;
    forEachStarted(m_data->modules, [&](Module& module) { module.update(secondsPerStep()); });
    scene.clock.count();
}

void Engine::step(std::size_t count) {
    checkIdle(m_data->busy);
    m_data->quitting = false;
    m_data->stepsDue.reset();
    for (std::size_t i = 0; i < count && !m_data->quitting; ++i)
        runStep();
}

void Engine::stepWith(const Input& seen) {
    checkIdle(m_data->busy);
    Input waiting = std::exchange(m_data->input, Input{seen});
    const Finally finish{[&] { m_data->input = std::move(waiting); }};
    step();
}

std::size_t Engine::advance(float seconds) {
    constexpr double early = 1e-5; // Of a step: 0.1 s is six steps, however it was rounded.
    checkIdle(m_data->busy);
    priv::checkRange("the time to advance by", seconds, 0, std::numeric_limits<float>::max());
    const double due = m_data->stepsDue.value_or(0) + static_cast<double>(seconds) / stepSeconds;
    const double whole = std::floor(due + early);
    m_data->stepsDue = due - whole;
    m_data->quitting = false;
    const auto count = static_cast<std::size_t>(std::min<double>(whole, m_data->config.maxCatchUp));
    std::size_t done = 0;
    for (; done < count && !m_data->quitting; ++done)
        runStep();
    return done;
}

void Engine::run() {
    checkIdle(m_data->busy);
    const bool shown = !m_data->config.headless;
    if (shown) {
        openWindow();
        m_data->window.enableVerticalSync();
    }
    // Where the display does not set the pace, this keeps the loop from taking a whole core.
    const Seconds shortestFrame{shown ? stepSeconds / 4 : stepSeconds};
    for (Clock::time_point last = Clock::now(); !shown || takeInput();) {
        const Clock::time_point now = Clock::now();
        advance(Seconds{now - std::exchange(last, now)}.count());
        if (m_data->quitting)
            return;
        if (shown)
            showPicture();
        if (m_data->quitting)
            return;
        std::this_thread::sleep_for(shortestFrame - (Clock::now() - now));
    }
}

void Engine::quit() {
    m_data->quitting = true;
}

std::uint64_t Engine::steps() const {
    return m_data->scene.m_data->clock.steps;
}

float Engine::timeScale() const {
    return m_data->scene.m_data->clock.tempo.scale;
}

void Engine::setTimeScale(float scale) {
    m_data->scene.m_data->clock.tempo.setScale("the time scale", scale);
}

void Engine::hitStop(int count) {
    priv::SceneData& scene = *m_data->scene.m_data;
    scene.clock.tempo.stop("the steps of a hit-stop", scene.nextStep(), count);
}

float Engine::secondsPerStep() const {
    return stepSeconds * m_data->scene.m_data->clock.tempo.rateIn(steps());
}

bool Engine::isPaused() const {
    return m_data->paused;
}

void Engine::setPaused(bool paused) {
    m_data->paused = paused;
}

void Engine::singleStep() {
    m_data->paused = m_data->singleStep = true;
}

void Engine::draw(Canvas& canvas) {
    m_data->busy = true;
    const Finally finish{[&] { m_data->busy = m_data->scene.m_data->stepping; }};
    const auto fresh = [&]() -> Canvas& {
        canvas.reset();
        return canvas;
    };
    m_data->scene.m_data->draw(canvas);
    forEach(m_data->drawFunctions, [&](const auto& function) { function(fresh()); });
    forEachStarted(m_data->modules, [&](Module& module) { module.draw(fresh()); });
}

void Engine::openWindow() {
    if (m_data->window.isOpen())
        return;
    checkDisplay();
    m_data->window.open(m_data->input);
    m_data->closed = false;
    m_data->audio.open();
}

bool Engine::takeInput() {
    m_data->closed = !m_data->window.poll(m_data->input);
    if (m_data->closed) {
        m_data->audio.close();
        m_data->window.close();
    }
    return !m_data->closed;
}

void Engine::showPicture() {
    Data& data = *m_data;
    sf::RenderWindow& window = *data.window.target();
    if (!window.isOpen())
        return;
    startModules();
    const float progress = std::clamp(static_cast<float>(data.stepsDue.value_or(1)), 0.0F, 1.0F);
    data.renderer.paint(window, {data.config.size, data.config.background, data.cameraAt(progress), progress},
                        [&](Canvas& canvas) { draw(canvas); });
    window.display();
    data.pictureTimes.push_back(Clock::now());
    while (data.pictureTimes.back() - data.pictureTimes.front() >= Seconds{1})
        data.pictureTimes.pop_front();
}

bool Engine::present() {
    checkIdle(m_data->busy);
    if (m_data->closed)
        return false;
    openWindow();
    if (!takeInput())
        return false;
    showPicture();
    return true;
}

bool Engine::isFullscreen() const {
    return m_data->window.isFullscreen();
}

void Engine::setFullscreen(bool fullscreen) {
    m_data->window.setFullscreen(fullscreen);
}

Image Engine::screenshot() {
    checkDisplay();
    startModules();
    const EngineConfig& config = m_data->config;
    return m_data->renderer.capture({config.size, config.background, m_data->cameraAt(1)},
                                    [&](Canvas& canvas) { draw(canvas); });
}

float Engine::framesPerSecond() const {
    const Clock::time_point now = Clock::now();
    return static_cast<float>(
        std::ranges::count_if(m_data->pictureTimes, [&](Clock::time_point time) { return now - time < Seconds{1}; }));
}

bool Engine::hasDisplay() {
    return priv::displayExists();
}

} // namespace carom
