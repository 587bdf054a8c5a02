// The samples of docs/sfml.md.
#include "sfml_bridge/support.hpp"

TEST_CASE("sfml.md: the pieces, for objects in a vector") {
    struct Rock {
        sf::CircleShape shape{10};
        carom::BodyId body;
        int knocks = 0;
    };
    std::vector<Rock> rocks(2);
    rocks[1].shape.setPosition({100, 0});
    sf::RectangleShape paddle{{20, 40}};
    paddle.setPosition({90, 100});
    const sf::Time elapsed = sf::milliseconds(20);

    carom::World world{{.gravity = {0, 980}}};
    carom::FixedStep steps{world};
    carom::BodyMap<std::size_t> rockOf;
    for (std::size_t i = 0; i < rocks.size(); ++i) {
        rocks[i].body = carom::addBody(world, rocks[i].shape,
                                       {.hitbox = carom::circle({10, 10}, 10), .report = carom::Report::Contacts});
        rockOf.set(rocks[i].body, i);
    }
    const carom::BodyId paddleBody = carom::addBody(world, paddle, carom::box({20, 20}, {40, 40}));

    for (int frame = 0; frame < 50; ++frame) {
        const auto beforeStep = [&] { carom::follow(world, paddleBody, paddle); };
        const auto afterStep = [&] {
            for (const carom::TouchEvent& touch : world.bodyEvents())
                for (const carom::BodyId body : {touch.a, touch.b})
                    if (const std::size_t* rock = rockOf.find(body))
                        ++rocks[*rock].knocks;
        };
        steps.advance(elapsed, beforeStep, afterStep);
        for (Rock& rock : rocks)
            steps.place(rock.shape, rock.body);
    }
    CHECK(rocks[0].knocks == 0);
    CHECK(rocks[1].knocks == 1);
    CHECK_THAT(rocks[1].shape.getPosition().y, WithinAbs(80, 0.5));
}

TEST_CASE("library.md: debug lines") {
    carom::World world;
    world.create({.hitbox = carom::box({30, 20}), .position = {100, 100}});
    float drawn = 0;
    const auto drawLine = [&](carom::Vec2 from, carom::Vec2 to, carom::DebugColor) { drawn += length(to - from); };

    std::vector<carom::DebugLine> lines;
    carom::debugLines(world, lines, {.region = {{0, 0}, {800, 600}}}, {.gates = false});
    for (const carom::DebugLine& line : lines)
        drawLine(line.from, line.to, line.color);
    CHECK(drawn == 100);
}
