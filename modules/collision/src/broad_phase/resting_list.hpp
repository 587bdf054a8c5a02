#pragma once

#include "broad_phase/box_index.hpp"
#include "model/state.hpp"

namespace carom::detail {

/// The RestingBoxes of all resting bodies that have some traits, for as long as those are few. It is listed anew only
/// when those traits or the index of resting bodies have changed.
class RestingList {
public:
    /// Makes it complete, unless there are more than `most` such bodies, of which one with many boxes counts as
    /// several. `resting` must be committed.
    void update(const State& state, const BoxIndex& resting, const Kernels& kernels, std::uint32_t traits,
                std::size_t most);

    [[nodiscard]] bool isComplete() const { return m_complete; }
    [[nodiscard]] bool hasTiles() const { return m_hasTiles; }
    /// Their ids are bodies. The boxes of one body come together.
    [[nodiscard]] const BoxColumns& boxes() const { return m_boxes; }
    [[nodiscard]] std::uint32_t size() const { return m_size; }

private:
    std::uint32_t m_traits = 0;
    std::uint64_t m_revision = 0; // Of the index.
    std::size_t m_cost = 0;       // At least so many of its bodies, counted in that way, have those traits.
    bool m_complete = false;
    bool m_hasTiles = false;
    BoxColumns m_boxes;
    std::uint32_t m_size = 0;
};

} // namespace carom::detail
