#include "breakout.hpp"

int main() {
    carom::Engine engine{{.title = "Breakout", .size = carom::example::Breakout::size}};
    engine.add<carom::example::Breakout>();
    engine.run();
}
