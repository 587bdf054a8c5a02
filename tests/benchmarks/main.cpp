// carom-bench: times Carom beside its peers, and against itself.
#include "contests.hpp"
#include "studies/studies.hpp"

#include <carom/collision/world.hpp>

#include <CLI/CLI.hpp>

#include <iostream>

namespace carom::bench {
namespace {

struct Request {
    std::vector<std::string> names;
    std::vector<std::string> engines;
    std::string broadPhase = "auto";
    std::string plot;
    WorldSettings settings{.sleep = false};
    Options options{};
    bool json = false;

    [[nodiscard]] bool asksFor(const std::string& name, const std::string& group) const {
        return std::ranges::count(names, name) + std::ranges::count(names, group) > 0;
    }
};

template <typename Named>
std::vector<std::string> namesOf(const std::vector<Named>& list) {
    std::vector<std::string> names(list.size());
    std::ranges::transform(list, names.begin(), &Named::name);
    return names;
}

void describe(CLI::App& app, Request& request) {
    std::vector<std::string> names = namesOf(contests());
    app.footer("Scenes (\"all\" for every one):\n  " + CLI::detail::join(names, " ") +
               "\n\nStudies of Carom alone (\"studies\" for every one):");
    for (const Study& study : studies()) {
        names.push_back(study.name);
        app.footer(app.get_footer() + "\n  " + study.name + ": " + study.question);
    }
    names.insert(names.end(), {"all", "studies"});

    app.add_option("scene", request.names, "The scenes and studies to run")
        ->required()
        ->check(CLI::IsMember(names).description(""));
    app.add_option("--threads", request.settings.threads, "Carom's threads; the peers always have one")
        ->check(CLI::Range(std::size_t{1}, limits::threads));
    app.add_flag("--quick", request.options.quick, "One round in place of three; 40 steps of balls-100k");
    app.add_option("--steps", request.options.mostSteps, "End a pile after this many steps, and judge it then")
        ->check(CLI::Range(warmUpSteps + 1, 1'000'000));
    app.add_flag("--json", request.json, "Print a line of JSON for each engine in place of tables");
    app.add_option("--engine", request.engines,
                   "Run only this engine, with or without its version: " + CLI::detail::join(namesOf(contenders({}))))
        ->allow_extra_args(false);
    app.add_flag("--profile", request.options.profile, "Add Carom's mean stage times and counters");
    app.add_option("--simd", request.settings.simd, "Carom's vector instruction set");
    app.add_option("--broad-phase", request.broadPhase, "Carom's broad phase: auto, pairwise, hash, bsp or bvh");
    app.add_flag("!--no-gates", request.settings.gates, "Make Carom test every leaf");
    app.add_option("--plot", request.plot, "Write the scaling study to this SVG file");
}

std::vector<Contender> chosenEngines(const Request& request) {
    std::vector<Contender> all = contenders(request.settings);
    if (request.engines.empty())
        return all;
    std::vector<Contender> chosen;
    for (const std::string& name : request.engines) {
        const auto found = std::ranges::find_if(
            all, [&](const Contender& engine) { return engine.name == name || engine.name.starts_with(name + '-'); });
        if (found == all.end())
            throw Error{"--engine: this build has no \"" + name + "\"; it has " +
                        CLI::detail::join(namesOf(all), ", ")};
        chosen.push_back(*found);
    }
    return chosen;
}

void print(const Table& table, const Request& request) {
    if (!table.empty())
        std::cout << (request.json ? asJsonLines(table) : asMarkdown(table) + '\n') << std::flush;
}

/// False if Carom fell short of a scene's quality, or a peer did other work. The peers' quality is only reported.
bool runContests(const Request& request) {
    const std::vector<Contender> engines = chosenEngines(request);
    bool qualityMet = true;
    Table ratios;
    for (const Contest& contest : contests()) {
        if (!request.asksFor(contest.name, "all"))
            continue;
        const std::vector<Standing> standings = hold(contest, engines, request.options);
        print(details(contest, standings), request);
        ratios.push_back(summary(contest, standings));
        for (const auto& [contender, outcome] : standings)
            qualityMet &= contender.kind == Contender::Kind::Carom
                              ? outcome.qualityMet()
                              : std::ranges::all_of(outcome.quality, &Figure::sameWork);
    }
    if (!request.json)
        print(ratios, request);
    return qualityMet;
}

/// False if a row says that its quality was not met.
bool runStudies(const Request& request) {
    const Field failure{"quality_met", false};
    bool qualityMet = true;
    for (const Study& study : studies()) {
        if (!request.asksFor(study.name, "studies"))
            continue;
        Table table = study.run({request.settings, request.options, request.plot});
        if (request.json)
            for (Row& row : table)
                row.insert(row.begin(), {"study", study.name});
        else
            std::cout << study.question << "\n\n";
        print(table, request);
        for (const Row& row : table)
            qualityMet &= std::ranges::count(row, failure) == 0;
    }
    return qualityMet;
}

} // namespace
} // namespace carom::bench

int main(int argc, char** argv) try {
    CLI::App app{"Times Carom beside Box2D and Chipmunk, and checks the quality of every result.", "carom-bench"};
    carom::bench::Request request;
    describe(app, request);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    request.settings.broadPhase = carom::broadPhaseNamed(request.broadPhase);
    const bool scenesPassed = runContests(request);
    return runStudies(request) && scenesPassed ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << "carom-bench: " << error.what() << '\n';
    return 2;
}
