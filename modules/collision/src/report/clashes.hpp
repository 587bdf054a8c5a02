#pragma once

#include "report/pair_scanner.hpp"

namespace carom::detail {

/// Appends the first touch of each two Hit leaves of which one asks for clashes. Each is a Strike by the first body of
/// its pair, whose `part` is the other's weapon.
void scanClashes(const ScanInput& input, std::span<const IdPair> pairs, Traversal& traversal,
                 std::vector<Strike>& clashes);

} // namespace carom::detail
