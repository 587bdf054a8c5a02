/// Finding out why two worlds that should be the same are not.
#pragma once

#include <carom/collision/body.hpp>

namespace carom {

/// The first thing in which two saved worlds differ. If that is the world itself, such as its gravity, both handles are
/// null. A handle is that of the first world, unless only the second has the body or joint.
struct Desync {
    BodyId body{};   ///< Null unless the difference is in a body or in one of its parts.
    JointId joint{}; ///< Null unless the difference is in a joint.
    /// The part's path, if the difference is in a part of `body`: in its shape, its edits, its tiles or its swing.
    std::optional<std::string> part{};
    /// Such as `body "crate" (3): velocity (x) is 1.5 in the first world and 1.25 in the second`.
    std::string message{};
};

/// Compares two results of World::toBytes, bit for bit, and gives nothing if the same calls would take both worlds on
/// in the same way. It looks at the bodies by index, each with its parts; then at the joints; then at the world's
/// settings; and last at what the world only notes for later steps, such as touches, sleep and contacts. Throws Error,
/// saying which of the two it is, for bytes that are cut short, damaged, newer or past a limit.
[[nodiscard]] std::optional<Desync> findDesync(std::span<const std::byte> first, std::span<const std::byte> second);

} // namespace carom
