#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace carom {

/// Names a thing that its owner may destroy. A slot is reused under a new generation, so a stale handle never names
/// the newcomer. `Tag` keeps the handles of different kinds of thing apart. The default handle is null.
template <typename Tag>
struct Handle {
    std::uint32_t index = 0;      ///< The slot: small and dense, so it can index an array of your own.
    std::uint32_t generation = 0; ///< Zero only in the null handle.

    /// True unless null. Ask the owner whether the thing still exists.
    constexpr explicit operator bool() const { return generation != 0; }
    /// Orders by each field in turn.
    constexpr auto operator<=>(const Handle&) const = default;
};

} // namespace carom

/// Lets a handle be the key of a std::unordered_map.
template <typename Tag>
struct std::hash<carom::Handle<Tag>> {
    /// Mixes the index and the generation.
    std::size_t operator()(carom::Handle<Tag> handle) const noexcept {
        return std::hash<std::uint64_t>{}(std::uint64_t{handle.generation} << 32U | handle.index);
    }
};
