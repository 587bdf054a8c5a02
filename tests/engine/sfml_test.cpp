// The window, raw events, shaders and blend modes.
#include "engine/display.hpp"
#include "engine/near.hpp"

#include <carom/engine/sfml.hpp>

using namespace carom;

namespace {

namespace events {

#if SFML_VERSION_MAJOR >= 3

sf::Event closed() {
    return sf::Event::Closed{};
}
sf::Event typed(char32_t character) {
    return sf::Event::TextEntered{character};
}
sf::Event padButton(unsigned pad, unsigned button, bool down) {
    return down ? sf::Event{sf::Event::JoystickButtonPressed{pad, button}}
                : sf::Event{sf::Event::JoystickButtonReleased{pad, button}};
}
sf::Event padMoved(unsigned pad, sf::Joystick::Axis axis, float position) {
    return sf::Event::JoystickMoved{pad, axis, position};
}
sf::Event unplugged(unsigned pad) {
    return sf::Event::JoystickDisconnected{pad};
}

#else

sf::Event ofType(sf::Event::EventType type) {
    sf::Event event{};
    event.type = type;
    return event;
}
sf::Event closed() {
    return ofType(sf::Event::Closed);
}
sf::Event typed(char32_t character) {
    sf::Event event = ofType(sf::Event::TextEntered);
    event.text = {character};
    return event;
}
sf::Event padButton(unsigned pad, unsigned button, bool down) {
    sf::Event event = ofType(down ? sf::Event::JoystickButtonPressed : sf::Event::JoystickButtonReleased);
    event.joystickButton = {pad, button};
    return event;
}
sf::Event padMoved(unsigned pad, sf::Joystick::Axis axis, float position) {
    sf::Event event = ofType(sf::Event::JoystickMoved);
    event.joystickMove = {pad, axis, position};
    return event;
}
sf::Event unplugged(unsigned pad) {
    sf::Event event = ofType(sf::Event::JoystickDisconnected);
    event.joystickConnect = {pad};
    return event;
}

#endif

} // namespace events

Sprite& addTile(Engine& engine, Vec2 position, Color color) {
    const Object object = engine.scene().spawn("", position).setScale({10, 10});
    return object.add<Sprite>(Texture{{1, 1, {255, 255, 255, 255}}}).setColor(color);
}

} // namespace

TEST_CASE("Unplugging a gamepad releases its buttons and sticks, and no other's") {
    Engine engine;
    const Input& input = engine.input();
    for (const unsigned pad : {0U, 1U})
        sendSfmlEvent(engine, events::padButton(pad, pad, true));
    sendSfmlEvent(engine, events::padMoved(1, sf::Joystick::Axis::X, 60));
    sendSfmlEvent(engine, events::padMoved(1, sf::Joystick::Axis::Y, -80));
    engine.step();
    CHECK(input.pad(Gamepad::Two).isDown(Pad::B));
    CHECK(input.pad(Gamepad::Two).stick(Stick::Left) == Near{{0.6F, -0.8F}});

    sendSfmlEvent(engine, events::unplugged(1));
    CHECK(input.wasReleased(Pad::B));
    CHECK_FALSE(input.isDown(Pad::B));
    CHECK_FALSE(input.pad(Gamepad::Two).isConnected());
    CHECK(input.stick(Stick::Left) == Vec2{});
    CHECK(input.pad(Gamepad::One).isDown(Pad::A));

    sendSfmlEvent(engine, events::padMoved(1, sf::Joystick::Axis::X, 100));
    CHECK(input.stick(Stick::Left) == Near{{1, 0}});
}

TEST_CASE("A handler sees events first, and can consume all but a release") {
    Engine engine;
    int watched = 0;
    auto use = SfmlEventUse::Passed;
    onSfmlEvent(engine, [&](const sf::Event&) { return use; });
    onSfmlEvent(engine, [&](const sf::Event&) { ++watched; });
    sendSfmlEvent(engine, events::typed(U'é'));
    sendSfmlEvent(engine, events::padButton(0, 0, true));
    use = SfmlEventUse::Consumed;
    sendSfmlEvent(engine, events::typed(U'x'));
    sendSfmlEvent(engine, events::padButton(0, 1, true));
    sendSfmlEvent(engine, events::padButton(0, 0, false));
    CHECK(watched == 2);
    CHECK(engine.input().text() == "é");
    CHECK_FALSE(engine.input().isDown(Pad::B));
    CHECK(engine.input().wasReleased(Pad::A));
}

TEST_CASE("The window is one object through fullscreen and closing, which a game can refuse") {
    Engine engine{{.size = {200, 100}}};
    if (!canDraw(engine)) {
        CHECK_THROWS_WITH(sfmlWindow(engine), mentions("no display"));
        return;
    }
    const sf::RenderWindow& window = sfmlWindow(engine);
    CHECK(window.getSize().x == 200);
    engine.input().press(Key::F11);
    engine.setFullscreen(true);
    REQUIRE(engine.present());
    CHECK(window.getSize().x > 200);
    CHECK(engine.input().wasReleased(Key::F11));
    engine.setFullscreen(false);
    REQUIRE(engine.present());
    CHECK(window.getSize().x == 200);

    auto use = SfmlEventUse::Consumed;
    onSfmlEvent(engine, [&](const sf::Event&) { return use; });
    sendSfmlEvent(engine, events::closed());
    CHECK(engine.present());
    use = SfmlEventUse::Passed;
    sendSfmlEvent(engine, events::closed());
    CHECK_FALSE(engine.present());
    CHECK_FALSE(window.isOpen());

    engine.onUpdate([&](float) { sfmlWindow(engine).close(); });
    engine.run();
    CHECK(engine.steps() > 0);
}

TEST_CASE("A sprite's blend mode and shader act on it alone") {
    Engine engine{{.size = {100, 20}, .background = rgb(0xff8000)}};
    if (!canDraw(engine))
        return;
    sf::Shader shader;
    REQUIRE(
        shader.loadFromMemory(std::string{"uniform float blue; void main() { gl_FragColor = vec4(0, 0, blue, 1); }"},
                              sf::Shader::Type::Fragment));
    addTile(engine, {0, 0}, rgb(0x00ffff)).setEffect({.blend = sf::BlendMultiply});
    addTile(engine, {10, 0}, rgb(0x00ffff));
    addTile(engine, {20, 0}, {}).setEffect({.shader = &shader, .prepare = [&] { shader.setUniform("blue", 1.0F); }});
    Sprite& sprite = addTile(engine, {30, 0}, {});
    sprite.setEffect({.shader = &shader, .prepare = [&] { shader.setUniform("blue", 0.0F); }});
    engine.onDraw([](Canvas& canvas) { canvas.fillRect({{40, 0}, {50, 10}}, rgb(0x00ff00)); });

    const Image picture = engine.screenshot();
    CHECK(picture.pixel(5, 5) == rgb(0x008000));
    CHECK(picture.pixel(15, 5) == rgb(0x00ffff));
    CHECK(picture.pixel(25, 5) == rgb(0x0000ff));
    CHECK(picture.pixel(35, 5) == rgb(0x000000));
    CHECK(picture.pixel(45, 5) == rgb(0x00ff00));
    sprite.setEffect({});
    CHECK(engine.screenshot().pixel(35, 5) == Color{});
    CHECK(sfmlTexture(sprite.sheet().texture()).getSize().x == 1);
}
