/// A world without its solvers.
#pragma once

#include "broad_phase/box_index.hpp"
#include "model/paths.hpp"
#include "model/runtime.hpp"
#include "query/query_view.hpp"
#include "world/rigs.hpp"

namespace carom::detail {

/// The state with its indices. Only this folder sees it; the stages below are handed the parts that they need.
struct Core : Runtime, Paths {
    explicit Core(const WorldSettings& given) : Runtime(given) {}

    FormCache forms;
    State state;
    Rigs rigs{state, kernels};
    mutable BoxIndex resting; ///< Mutable only for QueryIndex::prepare.
    QueryIndex queryIndex;
    std::vector<std::uint64_t> orderScratch; ///< A bit for each body. All are 0 outside orderActive().

    /// Brings the posed trees and `resting` up to date. Safe on several threads at once.
    [[nodiscard]] QueryView queryView() const {
        rigs.place();
        queryIndex.prepare(state, resting);
        return {state, kernels, settings.gates, resting, queryIndex};
    }

    /// Makes a body active, with the whole of its island if it is asleep. One that is switched off stays so.
    void activate(std::uint32_t body);
    void wakeAll();
    /// Takes a body off the active list. The last on the list takes its slot.
    void deactivate(std::uint32_t body);
    /// Files a body that is no longer active in `resting`.
    void file(std::uint32_t body);
};

} // namespace carom::detail
