#include "rocks.hpp"

using namespace carom;
using namespace carom::example;

int main() {
    Engine engine{{.title = "Rocks", .size = {1280, 720}}};
    engine.add<CollisionModule>({.walls = engine.bounds()});

    int score = 0;
    addShip(engine, score);
    engine.onUpdate([&](float) {
        if (engine.scene().objectsWith<Rock>().empty())
            for (const float x : {150.0F, 400.0F, 880.0F, 1130.0F})
                addRock(engine, {x, 120}, direction(degrees(x)) * 150);
    });
    engine.onDraw([&](Canvas& canvas) {
        canvas.setSpace(Space::Screen);
        canvas.text("Score " + std::to_string(score), {640, 16}, {.size = 32, .align = Align::Center});
    });
    engine.run();
}
