// carom-laws: prints the worst error of each law on each backend, as a Markdown table.
#include "laws.hpp"

#if CAROM_HAS_BOX2D
#include <carom/box2d_backend/box2d_backend.hpp>
#endif

#include <CLI/CLI.hpp>

#include <algorithm>
#include <iostream>

namespace {

using namespace carom;
using namespace carom::laws;

struct Options {
    std::vector<int> laws;
    std::vector<int> rates{60};
    std::vector<std::string> backends;
    unsigned seed = 1;
    unsigned seeds = 100;
    unsigned failures = 3;
    float pixelsPerMeter = 50;
    bool noSleep = false;
    bool company = false;
};

struct Column {
    std::string name;
    std::string title;
    decltype(Conditions::backend) backend;
    std::size_t lawsMet = 0;
};

std::vector<Column> allColumns([[maybe_unused]] const Options& options) {
    std::vector<Column> columns{{"carom", "Carom", {}}};
#if CAROM_HAS_BOX2D
    columns.push_back({"box2d", "Box2D " + box2dVersion(), [&] { return box2dBackend({options.pixelsPerMeter}); }});
#endif
    return columns;
}

struct Outcome {
    std::vector<Measure> worst;
    bool met = true;
    bool refused = false;
};

/// Tries a law on every rate and seed, and names the first few that fail on standard error.
Outcome outcomeOf(const Law& law, const Column& column, const Options& options) {
    Outcome outcome;
    const unsigned seeds = law.shareOf(options.seeds);
    for (const int rate : law.atEveryRate ? options.rates : std::vector{60}) {
        unsigned failures = 0;
        const std::string heading =
            "law " + std::to_string(law.number) + " on " + column.name + " at " + std::to_string(rate) + " Hz";
        for (unsigned seed = options.seed; seed < options.seed + seeds; ++seed) {
            const Trial trial = law.attempt({rate, column.backend, !options.noSleep, options.company}, seed);
            for (const Measure& measure : trial.measures())
                keepWorst(outcome.worst, measure);
            outcome.met = outcome.met && trial.holds();
            outcome.refused = outcome.refused || trial.wasRefused();
            if (!trial.holds() && ++failures <= options.failures)
                std::cerr << heading << ", seed " << seed << ": " << trial.summary() << '\n';
        }
        if (failures > 0 && options.failures > 0)
            std::cerr << heading << " fails on " << failures << " of " << seeds << " seeds\n";
    }
    return outcome;
}

/// To two significant digits, with no exponent.
std::string figure(double value, std::string_view unit) {
    constexpr double smallest = 0.0001;
    std::ostringstream text;
    if (value > 0 && value < smallest)
        text << "< " << smallest;
    else
        text << std::setprecision(value < 99 ? 2 : 9) << (value < 99 ? value : std::round(value));
    return text.str().append(unit);
}

std::string cell(const std::vector<Measure>& measures, const std::function<std::string(const Measure&)>& show) {
    std::string text;
    for (const Measure& measure : measures)
        text += (text.empty() ? " " : ", ") + show(measure);
    return text + " |";
}

std::string showTolerance(const Measure& measure) {
    return measure.quantity + ' ' + figure(measure.tolerance.amount, measure.tolerance.unit);
}

std::string showError(const Measure& measure) {
    const std::string text = figure(measure.error, measure.tolerance.unit);
    return measure.holds() ? text : "**" + text + "**";
}

void printRow(const Law& law, std::vector<Column>& columns, const Options& options) {
    std::string tolerances = " |";
    std::string errors;
    for (Column& column : columns) {
        const Outcome outcome = outcomeOf(law, column, options);
        column.lawsMet += outcome.met ? 1U : 0U;
        if (!outcome.refused)
            tolerances = cell(outcome.worst, showTolerance);
        errors += outcome.refused ? " **cannot run it** |" : cell(outcome.worst, showError);
    }
    std::cout << "| " << law.number << " | " << law.title << " |" << tolerances << errors << std::endl;
}

/// Returns false if Carom breaks a law.
bool printTable(const Options& options) {
    const auto unwanted = [](const auto& wanted, const auto& value) {
        return !wanted.empty() && std::ranges::count(wanted, value) == 0;
    };
    std::vector<Law> laws = allLaws();
    std::erase_if(laws, [&](const Law& law) { return unwanted(options.laws, law.number); });
    std::vector<Column> columns = allColumns(options);
    std::erase_if(columns, [&](const Column& column) { return unwanted(options.backends, column.name); });

    std::string rule = "|---|---|---|";
    std::cout << "| | Law | Within |";
    for (const Column& column : columns) {
        std::cout << ' ' << column.title << " |";
        rule += "---|";
    }
    std::cout << '\n' << rule << std::endl;
    for (const Law& law : laws)
        printRow(law, columns, options);
    std::cout << "| | Laws met | |";
    for (const Column& column : columns)
        std::cout << ' ' << column.lawsMet << " of " << laws.size() << " |";
    std::cout << '\n';
    return columns.front().name != "carom" || columns.front().lawsMet == laws.size();
}

/// The numbers that words such as "7" and "28-44" stand for.
std::vector<int> lawsNamed(const std::vector<std::string>& words) {
    const int highest = allLaws().back().number;
    std::vector<int> numbers;
    for (const std::string& word : words) {
        std::istringstream text{word};
        int first = 0;
        text >> first;
        int last = first;
        if (!text.eof() && text.peek() == '-')
            text.ignore() >> last;
        if (!text.eof() || first < 1 || last < first || last > highest)
            throw Error{"--law: '" + word + "' is not a number or a range within 1-" + std::to_string(highest)};
        for (int number = first; number <= last; ++number)
            numbers.push_back(number);
    }
    return numbers;
}

int run(int argc, char** argv) {
    Options options;
    std::vector<std::string> backends;
    for (const Column& column : allColumns(options))
        backends.push_back(column.name);

    CLI::App app{"Prints the worst error of each law of physics, in bold where it is past the tolerance."};
    app.option_defaults()->always_capture_default();
    std::vector<std::string> laws;
    app.add_option("--law", laws, "Only these laws: numbers, or ranges such as 28-44")->delimiter(',');
    app.add_option("--rate", options.rates, "Steps per second; stacks and the laws from 28 on always run at 60")
        ->check(CLI::Range(10, 1000));
    app.add_option("--backend", options.backends, "Only these backends")->check(CLI::IsMember(backends));
    app.add_option("--seed", options.seed, "The first seed");
    app.add_option("--seeds", options.seeds, "Seeds per law; long scenes take fewer")->check(CLI::Range(1, 1'000'000));
    app.add_option("--failures", options.failures, "Failing seeds to describe, per law, backend and rate");
    app.add_option("--pixels-per-meter", options.pixelsPerMeter, "Box2D's scale");
    app.add_flag("--no-sleep", options.noSleep, "Switch sleep off");
    app.add_flag("--company", options.company, "Add a thousand resting bodies, on the law's own floor if it has one");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    options.laws = lawsNamed(laws);
    return printTable(options) ? 0 : 1;
}

} // namespace

int main(int argc, char** argv) {
    try {
        return run(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "carom-laws: " << error.what() << '\n';
        return 2;
    }
}
