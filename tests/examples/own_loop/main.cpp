// A plain SFML game, with its own window, loop and sprites. Run it from the folder that holds `assets`.
#include <carom/sfml_bridge/sfml_bridge.hpp>

#include <SFML/Graphics.hpp>

#include <cmath>
#include <list>

namespace {

struct Actor : sf::Sprite {
    Actor(const sf::Texture& texture, sf::Vector2f position) : sf::Sprite(texture) {
        setOrigin(sf::Vector2f{texture.getSize()} / 2.F);
        setPosition(position);
    }

    bool spent = false;
};

bool staysOpen(sf::Window& window) {
#if SFML_VERSION_MAJOR >= 3
    while (const auto event = window.pollEvent())
        if (event->is<sf::Event::Closed>())
            return false;
#else
    for (sf::Event event{}; window.pollEvent(event);)
        if (event.type == sf::Event::Closed)
            return false;
#endif
    return true;
}

} // namespace

int main() {
    sf::RenderWindow window{sf::VideoMode({1280, 720}), "A loop of my own"};
    window.setFramerateLimit(120);
    sf::Texture hull;
    sf::Texture bolt;
    if (!hull.loadFromFile("assets/arcade/boss-hull.png") || !bolt.loadFromFile("assets/arcade/shot.png"))
        return 1;
    Actor boss{hull, {900, 360}};
    std::list<Actor> shots;
    int health = 40;
    int steps = 0;

    carom::Bridge<Actor> bridge;
    const auto core = carom::circle({140, 103}, 22).named("core").priority(1);
    bridge.attach(boss, carom::group({bridge.fit(boss), core}).as(carom::Role::Hurt));

    for (sf::Clock clock; health > 0 && staysOpen(window);) {
        bridge.advance(clock.restart(), [&] {
            for (const carom::Hit& hit : bridge.world().hits()) {
                health -= hit.part.is("core") ? 10 : 1;
                bridge.objectOf(hit.attacker)->spent = true;
            }
            for (Actor& shot : shots) {
                shot.move({30, 0});
                shot.spent = shot.spent || shot.getPosition().x > 1280;
                if (shot.spent)
                    bridge.detach(shot);
            }
            shots.remove_if([](const Actor& shot) { return shot.spent; });
            boss.setPosition({900, 360 + 200 * std::sin(static_cast<float>(++steps) / 40)});
            if (steps % 6 == 0) {
                Actor& shot = shots.emplace_back(bolt, sf::Vector2f{0, 360});
                bridge.attach(shot, carom::circle({20, 10}, 4).as(carom::Role::Hit));
            }
        });
        window.clear();
        window.draw(boss);
        for (const Actor& shot : shots)
            window.draw(shot);
        window.draw(carom::DebugDraw{bridge.world()});
        window.display();
    }
}
