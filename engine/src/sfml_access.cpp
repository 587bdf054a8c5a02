/// The calls of <carom/engine/sfml.hpp>.
#include "engine_data.hpp"

namespace carom {

struct priv::EngineAccess {
    static Window& window(Engine& engine) { return engine.m_data->window; }
    static void openWindow(Engine& engine) { engine.openWindow(); }
};

sf::RenderWindow& sfmlWindow(Engine& engine) {
    priv::Window& window = priv::EngineAccess::window(engine);
    if (window.target() == nullptr)
        priv::EngineAccess::openWindow(engine);
    return *window.target();
}

const sf::Texture& sfmlTexture(const Texture& texture) {
    if (!Engine::hasDisplay())
        throw Error("there is no display, so there is no graphics card to take a texture");
    return priv::Renderer::upload(texture);
}

void onSfmlEvent(Engine& engine, SfmlEventHandler handler) {
    if (!handler)
        throw Error("the function given to the engine is empty");
    priv::EngineAccess::window(engine).addHandler(std::move(handler));
}

void sendSfmlEvent(Engine& engine, const sf::Event& event) {
    priv::EngineAccess::window(engine).dispatch(event, engine.input());
}

} // namespace carom
