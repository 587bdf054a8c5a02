#pragma once

#include "geometry/math.hpp"
#include "hitbox/part_table.hpp"

#include <span>

namespace carom::detail {

/// The parts of one hitbox, in all its frames, sorted by path. A part's place in the list is its *slot*, and the root
/// has slot 0.
class PartList {
public:
    PartList(const Hitbox& hitbox, PartTable& table);

    [[nodiscard]] std::span<const PartRef> all() const { return m_parts; }
    [[nodiscard]] PartRef operator[](std::uint32_t slot) const { return m_parts[slot]; }

    /// `none` if the hitbox lacks the part.
    [[nodiscard]] std::uint32_t slotOf(PartRef part) const {
        const std::size_t mask = m_byKey.size() - 1;
        std::size_t place = part->key & mask;
        while (m_byKey[place] != none && m_parts[m_byKey[place]] != part)
            place = (place + 1) & mask;
        return m_byKey[place];
    }
    /// Takes a path, or an end of one. Throws Error, listing the parts, unless it names exactly one.
    [[nodiscard]] std::uint32_t slotNamed(std::string_view name) const;

    /// Whether the part has the tile grid inside it, or is itself inside a tile.
    [[nodiscard]] bool hasTiles(std::uint32_t slot) const { return !m_tiled.empty() && m_tiled[slot]; }

private:
    [[noreturn]] void refuseName(std::string_view name) const;

    std::vector<PartRef> m_parts;
    std::vector<std::uint32_t> m_byKey;    // A hash table of slots.
    std::vector<std::uint32_t> m_byEnding; // Slots, sorted by their paths read backwards.
    std::vector<bool> m_tiled;             // By slot; empty if there is no grid.
};

/// A list whose names the table keeps for as long as the list lives.
std::shared_ptr<const PartList> sharedPartsOf(const Hitbox& hitbox, PartTable& table);

} // namespace carom::detail
