/// The engine's services and modules. Its loop is in loop.cpp.
#include "engine_data.hpp"
#include "messages.hpp"
#include "platform/system.hpp"
#include "scene/scene_data.hpp"

#include <carom/core/limits.hpp>

#include <limits>

namespace carom {
namespace {

const EngineConfig& checked(const EngineConfig& config) {
    constexpr double largestSide = 16384;
    priv::checkRange("the screen's width", config.size.x, 1, largestSide);
    priv::checkRange("the screen's height", config.size.y, 1, largestSide);
    priv::checkRange("maxCatchUp", config.maxCatchUp, 1, std::numeric_limits<int>::max());
    return config;
}

template <typename Function>
void append(std::deque<Function>& functions, Function function) {
    if (!function)
        throw Error("the function given to the engine is empty");
    functions.push_back(std::move(function));
}

} // namespace

Camera Engine::Data::cameraAt(float progress) const {
    priv::checkRange("the camera's zoom", camera.zoom, limits::smallestScale, limits::largestScale);
    priv::checkRange("the camera's x", camera.center.x, -limits::coordinate, limits::coordinate);
    priv::checkRange("the camera's y", camera.center.y, -limits::coordinate, limits::coordinate);
    priv::checkRange("the camera's angle", camera.angle.asDegrees(), -limits::angle, limits::angle);
    if (progress >= 1 || camera != cameraAfterStep)
        return camera;
    const Camera& before = cameraBeforeStep;
    return {lerp(before.center, camera.center, progress), before.zoom + (camera.zoom - before.zoom) * progress,
            before.angle + (camera.angle - before.angle).wrapped() * progress};
}

Engine::Engine(const EngineConfig& config) : m_data(std::make_unique<Data>(*this, checked(config))) {}

Engine::Engine() : Engine(EngineConfig{}) {}

Engine::~Engine() {
    auto& modules = m_data->modules;
    for (std::size_t i = modules.size(); i-- > 0;)
        if (modules[i].started)
            modules[i].module->stop();
    const auto clearScene = [&] {
        m_data->scene.clear();
        m_data->scene.m_data->endStep();
    };
    clearScene();
    while (!modules.empty()) {
        const std::unique_ptr<Module> last = std::move(modules.back().module);
        modules.pop_back();
    }
    clearScene();
}

Scene& Engine::scene() {
    return m_data->scene;
}

Input& Engine::input() {
    return m_data->input;
}

Assets& Engine::assets() {
    return m_data->assets;
}

Audio& Engine::audio() {
    return m_data->audio;
}

Camera& Engine::camera() {
    return m_data->camera;
}

Rect Engine::bounds() const {
    return {{}, m_data->config.size};
}

Vec2 Engine::toWorld(Vec2 screenPoint) const {
    const Camera view = m_data->cameraAt(1);
    return view.center + rotated(screenPoint - bounds().center(), view.angle) / view.zoom;
}

Vec2 Engine::toScreen(Vec2 worldPoint) const {
    const Camera view = m_data->cameraAt(1);
    return bounds().center() + rotated(worldPoint - view.center, -view.angle) * view.zoom;
}

Vec2 Engine::mouseInWorld() const {
    return toWorld(m_data->input.mouse());
}

void Engine::checkVacant(const std::type_info& type) const {
    if (findModule(type) != nullptr)
        throw Error("the engine already has the module " + priv::nameOf(type));
}

Module& Engine::adopt(const std::type_info& type, std::unique_ptr<Module> module) {
    m_data->modules.push_back({&type, std::move(module)});
    return *m_data->modules.back().module;
}

Module* Engine::findModule(const std::type_info& type) const {
    for (const Data::ModuleSlot& slot : m_data->modules)
        if (*slot.type == type)
            return slot.module.get();
    return nullptr;
}

Module& Engine::getModule(const std::type_info& type) const {
    if (Module* found = findModule(type))
        return *found;
    std::string known;
    for (const Data::ModuleSlot& slot : m_data->modules)
        priv::appendItem(known, priv::nameOf(*slot.type));
    const std::string name = priv::nameOf(type);
    throw Error("the engine has no module " + name + ": call engine.add<" + name + ">() first" +
                (known.empty() ? "" : "; its modules are " + known));
}

void Engine::onInput(std::function<void()> handle) {
    append(m_data->inputFunctions, std::move(handle));
}

void Engine::onUpdate(std::function<void(float)> update) {
    append(m_data->updateFunctions, std::move(update));
}

void Engine::onDraw(std::function<void(Canvas&)> draw) {
    append(m_data->drawFunctions, std::move(draw));
}

} // namespace carom
