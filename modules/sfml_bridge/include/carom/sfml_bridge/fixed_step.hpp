/// Steps of one length, in a game whose frames have any length.
#pragma once

#include <carom/collision/world.hpp>

#include <SFML/Graphics/Transformable.hpp>
#include <SFML/System/Time.hpp>

namespace carom {

/// The settings of a FixedStep.
struct FixedStepSettings {
    float seconds = 1.0F / 60; ///< Of one step: above 0, and up to limits::stepSeconds.
    int maxCatchUp = 5;        ///< Steps for one frame, 1 or more. A machine that needs more runs the game slower.
};

/// Steps a World by the game's clock, and shows its bodies between the last two steps. The world must outlive it.
class FixedStep {
public:
    /// A function that advance() calls before or after each step.
    using Callback = std::function<void()>;

    /// Throws Error for a setting out of range.
    explicit FixedStep(World& world, const FixedStepSettings& settings = {});

    /// Lets a frame's time pass, runs the steps that are due, and returns how many. An Error if it is negative.
    /// Read a step's events in `afterStep`, since a frame may have several steps or none. Either function may be empty.
    std::size_t advance(sf::Time elapsed, const Callback& afterStep = {});
    /// The same, with a function that runs before each step, in which to move bodies and apply forces.
    std::size_t advance(sf::Time elapsed, const Callback& beforeStep, const Callback& afterStep);

    /// The length of a step.
    [[nodiscard]] float seconds() const { return m_settings.seconds; }
    /// How far this frame is from the step before the last (0) to the last (1).
    [[nodiscard]] float progress() const;

    /// Where to draw a body: progress() of the way through its last step. One that was made, teleported or restored
    /// since is drawn where it is.
    [[nodiscard]] Pose pose(BodyId body) const;
    /// Gives an object that position and rotation. Its scale and origin stay.
    void place(sf::Transformable& object, BodyId body) const;
    /// The same for a node whose parent has this transform to the world. The hitbox must be in the node's local pixels.
    void place(sf::Transformable& node, BodyId body, const sf::Transform& parent) const;

private:
    struct Travel {
        BodyId body;
        Pose from;
        Pose to;
    };

    void stepAndRecord();

    World* m_world;
    FixedStepSettings m_settings;
    double m_stepsDue = 0;         ///< What the last frame left over, below 1.
    std::vector<Travel> m_travels; ///< Of the last step, in the order of the bodies' handles.
};

} // namespace carom
