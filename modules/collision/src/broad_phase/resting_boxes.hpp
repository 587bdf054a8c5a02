#pragma once

#include "broad_phase/tile_cover.hpp"

namespace carom::detail {

/// The boxes by which a resting body is paired. Walls and levels hold the whole world in their one box, so those that
/// are not turned bring one for each child of their root. If the root has only a few, their children stand in for them.
/// A tile map brings its one box, but a body is paired with it only if meetAny() finds a tile near.
class RestingBoxes {
public:
    /// No body brings more.
    static constexpr std::uint32_t most = 4 * lanes;

    RestingBoxes(const Body& body, const Rect& whole) : m_body(body), m_whole(whole) {
        if (body.tree->blocks.empty() || body.angle != 0)
            return;
        m_blocks = body.tree->blocks;
        m_origin = body.origin().rounded();
        m_pad = padding(manhattan(m_origin));
    }

    template <typename Visit>
    void forEach(const Visit& visit) const {
        if (m_blocks.empty() || m_body.tree->grid)
            return visit(m_whole);
        const GateBlock& root = m_blocks.back();
        for (unsigned lane = 0; lane < root.count; ++lane) {
            const Rect child = clipped(boxOf(root, lane), m_whole);
            if ((opened() >> lane & 1U) == 0) {
                visit(child);
                continue;
            }
            const GateBlock& inner = m_blocks[root.target[lane]];
            for (unsigned i = 0; i < inner.count; ++i)
                visit(clipped(boxOf(inner, i), child));
        }
    }

    /// For a box that meets the whole.
    [[nodiscard]] bool meetAny(Rect box) const {
        return m_body.tree->grid ? meetAny(box, TileCover{m_body}) : meetGates(box);
    }
    /// The same for a body with tiles.
    [[nodiscard]] bool meetAny(Rect box, const TileCover& tiles) const {
        return tiles.meets(box) || (!m_body.tree->leaves.empty() && meetGates(box));
    }

private:
    [[nodiscard]] bool meetGates(Rect box) const {
        if (m_blocks.empty())
            return true;
        std::uint32_t met = meeting(m_blocks.back(), box);
        if ((met & ~opened()) != 0)
            return true;
        while (met != 0) {
            if (meeting(m_blocks[m_blocks.back().target[takeLowestBit(met)]], box) != 0)
                return true;
        }
        return false;
    }

    /// A bit for each child of the root whose children stand in for it.
    [[nodiscard]] std::uint32_t opened() const {
        return m_blocks.back().count * lanes <= most ? m_blocks.back().groups : 0;
    }

    [[nodiscard]] Rect boxOf(const GateBlock& block, unsigned lane) const {
        const RoundBox gate = block.gate(lane);
        return grown({m_origin + gate.center - gate.half, m_origin + gate.center + gate.half}, gate.radius + m_pad);
    }

    /// A bit for each gate whose box meets this one. The compiler makes vector code of it.
    [[nodiscard]] std::uint32_t meeting(const GateBlock& block, Rect box) const {
        static constexpr BitRow bits{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
        std::uint32_t met = 0;
        for (unsigned lane = 0; lane < lanes; ++lane) {
            const Rect child = boxOf(block, lane);
            const unsigned meets =
                static_cast<unsigned>(child.min.x <= box.max.x) & static_cast<unsigned>(child.min.y <= box.max.y) &
                static_cast<unsigned>(box.min.x <= child.max.x) & static_cast<unsigned>(box.min.y <= child.max.y);
            met |= bits[lane] & (0U - meets);
        }
        return met & ((1U << block.count) - 1);
    }

    const Body& m_body;
    const Rect& m_whole;
    std::span<const GateBlock> m_blocks;
    Vec2 m_origin;
    float m_pad = 0;
};

} // namespace carom::detail
