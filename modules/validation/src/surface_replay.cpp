// The replay of what acts only in a lasting contact: belts and rolling resistance.
#include "replay.hpp"

#include <algorithm>
#include <cmath>

namespace carom::validation {
namespace {

constexpr float rollerRadius = 100; // px.
constexpr float pressure = 2000;    // px/s².
constexpr float rollingSpeed = 200; // px/s.

/// A disc of mass 1 on a floor.
struct SurfaceTrial {
    std::string_view aspect;
    Material disc;
    Material floor;
    bool rolls = false;

    [[nodiscard]] float startSpeed() const { return rolls ? rollingSpeed : 0; }

    /// Returns the speed of the disc along the floor.
    [[nodiscard]] float runOn(World& world) const {
        const BodyId ground =
            world.create({.type = BodyType::Static,
                          .hitbox = box({0, rollerRadius}, Vec2{10, 2} * rollerRadius).material(floor),
                          .friction = 1});
        const BodyId roller = world.create({.hitbox = circle(rollerRadius).material(disc),
                                            .position = {0, -rollerRadius},
                                            .velocity = {startSpeed(), 0},
                                            .spin = radians(startSpeed() / rollerRadius),
                                            .mass = 1,
                                            .friction = 1,
                                            .fixedRotation = !rolls});
        for (int step = 0; step < replaySteps; ++step) {
            world.applyForce(roller, {0, pressure});
            world.step(replaySeconds / replaySteps);
        }
        const float speed = world.velocity(roller).x;
        world.destroy(roller);
        world.destroy(ground);
        return speed;
    }
};

/// Keeps a value's sign, and brings its size to where it shows well within a replay.
std::optional<float> tempered(std::optional<float> value, float least, float most) {
    if (value.value_or(0) == 0)
        return std::nullopt;
    return std::copysign(std::clamp(std::abs(*value), least, most), *value);
}

std::vector<SurfaceTrial> surfaceTrials(const Material& disc, const Material& floor) {
    const auto beltOf = [](const Material& own) {
        return Material{.surfaceSpeed = tempered(own.surfaceSpeed, 20, 150)};
    };
    const auto resistanceOf = [](const Material& own) {
        return Material{.rollingResistance = tempered(own.rollingResistance, 0.1F, 0.4F)};
    };
    std::vector<SurfaceTrial> trials{{"a belt", beltOf(disc), beltOf(floor)},
                                     {"rolling resistance", resistanceOf(disc), resistanceOf(floor), true}};
    std::erase_if(trials,
                  [](const SurfaceTrial& trial) { return trial.disc == Material{} && trial.floor == Material{}; });
    return trials;
}

} // namespace

void Replayer::replaySurfaces(const Step& step, const PiecePair& pieces, const Contact& where, Ledger& ledger) {
    const bool firstMoves = step.start[pieces.a.body].isDynamic();
    const Material& disc = (firstMoves ? pieces.a : pieces.b).material;
    const Material& floor = (firstMoves ? pieces.b : pieces.a).material;
    for (const SurfaceTrial& trial : surfaceTrials(disc, floor)) {
        const float ours = trial.runOn(m_worlds[0]);
        const float theirs = trial.runOn(m_worlds[1]);
        const float difference = std::abs(ours - theirs);
        const float tolerance = m_tolerances.speed + m_tolerances.motion * std::abs(ours - trial.startSpeed());
        if (difference <= tolerance)
            continue;
        ledger.add(step, {Quantity::Velocity, Cause::Unexplained, where, difference, tolerance}, [&] {
            return text("replayed as a disc on a floor, ", trial.aspect, " takes it from ", trial.startSpeed(),
                        " px/s to ", ours, " px/s on ", step.outcomes[0].backend, " and to ", theirs, " px/s on ",
                        step.outcomes[1].backend);
        });
    }
}

} // namespace carom::validation
