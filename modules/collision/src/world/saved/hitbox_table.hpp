/// The hitboxes of a saved world.
#pragma once

#include "world/saved/bytes.hpp"

#include <functional>
#include <unordered_map>

namespace carom::detail::saved {

/// What to do with the two things in a node that are not plain fields.
struct NodeLinks {
    std::function<void(Hitbox&)> child;
    std::function<void(TileGrid&)> cells;
};

void nodeFields(Archive& io, HitboxNode& node, const NodeLinks& links);
void materialFields(Archive& io, Material& material);
void forceFieldFields(Archive& io, std::optional<ForceField>& field);

/// Null if there is none.
[[nodiscard]] const TileGrid* gridIn(const Hitbox& hitbox);

/// Holds each node once, however many bodies, frames and groups have it, and whether they share it or are only equal.
/// A node comes after its children.
class HitboxTable {
public:
    /// Returns the place of the hitbox's root. The hitbox must outlive the table.
    std::uint32_t add(const Hitbox& hitbox);
    void write(ByteWriter& writer) const;
    void read(ByteReader& reader);

    [[nodiscard]] std::size_t size() const { return m_entries.size(); }
    [[nodiscard]] const Hitbox& operator[](std::uint32_t place) const { return m_entries[place].hitbox; }
    /// What one use of a hitbox adds towards limits::savedPieces.
    [[nodiscard]] std::uint64_t piecesOf(std::uint32_t place) const;

private:
    struct Entry {
        Hitbox hitbox;
        std::uint64_t pathBytes = 0; ///< The most that the paths of its parts can take.
    };

    void append(const Hitbox& hitbox, std::uint64_t childrenPathBytes);
    void countCells(const TileGrid& grid);
    void readCells(ByteReader& reader, TileGrid& grid);

    std::vector<Entry> m_entries;
    std::uint64_t m_cells = 0;
    // Only for writing.
    std::string m_bytes;
    std::unordered_map<const Hitbox::Data*, std::uint32_t> m_byAddress;
    std::unordered_map<std::string, std::uint32_t> m_byBytes;
};

} // namespace carom::detail::saved
