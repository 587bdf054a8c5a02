#include "shell/game.hpp"

#include <CLI/CLI.hpp>

#include <charconv>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <numeric>

namespace game {
namespace {

struct Arguments {
    Options game;
    std::optional<std::uint32_t> seed;
    std::optional<std::uint32_t> frames;
    bool measure = false;
    std::string screenshot;
    std::string assets;
};

/// Decimal only: the parser's own conversion would take 010 for 8.
CLI::Option* addNumber(CLI::App& app, const std::string& name, std::uint32_t least, std::uint32_t most,
                       const std::function<void(std::uint32_t)>& store, const std::string& help) {
    const auto parse = [=](const std::string& text) {
        std::uint32_t value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc{} || end != text.data() + text.size() || value < least || value > most)
            throw CLI::ValidationError(name, "'" + text + "' is not a whole number from " + grouped(least) + " to " +
                                                 grouped(most));
        store(value);
    };
    return app.add_option_function<std::string>(name, parse, help)->type_name("N");
}

void describe(CLI::App& app, Arguments& to) {
    constexpr std::uint32_t any = std::numeric_limits<std::uint32_t>::max();
    app.add_option("--mode", to.game.mode, "Start in arcade, balls, billiards, duel, pile or pinball")
        ->type_name("NAME");
    app.add_option("--backend", to.game.backend, "The solver: carom or box2d")->type_name("NAME");
    addNumber(
        app, "--seed", 0, any, [&](std::uint32_t n) { to.seed = n; }, "By default 1 with --frames, otherwise random");
    addNumber(
        app, "--wave", 1, 99, [&](std::uint32_t n) { to.game.wave = static_cast<int>(n); },
        "The arcade's first wave; every fifth is the boss");
    app.add_flag("--autoplay", to.game.autoplay, "Skip the title and let the game play itself");
    CLI::Option* frames = addNumber(
        app, "--frames", 0, any, [&](std::uint32_t n) { to.frames = n; },
        "Run this many steps as fast as possible, with no window");
    app.add_flag("--measure", to.measure, "Show every one of those steps in a window, and report frames a second")
        ->needs(frames);
    app.add_flag("--overlay", to.game.overlay, "Start with the overlay on");
    app.add_option("--screenshot", to.screenshot, "Save the last picture")->type_name("OUT.png");
    app.add_option("--assets", to.assets, "The folder of pictures, sounds and levels")->type_name("FOLDER");
    const auto saveIn = [&](const std::string& folder) { to.game.saveFolder = pathFromUtf8(folder); };
    app.add_option_function<std::string>("--save-folder", saveIn, "Where the high score is kept")->type_name("FOLDER");
}

/// Steps and draws with no waiting. Returns its figures as members of a JSON object.
std::string measure(Engine& engine, std::uint32_t frames) {
    using Clock = std::chrono::steady_clock;
    std::vector<double> times;
    for (bool open = engine.present(); open && times.size() < frames;) {
        const Clock::time_point start = Clock::now();
        engine.step();
        open = engine.present();
        times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    }
    if (times.empty())
        return {};
    std::ranges::sort(times);
    const double mean = std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
    return ", \"fps\": " + decimal(1000 / mean, 1) + ", \"p99_ms\": " + decimal(times[times.size() * 99 / 100], 2);
}

void report(const Game& game, const std::string& timing) {
    constexpr std::array screens{"title", "playing", "paused", "ended"};
    const World& world = game.engine().get<CollisionModule>().world();
    std::cout << R"({"mode": ")" << game.modeInfo().name << R"(", "backend": ")" << world.backend()
              << R"(", "frames": )" << game.engine().steps();
    for (const auto& [name, value] : game.figures())
        std::cout << ", \"" << name << "\": " << value;
    std::cout << R"(, "screen": ")" << screens.at(static_cast<std::size_t>(game.screen())) << R"(", "broad_phase": ")"
              << nameOf(world.settings().broadPhase) << R"(", "hash": ")" << std::hex << std::setw(16)
              << std::setfill('0') << world.hash() << '"' << timing << "}\n";
}

void play(Arguments arguments) {
    arguments.game.seed = arguments.seed.value_or(arguments.frames ? 1 : std::random_device{}());
    if ((!arguments.frames || arguments.measure || !arguments.screenshot.empty()) && !Engine::hasDisplay())
        throw Error("there is no display: use xvfb-run, or --frames without --screenshot and --measure");
    Engine engine{engineConfig(arguments.assets)};
    const Game& game = addGame(engine, arguments.game);
    std::string timing;
    if (arguments.measure)
        timing = measure(engine, *arguments.frames);
    else if (arguments.frames)
        engine.step(*arguments.frames);
    else
        engine.run();
    if (!arguments.screenshot.empty())
        engine.screenshot().save(arguments.screenshot);
    report(game, timing);
}

} // namespace
} // namespace game

int main(int count, char** words) {
    try {
        CLI::App app{"Carom's arcade game and playgrounds. It prints one line of JSON when it ends.", "carom-arcade"};
        game::Arguments arguments;
        game::describe(app, arguments);
        try {
            app.parse(count, words);
        } catch (const CLI::Success& request) {
            return app.exit(request);
        }
        game::play(arguments);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "carom-arcade: " << error.what() << '\n';
        return 2;
    }
}
