// The tile numbers of a layer, in any of Tiled's encodings.
#pragma once

#include "document.hpp"

#include <carom/formats/tiled_grid.hpp>

namespace carom::formats::tiled {

using Gid = TileGid;

[[nodiscard]] Gid readGid(const Value& value);

struct Encoding {
    Value name;
    Value compression;
};

class LayerCells {
public:
    LayerCells(const Value& layer, bool isInfinite);

    /// The top left of the rectangle around all chunks.
    [[nodiscard]] Cell first() const { return m_first; }
    [[nodiscard]] int columns() const { return m_end.column - m_first.column; }
    [[nodiscard]] int rows() const { return m_end.row - m_first.row; }

    /// If so, the rectangle may have more cells than were read.
    [[nodiscard]] bool hasChunks() const { return m_chunks.size() > 1; }

    /// Calls `visit(cell, gid)` for each cell that is not empty.
    template <typename Visit>
    void forEach(const Visit& visit) const {
        for (const Chunk& chunk : m_chunks) {
            auto gid = chunk.gids.begin();
            for (int row = chunk.first.row; gid != chunk.gids.end(); ++row)
                for (int column = chunk.first.column; column < chunk.end.column; ++column, ++gid)
                    if (*gid != 0)
                        visit(Cell{column, row}, *gid);
        }
    }

private:
    struct Chunk {
        Cell first;
        Cell end;
        std::vector<Gid> gids;
    };

    void add(Cell first, const Value& sized, const Value& data, const Encoding& encoded);

    std::vector<Chunk> m_chunks;
    Cell m_first;
    Cell m_end;
};

} // namespace carom::formats::tiled
