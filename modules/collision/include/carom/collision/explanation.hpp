/// The answer to "why did these two not collide?", which World::explain gives.
#pragma once

#include <carom/collision/hitbox.hpp>

namespace carom {

/// What keeps two bodies from meeting. Where several reasons apply, World::explain gives the first in this order.
enum class MissReason : std::uint8_t {
    None,            ///< Nothing does: the parts touch, and no rule keeps them from acting.
    BodySwitchedOff, ///< One of the bodies is switched off: see World::setEnabled.
    Roles,           ///< The bodies' current frames have no parts with the roles that it takes.
    Owner,           ///< One body is the other's HitRules::owner.
    Group,           ///< The bodies are in the same CollisionGroup.
    IgnoredPair,     ///< World::setPairIgnored was called for the two.
    Joint,           ///< A joint joins them, and its JointDef::collide is false.
    PartSwitchedOff, ///< One of the parts is switched off: see World::setPartEnabled.
    Layers,          ///< The mask of one part has none of the other part's layers.
    BodyTypes,       ///< Neither body is dynamic or moved by a Mover, so nothing stops either.
    Swing,           ///< The Hit part has already struck in this swing.
    Distance,        ///< The parts could meet, but there is a gap between them.
    OneWay,          ///< The parts touch, but one is a one-way part that lets the other pass.
    Predicate        ///< The parts touch, but the contact predicate refuses them.
};

/// Whether two bodies meet in one particular way and, if they do not, why.
struct PairFinding {
    MissReason reason = MissReason::None; ///< MissReason::None if they do meet.
    Part partA; ///< The part of the first body that the reason is about; the unnamed part if it is about whole bodies.
    Part partB; ///< The same for the second body.
    float gap = 0;    ///< For MissReason::Distance, the px between the two parts. Otherwise 0.
    std::string text; ///< The reason as an English sentence, for a person to read. Its wording may change.
};

/// How two bodies, `a` and `b`, stand to each other in each of the ways in which bodies can meet.
struct PairExplanation {
    PairFinding contact;   ///< Whether their Solid parts stop each other.
    PairFinding sensor;    ///< Whether a Sensor part of either senses the other.
    PairFinding aStrikesB; ///< Whether a Hit part of `a` strikes a Hurt part of `b`.
    PairFinding bStrikesA; ///< Whether a Hit part of `b` strikes a Hurt part of `a`.
    std::string text;      ///< All four findings, each on a line of its own.
};

} // namespace carom
