#pragma once

#include "broad_phase/box_index.hpp"

namespace carom::detail {

/// Pairs very many boxes with a few hundred, several times faster than an index of those does. Each axis is cut
/// into strips. For each strip there is one set of bits for the boxes that begin by it, and one for those that end from
/// it on. The boxes near a region are then those in all four sets of its edges.
class BoxSieve {
public:
    /// A search takes time in proportion to the pages that it has, each of so many boxes.
    static constexpr std::size_t pageBoxes = 64 * SievePage::words;

    /// Whether it may pay to build one of so many boxes, for so many regions.
    [[nodiscard]] static bool suits(std::size_t boxes, std::size_t regions);

    void clear();
    void add(std::uint32_t id, const Rect& box);
    /// After add(), for numbers that it suits(). Returns false, and must not be searched, if too many boxes are near
    /// each of these regions. `regionOf(i)` gives each of `count`.
    template <typename RegionOf>
    bool build(const Kernels& kernels, std::size_t count, const RegionOf& regionOf) {
        fill(kernels);
        std::array<Rect, samples> sample;
        for (std::size_t i = 0; i < samples; ++i)
            sample[i] = regionOf(i * count / samples);
        return isSelective(sample);
    }

    /// For up to BoxIndex::manyProbes regions, replaces `pairs` with each region's place and the id of each box that
    /// meets it or is within a strip of it.
    void search(std::span<const Rect> regions, std::vector<IdPair>& pairs) const;
    /// The same for the regions around some rays, but only the boxes that they may cross. Returns how many it tried.
    std::size_t searchAlong(std::span<const Ray> rays, std::span<const Rect> regions, std::vector<IdPair>& pairs) const;

private:
    static constexpr std::size_t samples = 64;
    static constexpr std::size_t strips = SievePage::strips;
    static constexpr std::size_t pageWords = SievePage::words;

    void fill(const Kernels& kernels);
    /// search(), with places in m_boxes for ids.
    void findNear(std::span<const Rect> regions, std::vector<IdPair>& pairs) const;
    void putIds(std::span<IdPair> pairs) const;
    void fillPage(SievePage& page, std::span<const Rect> boxes) const;
    [[nodiscard]] bool isSelective(const std::array<Rect, samples>& sample);

    const Kernels* m_kernels = nullptr;
    std::vector<Rect> m_boxes;
    std::vector<std::uint32_t> m_ids;
    std::vector<SievePage> m_pages;
    SieveScale m_scale;
    std::vector<IdPair> m_sampled;
};

} // namespace carom::detail
