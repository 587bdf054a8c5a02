// Bytes that are cut short, damaged, forged, newer or past a limit.
#include "collision/checks.hpp"
#include "fuzz/saved_world.hpp"
#include "saved_worlds/showcase.hpp"

#include <cstdlib>

using namespace carom;
using namespace carom::test;

namespace {

struct Refusing {
    Refusing() { run(world, 3); }

    /// The message with which the bytes are refused. The world must then be as it was, with its events.
    std::string refusal(std::span<const std::byte> bytes) {
        const std::uint64_t events = digest(world);
        const Bytes before = world.toBytes();
        try {
            world.loadBytes(bytes);
        } catch (const Error& error) {
            return world.toBytes() == before && digest(world) == events ? error.what() : "the world was changed";
        }
        return "it was loaded";
    }

    World world{makeScene(Scene::Balls, 4)};
    Bytes good = Showcase{}.world.toBytes();
};

/// A header, these bytes and a checksum.
Bytes forged(const std::vector<int>& content) {
    Bytes bytes = World{}.toBytes();
    bytes.resize(16);
    for (const int value : content)
        bytes.push_back(static_cast<std::byte>(value));
    bytes.resize(bytes.size() + 8);
    return fuzz::resealed(bytes);
}

void mutate(Bytes& bytes, Random& random) {
    const auto place = bytes.begin() + 16 + static_cast<std::ptrdiff_t>(random.below(bytes.size() - 32));
    const int kind = random.between(0, 9);
    if (kind < 4)
        *place ^= static_cast<std::byte>(1U << random.below(8));
    else if (kind < 8)
        *place = static_cast<std::byte>(std::array{0, 1, 2, 3, 5, 0x4B, 0x7F, 0xFF}.at(random.below(8)));
    else if (kind == 8)
        bytes.erase(place);
    else
        std::swap(*place, bytes[16 + random.below(bytes.size() - 32)]);
}

} // namespace

TEST_CASE_METHOD(Refusing, "Bytes that are cut short or run on are refused") {
    CHECK_THAT(refusal({}), mentions("no bytes"));
    for (std::size_t size = 1; size < good.size(); size += size < 40 ? 1 : 37)
        REQUIRE_THAT(refusal(std::span{good}.first(size)), mentions("cut short"));
    CHECK_THAT(refusal(std::span{good}.first(good.size() - 1)), mentions("cut short"));
    good.emplace_back();
    CHECK_THAT(refusal(good), mentions("damaged"));
    CHECK_THAT(refusal(fuzz::resealed(good)), mentions("after its last field"));
}

TEST_CASE_METHOD(Refusing, "A wrong bit is noticed wherever it is") {
    for (std::size_t place = 0; place < good.size(); place += place < 16 || place + 20 > good.size() ? 1 : 7) {
        CAPTURE(place);
        Bytes bytes = good;
        bytes[place] ^= static_cast<std::byte>(1U << place % 8);
        REQUIRE_THAT(refusal(bytes), mentions(place < 16 ? "cannot be loaded" : "damaged"));
    }
}

TEST_CASE_METHOD(Refusing, "Other files and newer versions are refused as such") {
    const std::string_view scene = R"({"format": "carom-scene", "bodies": []})";
    CHECK_THAT(refusal(std::as_bytes(std::span{scene})), mentions("not those of a saved world"));
    good[8] = std::byte{200};
    CHECK_THAT(refusal(fuzz::resealed(good)), mentions("version 200") && mentions("newer"));
}

TEST_CASE_METHOD(Refusing, "A forged world that fails late leaves none of its parts behind") {
    good.erase(good.end() - 30, good.end() - 8);
    CHECK_THAT(refusal(fuzz::resealed(good)), mentions("it ends within"));
    CHECK(world.part(addKinematic(world, circle(1).named("next")), "next").index() == 5); // After the four walls.
}

TEST_CASE_METHOD(Refusing, "A few bytes cannot ask for more than the limits allow") {
    CHECK_THAT(refusal(forged({0xFF, 0xFF, 0xFF, 0xFF, 0x7F})), mentions("past the limit"));
    CHECK_THAT(refusal(forged({0xFF, 0xFF, 0x7F})), mentions("it ends within parts"));

    // One node: a grid with no name, whose columns and rows are each the double 65536.
    const std::vector<int> grid{0, 1, 0, 3, 0, 0, 0, 0, 0, 0, 0xF0, 0x40, 0, 0, 0, 0, 0, 0, 0xF0, 0x40};
    std::vector<int> padded = grid;
    padded.resize(grid.size() + 40);
    CHECK_THAT(refusal(forged(padded)), mentions("cells") && mentions("past the limit"));
}

TEST_CASE("A world that could not be loaded is not saved") {
    // Its long name makes this count as two million pieces, and it is used at ten scales.
    const Hitbox wordy = group(std::vector<Hitbox>(1024, circle(1))).named(std::string(500'000, 'x'));
    World world;
    for (int scale = 1; scale <= 10; ++scale)
        world.setScale(addKinematic(world, wordy), {static_cast<float>(scale), static_cast<float>(scale)});
    CHECK_THROWS_WITH(world.toBytes(), mentions("cannot be saved") && mentions("pieces"));
}

TEST_CASE("Forged worlds are refused, or else can be stepped and saved again") {
    const char* const asked = std::getenv("CAROM_FORGERIES");
    const int rounds = asked != nullptr ? std::atoi(asked) : 600;
    Showcase showcase;
    std::vector<Bytes> seeds{showcase.world.toBytes(), Mover{}.toBytes()};
    run(showcase.world, 40);
    showcase.world.wake(showcase.crate);
    seeds.push_back(showcase.world.toBytes());
    World brawl{makeScene(Scene::Brawl, 8)};
    static_cast<void>(play(brawl, 40));
    seeds.push_back(brawl.toBytes());
    int loaded = 0;
    for (int round = 0; round < rounds; ++round) {
        CAPTURE(round);
        Random random{static_cast<std::uint64_t>(round)};
        Bytes bytes = random.pick(seeds);
        for (int changes = random.between(1, 3); changes > 0; --changes)
            mutate(bytes, random);
        loaded += fuzz::tryLoading(fuzz::resealed(bytes)) ? 1 : 0;
    }
    CHECK(loaded > rounds / 10);
    CHECK(loaded < rounds - rounds / 10);
}
