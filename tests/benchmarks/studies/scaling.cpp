// Studies of how a step grows with the number of bodies.
#include "studies/plot.hpp"
#include "studies/studies.hpp"

#include <fstream>

namespace carom::bench {
namespace {

constexpr int steps = 40;
constexpr int mostForPairwise = 10'000;

Round roundOf(Pile pile, const WorldSettings& settings, const Options& options) {
    pile.judge = [](const Pile&, std::span<const Pile::Body>) { return Figures{}; };
    return [=, pile = std::move(pile)] { return play(pile, caromContender(settings).pile, steps, options); };
}

/// A field of about `count` balls, as near to square as can be.
Pile squareOf(int count) {
    const auto side = static_cast<int>(std::lround(std::sqrt(count)));
    return makeBalls(side, side);
}

void addBall(Pile& pile, Vec2 position, float radius) {
    pile.bodies.push_back({pile.shapes.size(), position});
    pile.shapes.push_back({Convex::circle({}, radius)});
}

/// Every other ball is 2 px across, and beside the field lie balls of up to 20,000 px.
Pile mixedSizes(int count) {
    Pile pile = squareOf(count);
    for (std::size_t i = 1; i < pile.shapes.size(); i += 2)
        pile.shapes[i].front().radius = 1;
    for (const float radius : {40.0F, 160.0F, 625.0F, 2500.0F, 10'000.0F})
        addBall(pile, {-2 * radius - 64, 0}, radius);
    return pile;
}

Pile withOutlier(int count) {
    Pile pile = squareOf(count);
    addBall(pile, {9e6F, 9e6F}, 8);
    return pile;
}

} // namespace

Table studyScaling(const Setup& setup) {
    const std::array kinds{BroadPhase::Auto, BroadPhase::Pairwise, BroadPhase::Hash, BroadPhase::Bsp, BroadPhase::Bvh};
    std::vector<Curve> curves;
    curves.reserve(kinds.size());
    for (const BroadPhase kind : kinds)
        curves.push_back({std::string{nameOf(kind)}});

    Table table;
    for (const int count : {100, 300, 1000, 3000, 10'000, 30'000, 100'000}) {
        const Pile pile = squareOf(count);
        const auto bodies = static_cast<double>(pile.bodies.size() - 1);
        Row& row = table.emplace_back(Row{{"bodies", bodies}});
        for (std::size_t i = 0; i < kinds.size(); ++i) {
            if (kinds[i] == BroadPhase::Pairwise && count > mostForPairwise)
                continue;
            WorldSettings settings = setup.settings;
            settings.broadPhase = kinds[i];
            const double ms = interleave({roundOf(pile, settings, setup.options)}, setup.options).front().meanMs;
            row.push_back({curves[i].name + "_ms", ms});
            curves[i].points.push_back({bodies, ms});
        }
    }
    if (!setup.plot.empty() && !(std::ofstream{setup.plot} << logLogPlot(curves, "balls", "ms per step") << std::flush))
        throw Error{"cannot write " + setup.plot};
    return table;
}

Table studyLayouts(const Setup& setup) {
    const std::array<std::pair<std::string, Pile (*)(int)>, 5> layouts{
        {{"even", squareOf},
         {"sizes from 2 to 20,000 px", mixedSizes},
         {"one body 9,000,000 px away", withOutlier},
         {"one row", [](int count) { return makeBalls(count, 1); }},
         {"one column", [](int count) { return makeBalls(1, count); }}}};

    Table table;
    for (const auto& [name, make] : layouts) {
        const std::vector<Outcome> outcomes = interleave({roundOf(make(10'000), setup.settings, setup.options),
                                                          roundOf(make(100'000), setup.settings, setup.options)},
                                                         setup.options);
        table.push_back({{"layout", name},
                         {"10k_ms", outcomes[0].meanMs},
                         {"100k_ms", outcomes[1].meanMs},
                         {"growth", outcomes[1].meanMs / outcomes[0].meanMs}});
    }
    return table;
}

Table studyChains(const Setup& setup) {
    Table table;
    for (const int links : {10, 100, 1000, 10'000}) {
        const Round round = [&] {
            return play(makeChain(links), caromContender(setup.settings).pile, 120, setup.options);
        };
        const Outcome outcome = interleave({round}, setup.options).front();
        Row& row = table.emplace_back(Row{{"links", static_cast<double>(links)},
                                          {"ms_per_step", outcome.meanMs},
                                          {"us_per_link", 1000 * outcome.meanMs / links}});
        append(row, outcome.quality);
    }
    return table;
}

} // namespace carom::bench
