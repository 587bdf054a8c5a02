/// Runs two backends side by side and says where they disagree. Units are pixels and seconds.
#pragma once

#include <carom/collision/world.hpp>

namespace carom {

/// Makes a fresh backend each time it is called, such as `[] { return box2dBackend(); }`.
/// An empty one stands for Carom's own solver.
using BackendFactory = std::function<std::unique_ptr<Backend>()>;

/// How far two backends may differ and still count as equal. Each is 0 or more.
struct Tolerances {
    float depth = 0.05F;       ///< px, on top of the backends' skins.
    Angle normal = degrees(2); ///< Between two normals of one contact.
    float speed = 0.25F;       ///< px/s, at any point of a body.
    float impulse = 0.002F;    ///< On top of `speed`: a fraction of the change of speed that a contact made.
    float drift = 0.01F;       ///< Of momentum and energy in a free run, as a fraction of what there was to lose.
    float motion = 0.03F;      ///< A fraction of what a joint, a belt, rolling resistance or a field does.
};

/// The settings of validate().
struct ValidationSettings {
    BackendFactory subject{};      ///< The backend under test. Every comparison starts from a state of its run.
    BackendFactory reference{};    ///< The backend that it is held against.
    std::size_t steps = 600;       ///< How many steps to run.
    float stepSeconds = 1.0F / 60; ///< The length of each.
    Tolerances tolerances{};       ///< How far the two may differ.
    bool strict = false;           ///< Counts approximations as disagreements too.
};

/// What was compared.
enum class Quantity : std::uint8_t {
    Contact,  ///< Whether two parts push each other: 1 or 0.
    Normal,   ///< Its direction, in degrees.
    Depth,    ///< px.
    Velocity, ///< px/s.
    Position, ///< px.
    Momentum, ///< Its drift in a free run, as a fraction.
    Energy,   ///< Its gain in a free run, as a fraction.
    Escape,   ///< Bodies outside the walls in a free run.
    Joint,    ///< px: how a joint lies at the end of its replay.
    Load      ///< What a joint carries in its replay, as a fraction.
};

/// Why two backends differ. All but the first are approximations, which do not fail a validation.
enum class Cause : std::uint8_t {
    Unexplained,     ///< A disagreement: one of the two is wrong.
    Skin,            ///< A backend lets solids rest at a small gap or overlap.
    BounceThreshold, ///< A backend does not bounce below some speed.
    SpeedCap,        ///< A backend limits how far a body moves or turns in a step.
    MissedFastPair,  ///< A backend lets fast bodies pass through each other.
    ImpactTiming,    ///< A backend resolves an impact at the edge of a step, not when it happens.
    DeepOverlap,     ///< Bodies start the step inside each other, and each backend has its own way out.
    SharedLoad,      ///< Several contacts act at once, so the answer depends on their order and on iterations.
    ImpactModel,     ///< Friction, bounce and turning act together, and backends combine them differently.
    WorkLimit,       ///< Our solver ran out of impacts in a jam, and held bodies still for the rest of the step.
    JointModel       ///< Joints act, and each backend lets them give, and closes their gaps, in its own way.
};

/// Its name in reports, such as "velocity".
[[nodiscard]] std::string_view nameOf(Quantity quantity);
/// Its name in reports, such as "speed-cap".
[[nodiscard]] std::string_view nameOf(Cause cause);

/// One place where the backends differ by more than the tolerance.
struct Difference {
    std::size_t step = 0;                   ///< Counted from 1.
    Quantity quantity = Quantity::Velocity; ///< What differs.
    Cause cause = Cause::Unexplained;       ///< Why it does.
    std::string bodyA{};                    ///< Empty if the difference is of the whole scene.
    std::string partA{};                    ///< The path of the part of `bodyA`.
    std::string bodyB{};                    ///< Empty if only one body is concerned.
    std::string partB{};                    ///< The path of the part of `bodyB`.
    Vec2 point{};                           ///< Where, in the world.
    float size = 0;                         ///< In the quantity's unit.
    float tolerance = 0;                    ///< Likewise.
    std::string message{};                  ///< One sentence, with what each backend gave.
    std::string joint{}; ///< The joint's name, or `#` and its index. Empty unless a joint's replay shows it.
};

/// All the differences that have one cause.
struct Approximation {
    Cause cause = Cause::Skin; ///< What they have in common.
    std::string explanation{}; ///< Which backend approximates what, with its figures.
    std::size_t count = 0;     ///< How many there were.
    Difference first{};        ///< The earliest of them.
};

/// What the comparisons from equal states have found.
struct Findings {
    std::size_t steps = 0;             ///< Steps compared.
    std::size_t contacts = 0;          ///< Contacts compared.
    std::size_t replays = 0;           ///< Pairs of bodies replayed alone from the moment they touch.
    std::size_t disagreements = 0;     ///< Differences that no approximation explains.
    std::optional<Difference> first{}; ///< The first disagreement.
    /// The bodies of the first disagreement, as they were just before it. Validating this scene shows it again.
    std::optional<SceneDef> reproduction{};
    std::vector<Approximation> approximations{}; ///< In order of first appearance.
    std::size_t jointReplays = 0;                ///< Joints replayed alone.

    /// True if there was no disagreement.
    [[nodiscard]] bool agree() const { return disagreements == 0; }
};

/// A scene left to run on one backend.
struct FreeRun {
    std::string backend{}; ///< Its name.
    /// The largest change that gravity does not account for, over the sum of the undamped bodies' momenta.
    /// Measured until a dynamic body first touches one that is not, or one that is damped, locked, held to a
    /// top speed or in a field. Not measured if a joint holds it to such a body.
    float momentumDrift = 0;
    /// The most that kinetic plus potential energy rose above its start, over the largest kinetic energy seen.
    /// Measured until the first contact of a body that does work: a moving kinematic one, an animated one, or one that
    /// spins with fixed rotation, a belt or a bumper. A field, a spring or a motor ends it too.
    float energyGain = 0;
    float energyChange = 0;   ///< From start to end, over the same.
    float deepestOverlap = 0; ///< px.
    std::size_t escapes = 0;  ///< Dynamic bodies that were inside the walls and were later found outside.
    /// Where each body's centre of mass went, in the scene's order: at most 2,001 points each, evenly spaced in time.
    std::vector<std::vector<Vec2>> paths{};
    SceneDef end{}; ///< The scene after the last step.
};

/// What validate() found: the comparisons, and how each backend did when it was left to run alone.
struct ValidationReport : Findings {
    FreeRun subject{};   ///< The run of the backend under test.
    FreeRun reference{}; ///< The run of the other.
};

/// Runs a scene on both backends. Throws Error for a scene that World refuses, a step that is not above 0, a negative
/// tolerance, and a factory that returns null.
[[nodiscard]] ValidationReport validate(const SceneDef& scene, const ValidationSettings& settings);

} // namespace carom
