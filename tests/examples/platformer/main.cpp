#include "platformer.hpp"

int main() {
    carom::Engine engine{{.title = "Platformer", .size = {960, 576}, .filter = carom::Filter::Pixelated}};
    engine.add<carom::example::Platformer>();
    engine.run();
}
