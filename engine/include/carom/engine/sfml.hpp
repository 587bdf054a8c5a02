/// SFML's own objects, for a game that wants more than the engine wraps. No other header of the engine includes SFML.
#pragma once

#include <carom/engine/engine.hpp>

#include <SFML/Graphics.hpp>

namespace carom {

/// A blend mode and a shader, for Sprite::setEffect and Canvas::setEffect.
struct SfmlEffect {
    sf::BlendMode blend = sf::BlendAlpha; ///< How it combines with what is there.
    /// It is borrowed, as an sf::Sprite borrows its texture. Each thing that is drawn with one is a batch of its own.
    const sf::Shader* shader = nullptr;
    /// Runs just before the thing is drawn, so that things that share a shader can each set its uniforms.
    std::function<void()> prepare{};
};

/// The engine's window, which this opens if it has never been open. Throws Error if there is no display.
/// The reference is valid as long as the engine. Closing the window ends Engine::run(). Draw through Canvas::draw,
/// since each picture clears the window and sets its view. A change to or from fullscreen resets its icon and cursor.
[[nodiscard]] sf::RenderWindow& sfmlWindow(Engine& engine);

/// SFML's copy of a texture, such as for a shader's uniform. It is valid while any copy of `texture` lives.
/// Throws Error if there is no display.
[[nodiscard]] const sf::Texture& sfmlTexture(const Texture& texture);

/// What becomes of one of SFML's events after a handler has seen it.
enum class SfmlEventUse : std::uint8_t {
    Passed, ///< Later handlers and the engine see the event too.
    /// They do not, so a GUI can keep a click from the game, and a game can refuse to close. Input still hears of
    /// releases, of sticks, of gamepads that come and go and of a lost focus, so that nothing stays held.
    Consumed
};

/// A function that sees each of SFML's events before the engine does.
using SfmlEventHandler = std::function<SfmlEventUse(const sf::Event&)>;

/// Adds a function that is given each of the window's events, between steps and before the engine sees it.
void onSfmlEvent(Engine& engine, SfmlEventHandler handler);

/// For a function that returns nothing, and so passes every event on.
template <typename Watcher>
    requires std::is_void_v<std::invoke_result_t<Watcher&, const sf::Event&>>
void onSfmlEvent(Engine& engine, Watcher watcher) {
    onSfmlEvent(engine, [watch = std::move(watcher)](const sf::Event& event) mutable {
        watch(event);
        return SfmlEventUse::Passed;
    });
}

/// Handles an event at once, as if the window had given it. It needs no window.
void sendSfmlEvent(Engine& engine, const sf::Event& event);

} // namespace carom
