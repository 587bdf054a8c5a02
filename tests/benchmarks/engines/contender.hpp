// What the benchmark needs of an engine.
#pragma once

#include "scenes/scenes.hpp"

#include <functional>
#include <memory>

namespace carom {
struct WorldSettings;
}

namespace carom::bench {

/// One engine playing one scene, to which it keeps a reference and gives its answers.
class Simulation {
public:
    virtual ~Simulation() = default;

    /// Follows the scene's movers, steps, and reads the results. This is what is timed.
    virtual void step() = 0;
    /// Writes the bodies' poses and velocities into a pile.
    virtual void readBack() {}
    /// Where the last step's time went, and how much work it was.
    [[nodiscard]] virtual Figures profile() const { return {}; }
};

/// Sets a scene up. It is empty where an engine does not play that scene.
template <typename Scene>
using Starter = std::function<std::unique_ptr<Simulation>(Scene&)>;

/// A starter that makes a `Player` from the scene and `arguments`.
template <typename Player, typename... Arguments>
auto starter(Arguments... arguments) {
    return [=](auto& scene) -> std::unique_ptr<Simulation> { return std::make_unique<Player>(scene, arguments...); };
}

struct Contender {
    enum class Kind : std::uint8_t {
        Carom,
        Peer,    ///< Another engine, used in the ordinary way. The targets are set against these.
        Handmade ///< Code written for the scene from another engine's pieces.
    };

    std::string name;
    Kind kind = Kind::Peer;
    std::size_t threads = 1;
    Starter<Pile> pile{};
    Starter<Pile> sweptPile{}; ///< For the scenes in which a peer has its own defaults and continuous collision.
    Starter<Pile> game{};
    Starter<Crowd> crowd{};
    Starter<Crowd> sweptCrowd{}; ///< Peers do not sweep, and play it as they play `crowd`.
    Starter<Skeletons> skeletons{};
    Starter<Bullets> bullets{};
    Starter<Bullets> bulletBodies{}; ///< Peers cast here too, since that is their fastest way.
    Starter<Rays> rays{};
};

[[nodiscard]] Contender caromContender(const WorldSettings& settings);
[[nodiscard]] Contender box2dContender();
[[nodiscard]] Contender gatedBox2dContender();
[[nodiscard]] Contender chipmunkContender();

} // namespace carom::bench
