#include "fuzz/saved_world.hpp"

#include <carom/collision/desync.hpp>
#include <carom/collision/mover.hpp>

namespace carom::fuzz {
namespace {

void keeps(bool isKept, const char* promise) {
    if (!isKept)
        throw std::logic_error(promise);
}

template <typename Call>
bool succeeds(const Call& call) {
    try {
        call();
        return true;
    } catch (const Error&) {
        return false;
    }
}

void putNumber(std::span<std::byte> place, std::uint64_t value) {
    for (std::size_t i = 0; i < place.size(); ++i)
        place[i] = static_cast<std::byte>(value >> 8 * i);
}

/// Steps and asks, as a game would. Calls may refuse what they find, but must not crash.
void useLoaded(World& world) {
    for (int step = 0; step < 3; ++step) {
        succeeds([&] { world.step(); });
        succeeds([&] { static_cast<void>(world.castAll(Ray{{-100, -100}, {1000, 300}})); });
        static_cast<void>(world.touches());
        static_cast<void>(world.contacts());
        const std::vector<BodyId> bodies = world.bodies();
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            if (step == 1 && i % 2 == 0)
                world.destroy(bodies[i]);
            else
                world.wake(bodies[i]);
        }
    }
}

} // namespace

std::vector<std::byte> resealed(std::span<const std::byte> bytes) {
    std::vector<std::byte> sealed(bytes.begin(), bytes.end());
    if (sealed.size() < 24)
        return sealed;
    putNumber(std::span{sealed}.subspan(12, 4), sealed.size());
    std::uint64_t checksum = 14695981039346656037ULL;
    for (const std::byte byte : std::span{sealed}.first(sealed.size() - 8))
        checksum = (checksum ^ static_cast<std::uint64_t>(byte)) * 1099511628211ULL;
    putNumber(std::span{sealed}.last(8), checksum);
    return sealed;
}

bool tryLoading(std::span<const std::byte> bytes) {
    World world;
    const BodyId floor = world.create({.type = BodyType::Static, .hitbox = box({100, 10}).named("floor")});
    const BodyId hero = world.create({.type = BodyType::Kinematic, .hitbox = box({4, 4}), .position = {0, -7}});
    const std::vector<std::byte> before = world.toBytes();
    if (Mover mover; succeeds([&] { mover.loadBytes(world, bytes); })) {
        succeeds([&] { mover.catchUp(world, hero); });
        succeeds([&] { mover.move(world, hero, {10, 10}); });
        return true;
    }
    if (!succeeds([&] { world.loadBytes(bytes); })) {
        keeps(world.toBytes() == before && world.contains(floor), "bytes that are refused change nothing");
        succeeds([&] { static_cast<void>(findDesync(bytes, before)); });
        return false;
    }
    const std::vector<std::byte> again = world.toBytes();
    World second;
    second.loadBytes(again);
    keeps(second.toBytes() == again, "a loaded world is saved and loaded without loss");
    keeps(!findDesync(again, again), "a world does not differ from itself");
    useLoaded(world);
    return true;
}

void savedWorld(std::string_view input) {
    tryLoading(resealed(std::as_bytes(std::span{input})));
}

} // namespace carom::fuzz
