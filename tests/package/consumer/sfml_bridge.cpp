#include <carom/sfml_bridge/sfml_bridge.hpp>

#include <cmath>

int main() {
    carom::Bridge<> bridge{{.gravity = {0, 980}, .walls = carom::Rect{{0, 0}, {200, 100}}}};
    sf::Transformable ball;
    ball.setPosition({100, 50});
    bridge.attach(ball, carom::circle(10), carom::BodyType::Dynamic);
    for (int frame = 0; frame < 100; ++frame)
        bridge.advance(sf::milliseconds(20));
    return std::abs(ball.getPosition().y - 90) < 0.5F ? 0 : 1;
}
