#include "contests.hpp"

#include <algorithm>
#include <functional>

namespace carom::bench {
namespace {

template <typename Scene>
auto rounds(Starter<Scene> Contender::*kind, std::type_identity_t<Scene> (*make)(), int steps, int quickSteps) {
    return [=](const Contender& contender, const Options& options) -> Round {
        if (!(contender.*kind))
            return {};
        return [=] { return play(make(), contender.*kind, options.quick ? quickSteps : steps, options); };
    };
}

auto pileRounds(Pile (*make)(), int steps) {
    return rounds(&Contender::pile, make, steps, steps);
}

auto sweptPileRounds(Pile (*make)(), int steps) {
    return rounds(&Contender::sweptPile, make, steps, steps);
}

template <typename Scene>
auto actionRounds(Starter<Scene> Contender::*kind) {
    return rounds(
        kind, [] { return Scene{}; }, Scene::steps, Scene::steps);
}

Pile makeManyBalls() {
    Pile pile = makeBalls(400, 250);
    pile.memoryLimit = 60;
    return pile;
}

const Outcome* fastest(const std::vector<Standing>& standings, Contender::Kind kind) {
    const Outcome* best = nullptr;
    for (const auto& [contender, outcome] : standings)
        if (contender.kind == kind && (!best || outcome.meanMs < best->meanMs))
            best = &outcome;
    return best;
}

/// Fails those of Carom's figures that a peer bounds, where one does better.
void compareWithPeers(Figures& figures, const std::vector<Standing>& standings) {
    for (const auto& [contender, outcome] : standings)
        for (std::size_t i = 0; contender.kind == Contender::Kind::Peer && i < figures.size(); ++i)
            if (figures[i].boundedByPeers && figures[i].value > outcome.quality[i].value)
                figures[i].met = false;
}

std::string times(double ratio) {
    return formatted(ratio) + "x";
}

/// The least and the greatest of the rounds' own ratios.
std::string spreadOf(const Outcome& peer, const Outcome& carom) {
    std::vector<double> ratios(carom.roundsMs.size());
    std::ranges::transform(peer.roundsMs, carom.roundsMs, ratios.begin(), std::divides{});
    const auto [least, most] = std::ranges::minmax(ratios);
    return formatted(least) + " to " + formatted(most);
}

} // namespace

std::vector<Contest> contests() {
    return {{"balls-1k", std::nullopt, pileRounds([] { return makeBalls(40, 25); }, 600)},
            {"balls", 6, pileRounds([] { return makeBalls(100, 100); }, 600)},
            {"balls-100k", 6, rounds(&Contender::pile, makeManyBalls, 120, 40)},
            {"crowd-swept", 20, actionRounds(&Contender::sweptCrowd), 1.2},
            {"crowd", 30, actionRounds(&Contender::crowd), 2.5},
            {"skeletons", 10, actionRounds(&Contender::skeletons)},
            {"bullets", 9, actionRounds(&Contender::bullets), 4},
            {"bullet-bodies", 2, actionRounds(&Contender::bulletBodies), 1.2},
            {"rays", 4.5, actionRounds(&Contender::rays)},
            {"tiny-game", 1,
             rounds(
                 &Contender::game, [] { return makeGame(20); }, gameSteps, gameSteps)},
            {"small-game", 1,
             rounds(
                 &Contender::game, [] { return makeGame(200); }, gameSteps, gameSteps)},
            {"platformer", std::nullopt, rounds(&Contender::game, makePlatformer, 600, 60)},
            {"rubble", 3, pileRounds(makeRubble, 600)},
            {"pyramid", 1.2, pileRounds(makePyramid, 500)},
            {"tumbler", 1.5, pileRounds(makeTumbler, 600)},
            {"many-pyramids", 1.2, sweptPileRounds(makeManyPyramids, 200)},
            {"spinner", 1.2, sweptPileRounds(makeSpinner, 500)},
            {"junkyard", 1.2, sweptPileRounds(makeJunkyard, 800)},
            {"net", 1.2, sweptPileRounds(makeNet, 500)},
            {"ragdolls", 1.2, sweptPileRounds(makeRagdolls, 600)}};
}

Contest contestNamed(const std::string& name) {
    const std::vector<Contest> all = contests();
    return *std::ranges::find(all, name, &Contest::name);
}

std::vector<Contender> contenders(const WorldSettings& settings) {
    std::vector<Contender> all{caromContender(settings)};
#ifdef CAROM_BOX2D_VERSION
    all.push_back(box2dContender());
    all.push_back(gatedBox2dContender());
#endif
#ifdef CAROM_HAS_CHIPMUNK
    all.push_back(chipmunkContender());
#endif
    return all;
}

std::vector<Standing> hold(const Contest& contest, const std::vector<Contender>& engines, const Options& options) {
    std::vector<Standing> standings;
    std::vector<Round> entrants;
    for (const Contender& contender : engines) {
        if (Round round = contest.roundFor(contender, options)) {
            standings.push_back({contender});
            entrants.push_back(std::move(round));
        }
    }
    const std::vector<Outcome> outcomes = interleave(entrants, options);
    for (std::size_t i = 0; i < standings.size(); ++i)
        standings[i].outcome = outcomes[i];
    for (auto& [contender, outcome] : standings)
        if (contender.kind == Contender::Kind::Carom)
            compareWithPeers(outcome.quality, standings);
    return standings;
}

Table details(const Contest& contest, const std::vector<Standing>& standings) {
    Table table;
    for (const auto& [contender, outcome] : standings) {
        Row& row = table.emplace_back(Row{{"scene", contest.name},
                                          {"engine", contender.name},
                                          {"threads", static_cast<double>(contender.threads)},
                                          {"ms_per_step", outcome.meanMs},
                                          {"p99_ms", outcome.p99Ms},
                                          {"worst_ms", outcome.worstMs},
                                          {"quality_met", outcome.qualityMet()}});
        append(row, outcome.quality);
        append(row, outcome.profile);
    }
    return table;
}

Row summary(const Contest& contest, const std::vector<Standing>& standings) {
    Row row{{"Scene", '`' + contest.name + '`'}};
    for (const auto& [contender, outcome] : standings)
        row.push_back({contender.name + " (ms)", outcome.meanMs});
    const Outcome* carom = fastest(standings, Contender::Kind::Carom);
    if (!carom)
        return row;
    if (const Outcome* peer = fastest(standings, Contender::Kind::Peer)) {
        row.push_back({"Against fastest peer", times(peer->meanMs / carom->meanMs)});
        row.push_back({"Spread", spreadOf(*peer, *carom)});
        row.push_back({"Target", contest.target ? times(*contest.target) : ""});
        row.push_back({"At 99th percentile", times(peer->p99Ms / carom->p99Ms)});
        row.push_back({"Worst step", times(peer->worstMs / carom->worstMs)});
    }
    if (const Outcome* handmade = fastest(standings, Contender::Kind::Handmade)) {
        row.push_back({"Against gated-box2d", times(handmade->meanMs / carom->meanMs)});
        row.push_back({"Gated target", contest.gatedTarget ? times(*contest.gatedTarget) : ""});
    }
    row.push_back({"Quality met", carom->qualityMet()});
    return row;
}

} // namespace carom::bench
