/// The one list of the fields of each struct in a saved world.
#pragma once

#include "world/saved/saved_world.hpp"

namespace carom::detail::saved {

// What a game can observe. Every later release must read these lists as they stand: see expectFields().

/// The settings, gravity, walls and clock.
void worldFields(Archive& io, SavedWorld& world);
void fields(Archive& io, SavedForm& form);
void fields(Archive& io, PartEdit& edit);
void fields(Archive& io, SavedPartPose& posed);
/// What the game has set, and how the body moves.
void bodyFields(Archive& io, SavedBody& saved);
/// What the world has noted about the body for the steps to come.
void bookkeepingFields(Archive& io, SavedBody& saved);
void fields(Archive& io, SavedJoint& saved);
void fields(Archive& io, IdPair& pair);
void fields(Archive& io, TouchRecord& touch);
void fields(Archive& io, SavedStrike& strike);
void fields(Archive& io, Character& character);
void fields(Archive& io, SavedPose& pose);
void fields(Archive& io, SavedPassedFrame& passed);
void fields(Archive& io, Teleport& teleport);
void fields(Archive& io, Rect& region);

// The solver's caches. Change these lists freely: bytes with another cacheLayout() are loaded without their caches.
// If only the meaning of a field changes, change its label.

void cacheFields(Archive& io, SavedBody& saved);
void cacheFields(Archive& io, SavedJoint& saved);
void cacheFields(Archive& io, BodyPair& pair);
void cacheFields(Archive& io, LeafContact& contact);
[[nodiscard]] std::uint64_t cacheLayout();

} // namespace carom::detail::saved
