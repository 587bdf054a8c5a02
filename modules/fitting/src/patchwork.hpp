#pragma once

#include "allowance.hpp"
#include "bounds_tree.hpp"

#include <optional>

namespace carom::fitting {

/// A convex piece, and the pixels that it answers for.
struct Patch {
    Convex core;    ///< The hull of those pixels.
    Convex polygon; ///< Admitted, around the core, with few enough corners.
};

/// Patches whose cores together hold every solid pixel. A patch keeps its index for as long as it lasts.
class Patchwork {
public:
    /// Patches with near indices should lie near each other. The silhouette must outlive the patchwork.
    Patchwork(const Silhouette& solid, std::vector<Patch> patches);

    [[nodiscard]] std::size_t size() const { return m_size; }
    [[nodiscard]] const Patch& operator[](std::size_t index) const { return *m_slots[index].patch; }
    /// The indices in use, by the area of their cores.
    [[nodiscard]] std::vector<std::size_t> smallestFirst() const;
    /// The few nearest patches, of those less than `gap` away.
    [[nodiscard]] std::vector<std::size_t> neighbours(std::size_t index, int gap) const;

    /// The pixels inside a core.
    [[nodiscard]] const InnerPixels& pixelsOf(std::size_t index);
    /// The solid pixels that no other core holds.
    [[nodiscard]] Region ownPixels(std::size_t index);

    void replace(std::size_t index, Patch patch);
    void remove(std::size_t index);

private:
    struct Slot {
        std::optional<Patch> patch;
        std::optional<InnerPixels> pixels{};
    };

    const Silhouette& m_solid;
    std::size_t m_size;
    BoundsTree m_tree;
    std::vector<Slot> m_slots;
};

} // namespace carom::fitting
