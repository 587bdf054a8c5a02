#pragma once

#include "hitbox/gate_walk.hpp"
#include "model/state.hpp"

namespace carom::detail {

/// A square gate for each active body, in the order of their slots. A search tests them all, so this suits only a few
/// searches, but it is several times quicker to bring up to date than a BoxIndex.
class ActiveRow {
public:
    void fill(const State& state);
    /// Takes the bodies that have changed, or have changed their slots, since the last call of this or fill().
    void update(const State& state, std::span<const std::uint32_t> changed);
    void reserve(std::size_t bodies) { m_blocks.reserve(bodies / lanes + 1); }

    /// Visits each body that the probe may reach. The visitor may shorten the probe.
    template <typename Visit>
    void search(const State& state, const GateProbe& probe, Traversal& traversal, const Visit& visit) const {
        traversal.gateTests += state.active.size();
        for (std::size_t block = 0; block < m_blocks.size(); ++block) {
            for (std::uint32_t reached = traversal.testGates(m_blocks[block], probe); reached != 0;)
                visit(state.active[block * lanes + takeLowestBit(reached)]);
        }
    }

private:
    void resize(std::size_t bodies);

    std::vector<GateBlock> m_blocks;
};

} // namespace carom::detail
