/// The comparisons of one step. Each adds what it finds to the ledger.
#pragma once

#include "ledger.hpp"

namespace carom::validation {

/// px: the overlap that no skin accounts for, but that a backend may let pass, as at a seam in a floor.
inline constexpr float graze = 0.5F;

/// Whether both backends found the contacts of a pair, with the same normals and depths.
void checkContacts(const Step& step, BodyPair pair, const Tolerances& tolerances, Ledger& ledger);

/// Whether both backends left each dynamic body with the same motion.
void checkMotions(const Step& step, const Tolerances& tolerances, Ledger& ledger);

/// px/s by which the bodies of a contact approach at the start of the step.
[[nodiscard]] float closingSpeed(const Moment& start, const Contact& contact);

/// Why a backend that does not follow bodies through a step missed this contact in it.
[[nodiscard]] Cause causeOfLateness(const Moment& start, const Contact& contact, const BackendLimits& limits);

/// The one that pushed first; null if none pushed.
[[nodiscard]] const Contact* firstPush(std::span<const Contact> contacts);

} // namespace carom::validation
