// What each of the three processes does.
#pragma once

#include "examples/netplay/link.hpp"

namespace carom::netplay {

inline constexpr std::uint64_t fightSteps = 10'000;
inline constexpr std::uint64_t joinStep = 4'321;

/// Stands in for a player's hands. It changes its buttons a few times a second.
class Bot {
public:
    explicit Bot(std::size_t player) : m_random(player + 1) {}

    Buttons next() {
        if (m_random.chance(0.07F))
            m_held = {m_random.chance(0.5F), m_random.chance(0.5F), m_random.chance(0.2F), m_random.chance(0.4F),
                      m_random.chance(0.3F)};
        return m_held;
    }

private:
    test::Random m_random;
    Buttons m_held;
};

inline void sendFight(const Link& link, const Fight& fight) {
    link.sendBytes(fight.world.toBytes());
    for (const Mover& mover : fight.movers)
        link.sendBytes(mover.toBytes());
    link.send(fight.match);
}

inline void receiveFight(const Link& link, Fight& fight) {
    fight.world.loadBytes(link.receiveBytes());
    for (Mover& mover : fight.movers)
        mover.loadBytes(fight.world, link.receiveBytes());
    fight.match = link.receive<Match>();
}

/// How much a peer had to correct.
struct Effort {
    std::uint64_t rollbacks = 0;
    std::uint64_t deepestRollback = 0;
};

/// The host's side of the link to the spectator, who is sent the fight once, and then each step's inputs.
class Broadcast {
public:
    explicit Broadcast(const Link* link) : m_link(link) {}

    void update(Session& session) {
        if (m_link == nullptr || session.now() < joinStep)
            return;
        if (!m_next) {
            session.withConfirmed([&](const Fight& fight) {
                sendFight(*m_link, fight);
                m_next = fight.match.step;
            });
        }
        for (; *m_next < session.confirmed(); ++*m_next)
            m_link->send(session.inputsAt(*m_next));
    }

private:
    const Link* m_link;
    std::optional<std::uint64_t> m_next; // The first step whose inputs have not been sent.
};

/// Only the host has a spectator.
inline Effort play(Fight& fight, std::size_t me, const Link& opponent, const Link* spectator) {
    fight.start();
    Session session{fight};
    Bot hands{me};
    Delays delays{me + 10, 0};
    Broadcast broadcast{spectator};
    while (session.now() < fightSteps) {
        const Buttons held = hands.next();
        opponent.send(held);
        session.receive(me, held);
        while (delays.arrives(session.now()) || !session.canAdvance())
            session.receive(1 - me, opponent.receive<Buttons>());
        session.advance();
        broadcast.update(session);
    }
    while (session.confirmed() < fightSteps)
        session.receive(1 - me, opponent.receive<Buttons>());
    session.correct();
    broadcast.update(session);
    return {session.rollbacks, session.deepestRollback};
}

/// The spectator guesses both players' inputs, and rolls back as they do.
inline Effort watch(Fight& fight, const Link& host) {
    receiveFight(host, fight);
    Session session{fight};
    Delays delays{12, session.now()};
    const auto takeInputs = [&] {
        const auto inputs = host.receive<Inputs>();
        session.receive(0, inputs[0]);
        session.receive(1, inputs[1]);
    };
    while (session.now() < fightSteps) {
        while (delays.arrives(session.now()) || !session.canAdvance())
            takeInputs();
        session.advance();
    }
    while (session.confirmed() < fightSteps)
        takeInputs();
    session.correct();
    return {session.rollbacks, session.deepestRollback};
}

} // namespace carom::netplay
