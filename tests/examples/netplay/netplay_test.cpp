// Two processes fight with late inputs, a third joins in mid-fight, and all must end where a game with no network does.
#include "examples/netplay/peers.hpp"
#include "support/catch.hpp"

#include <carom/collision/desync.hpp>

#include <iostream>
#include <sys/wait.h>

using namespace carom;
using namespace carom::netplay;

namespace {

/// Runs a peer in a process of its own, which then reports its effort and its fight.
class Process {
public:
    /// The child hangs up the `unused` links, so that no process waits for one that has failed.
    template <typename Peer>
    Process(std::initializer_list<Link*> unused, const Peer& peer) : m_id(fork()) {
        if (m_id != 0) {
            m_report[1].hangUp();
            return;
        }
        try {
            std::ranges::for_each(unused, &Link::hangUp);
            Fight fight;
            m_report[1].send(peer(fight));
            sendFight(m_report[1], fight);
            _exit(0);
        } catch (const std::exception& error) {
            std::cerr << "A peer failed: " << error.what() << '\n';
            _exit(1);
        }
    }

    /// Waits for the end.
    Effort finish(Fight& fight) const {
        const auto effort = m_report[0].receive<Effort>();
        receiveFight(m_report[0], fight);
        waitpid(m_id, nullptr, 0);
        return effort;
    }

private:
    std::array<Link, 2> m_report = Link::pair();
    pid_t m_id;
};

} // namespace

TEST_CASE("Two players with late inputs and a spectator who joins late end on one hash") {
    std::array<Link, 2> duel = Link::pair();
    std::array<Link, 2> relay = Link::pair();
    const std::array<Process, 3> processes{
        Process{{&duel[1], &relay[1]}, [&](Fight& fight) { return play(fight, 0, duel[0], &relay[0]); }},
        Process{{&duel[0], &relay[0], &relay[1]}, [&](Fight& fight) { return play(fight, 1, duel[1], nullptr); }},
        Process{{&duel[0], &duel[1], &relay[0]}, [&](Fight& fight) { return watch(fight, relay[1]); }}};
    for (Link* link : {&duel[0], &duel[1], &relay[0], &relay[1]})
        link->hangUp();

    Fight offline;
    offline.start();
    for (std::array<Bot, 2> bots{Bot{0}, Bot{1}}; offline.match.step < fightSteps;)
        offline.step({bots[0].next(), bots[1].next()});
    for (const Fighter& fighter : offline.match.fighters)
        CHECK(fighter.damage > 20);

    for (const Process& process : processes) {
        CAPTURE(&process - processes.data());
        Fight fight;
        const Effort effort = process.finish(fight);
        CHECK(effort.rollbacks > 200);
        CHECK(effort.deepestRollback == mostLag);
        CHECK(fight.match.step == fightSteps);
        CHECK(fight.world.hash() == offline.world.hash());
        CHECK(fight.match.history == offline.match.history);
        for (std::size_t player = 0; player < 2; ++player)
            CHECK(fight.match.fighters[player].damage == offline.match.fighters[player].damage);
        if (const auto desync = findDesync(offline.world.toBytes(), fight.world.toBytes()))
            FAIL(desync->message);
    }
}
