/// Bodies that go where SFML's objects are. A hitbox is in its object's local pixels, as a fit is.
/// These calls keep no pointer, so objects may move in memory. They throw Error as World's do.
/// A scale nearer to zero than limits::smallestScale counts as that, so a sprite may grow from nothing or flip over.
#pragma once

#include <carom/collision/world.hpp>

#include <SFML/Graphics/Transformable.hpp>

namespace carom {

/// How a kinematic body gets to its object. Other types of body always jump.
enum class Arrival : std::uint8_t {
    Sweep, ///< The next step sweeps it there, as after World::moveTo.
    Jump   ///< Nothing is struck or pushed on the way, as with World::teleport.
};

/// Makes a body where the object is. The object gives the position, angle, scale and origin, in place of `def`'s.
BodyId addBody(World& world, const sf::Transformable& object, BodyDef def);
/// A short form of the call above, for a body that needs only a hitbox and a type.
BodyId addBody(World& world, const sf::Transformable& object, const Hitbox& hitbox,
               BodyType type = BodyType::Kinematic);

/// The same for a node of a scene graph, given its transform to the world, which may mirror and shear.
/// `def.origin` is the point of the hitbox that the body turns about within a step.
BodyId addBody(World& world, const sf::Transform& transform, BodyDef def);
/// A short form of the call above, for a body that needs only a hitbox and a type.
BodyId addBody(World& world, const sf::Transform& transform, const Hitbox& hitbox, BodyType type = BodyType::Kinematic);

/// Gives a body its object's position, angle, origin and scale. Call it before each step.
void follow(World& world, BodyId body, const sf::Transformable& object, Arrival arrival = Arrival::Sweep);
/// A change of scale or shear of less than one part in 100,000 is taken for rounding, and waits until it has grown.
void follow(World& world, BodyId body, const sf::Transform& transform, Arrival arrival = Arrival::Sweep);

/// Gives a body only its object's origin and scale, for a body that moves by itself.
void followScale(World& world, BodyId body, const sf::Transformable& object);

/// Sets an object's position and rotation. For smooth motion, see FixedStep::place.
void applyPose(sf::Transformable& object, Pose pose);

/// The same transform as Carom's type.
[[nodiscard]] Transform fromSfml(const sf::Transform& transform);
/// The same transform as SFML's type.
[[nodiscard]] sf::Transform toSfml(const Transform& transform);

} // namespace carom
