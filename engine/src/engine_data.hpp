/// What an Engine holds.
#pragma once

#include "draw/renderer.hpp"
#include "platform/window.hpp"

#include <carom/engine/engine.hpp>

#include <chrono>
#include <deque>

namespace carom {

struct Engine::Data {
    struct ModuleSlot {
        const std::type_info* type = nullptr;
        std::unique_ptr<Module> module;
        bool started = false;
    };

    Data(Engine& engine, const EngineConfig& settings)
        : config(settings), window(settings), assets(settings.assets, settings.filter), audio(assets),
          camera{settings.size / 2}, scene(engine) {}

    /// The camera `progress` of the way through the last step. Throws Error if the game has set it out of range.
    [[nodiscard]] Camera cameraAt(float progress) const;

    EngineConfig config;
    priv::Window window;
    priv::Renderer renderer;
    Assets assets;
    Audio audio;
    Input input;
    Camera camera;
    Camera cameraBeforeStep;
    std::optional<Camera> cameraAfterStep;

    // These keep their elements in place while one of them adds another.
    std::deque<ModuleSlot> modules;
    std::deque<std::function<void()>> inputFunctions;
    std::deque<std::function<void(float)>> updateFunctions;
    std::deque<std::function<void(Canvas&)>> drawFunctions;

    std::deque<std::chrono::steady_clock::time_point> pictureTimes; ///< Of the last second.
    std::optional<double> stepsDue; ///< What advance() has left over, below 1. Unset while step() sets the pace.
    bool paused = false;
    bool singleStep = false;
    bool quitting = false;
    bool busy = false; ///< In a step, or drawing.
    bool closed = false;

    Scene scene; ///< Last, so that its components can use all the rest to the end.
};

} // namespace carom
