// The crowd through the engine and the collision plugin.
#include "engines/carom.hpp"
#include "studies/studies.hpp"

#include <carom/collision_plugin/collision_module.hpp>

namespace carom::bench {
namespace {

class ObjectPlayer : public Simulation {
public:
    ObjectPlayer(Crowd& crowd, const WorldSettings& settings)
        : m_crowd(crowd), m_world(m_engine.add<CollisionModule>(settings).world()) {
        const Hitbox hitbox = fighterHitbox(crowd);
        for (const Crowd::Fighter& fighter : crowd.fighters) {
            const Object object = m_engine.scene().spawn("fighter", fighter.position);
            m_fighters.push_back({object, object.add<Collider>(fighterDef(hitbox, fighter)).body()});
        }
    }

    void step() override {
        for (std::size_t i = 0; i < m_fighters.size(); ++i) {
            const Crowd::Fighter& fighter = m_crowd.fighters[i];
            m_fighters[i].object.setPosition(fighter.position);
            if (fighter.poseChanged)
                m_world.setFrame(m_fighters[i].body, fighter.pose);
        }
        m_engine.step();
        m_crowd.begins += beginsIn(m_world);
    }

private:
    struct Fighter {
        Object object;
        BodyId body;
    };

    Crowd& m_crowd;
    Engine m_engine{{.headless = true}};
    World& m_world;
    std::vector<Fighter> m_fighters;
};

} // namespace

Table studyCrowdObjects(const Setup& setup) {
    const auto roundOf = [&](const Starter<Crowd>& start) -> Round {
        return [=] { return play(Crowd{}, start, Crowd::steps, setup.options); };
    };
    const std::vector<Outcome> outcomes = interleave(
        {roundOf(caromContender(setup.settings).crowd), roundOf(starter<ObjectPlayer>(setup.settings))}, setup.options);
    return {{{"library_ms", outcomes[0].meanMs},
             {"objects_ms", outcomes[1].meanMs},
             {"ratio", outcomes[1].meanMs / outcomes[0].meanMs},
             {"quality_met", outcomes[0].qualityMet() && outcomes[1].qualityMet()}}};
}

} // namespace carom::bench
