#include <carom/collision_plugin/collision_module.hpp>

#include <SFML/Graphics/RectangleShape.hpp>

int main() {
    carom::Engine engine;
    engine.add<carom::CollisionModule>({.walls = engine.bounds()});
    sf::RectangleShape marker;
    auto ball = engine.scene().spawn("ball", {100, 100});
    ball.add<carom::Collider>(carom::circle(10), carom::BodyType::Dynamic)
        .setVelocity({-300, 0})
        .onBegin([&](const carom::CollisionEvent& touch) { marker.setPosition(touch.point); });
    engine.step(60);
    const sf::Vector2f point = marker.getPosition();
    return length(carom::Vec2{point} - carom::Vec2{0, 100}) < 0.5F ? 0 : 1;
}
