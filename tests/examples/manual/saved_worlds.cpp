// The samples of docs/saved-worlds.md.
#include "support/catch.hpp"

#include <carom/collision/desync.hpp>
#include <carom/collision/mover.hpp>

#include <sstream>

TEST_CASE("The manual's world is saved, written, loaded and compared") {
    carom::World world{{.gravity = {0, 980}}};
    const carom::BodyId ball = world.create({.name = "ball", .hitbox = carom::circle(8)});
    const carom::Mover mover{{.stepHeight = 5}};
    std::stringstream file;
    std::ostringstream log;

    const std::vector<std::byte> bytes = world.toBytes();
    file.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));

    const std::string content{std::istreambuf_iterator<char>{file}, {}};
    carom::World loaded;
    loaded.loadBytes(std::as_bytes(std::span{content}));
    loaded.setVelocity(ball, {10, 0}); // Handles are the same.

    const std::vector<std::byte> moverBytes = mover.toBytes();
    carom::Mover loadedMover;
    loadedMover.loadBytes(loaded, moverBytes);

    if (const auto desync = carom::findDesync(world.toBytes(), loaded.toBytes()))
        log << desync->message;

    CHECK(loadedMover.settings().stepHeight == 5);
    CHECK(log.str() == R"(body "ball" (0): velocity (x) is 0 in the first world and 10 in the second)");
}
