/// The plain data with which parts come off a body: see World::detach and World::makeRagdoll.
#pragma once

#include <carom/collision/body.hpp>

namespace carom {

/// What the bodies that parts turn into are like. In all else they take after the body that they come from.
struct DetachOptions {
    /// If set, the role of all their shapes. By default each shape keeps its role, except that a new body with no Solid
    /// shape has Solid added to its Hit and Hurt shapes, so that it does not fall through the floor.
    std::optional<Role> role{};
    /// Whether they collide with, and strike, the body that they left and each other. Parts overlap at their pivots, so
    /// by default they do not. Two bodies with a hinge between them never do.
    bool collide = false;
};

/// A part that gets a body of its own in a ragdoll.
struct RagdollPart {
    std::string name; ///< Its path, or an end of it.
    /// Of its hinge, if not RagdollDef::limits.
    std::optional<AngleLimits> limits{};
};

/// Which parts make a ragdoll, and how they are hinged.
struct RagdollDef {
    /// The part that comes off and becomes the ragdoll. By default the whole body becomes one.
    std::string root{};
    /// Those inside `root` that get a body of their own. Any other part stays with the one around it. By default, each
    /// named part that has a Solid, Hit or Hurt shape of its own.
    std::vector<RagdollPart> parts{};
    /// How far each hinge may turn, in the angles of World::setPartPose: zero is where the hitbox has the part.
    /// Limits are widened to take in the pose that the part has. With none, hinges turn freely.
    std::optional<AngleLimits> limits = AngleLimits{degrees(-45), degrees(45)};
    DetachOptions options{}; ///< For every body of the ragdoll.
};

/// One body of a ragdoll.
struct Limb {
    Part part;     ///< The part that it was.
    BodyId body;   ///< The body that it is.
    JointId hinge; ///< To the limb around it. Null for the first.
};

} // namespace carom
