#include "fight.hpp"

using namespace carom;

int main() {
    Engine engine{{.title = "Boss"}};
    int health = 100;
    example::startFight(engine, health);

    engine.scene().find("knight").onUpdate([&input = engine.input()](Object knight, float seconds) {
        knight.move(Vec2{input.axis(Key::Left, Key::Right), input.axis(Key::Up, Key::Down)} * 300 * seconds);
        auto& sprite = knight.get<Sprite>();
        if (input.wasPressed(Key::Z))
            sprite.restart("slash");
        if (!sprite.isPlaying())
            sprite.play("idle");
        if (input.wasPressed(Key::X))
            example::shoot(knight);
    });
    engine.onDraw([&](Canvas& canvas) {
        canvas.text("Health " + std::to_string(health) + "\nArrows move, Z swings, X shoots, F1 shows the hitboxes",
                    {640, 20}, {.size = 24, .align = Align::Center});
    });
    engine.run();
}
