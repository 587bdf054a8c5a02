#include "patchwork.hpp"

namespace carom::fitting {
namespace {

constexpr std::size_t mostNeighbours = 8;

using Ranking = std::vector<std::pair<std::int64_t, std::size_t>>;

/// The indices with the `count` least keys, in order.
std::vector<std::size_t> leastOf(Ranking ranking, std::size_t count) {
    const std::span least = std::span{ranking}.first(std::min(count, ranking.size()));
    std::partial_sort(ranking.data(), least.data() + least.size(), ranking.data() + ranking.size());
    std::vector<std::size_t> indices(least.size());
    std::ranges::transform(least, indices.begin(), &Ranking::value_type::second);
    return indices;
}

} // namespace

Patchwork::Patchwork(const Silhouette& solid, std::vector<Patch> patches)
    : m_solid(solid), m_size(patches.size()), m_tree(m_size), m_slots(m_size) {
    for (std::size_t i = 0; i < m_size; ++i)
        replace(i, std::move(patches[i]));
}

std::vector<std::size_t> Patchwork::smallestFirst() const {
    Ranking areas;
    for (std::size_t i = 0; i < m_slots.size(); ++i)
        if (m_slots[i].patch)
            areas.emplace_back((*this)[i].core.doubledArea(), i);
    return leastOf(std::move(areas), m_size);
}

std::vector<std::size_t> Patchwork::neighbours(std::size_t index, int gap) const {
    const std::vector<std::size_t> around = m_tree.around(index, gap);
    Ranking gaps;
    gaps.reserve(around.size());
    for (const std::size_t other : around)
        gaps.emplace_back(m_tree[other].gapTo(m_tree[index]), other);
    return leastOf(std::move(gaps), mostNeighbours);
}

const InnerPixels& Patchwork::pixelsOf(std::size_t index) {
    Slot& slot = m_slots[index];
    if (!slot.pixels)
        slot.pixels.emplace(slot.patch->core);
    return *slot.pixels;
}

Region Patchwork::ownPixels(std::size_t index) {
    Region own = m_solid.within(pixelsOf(index));
    for (const std::size_t other : m_tree.around(index, 0))
        if ((*this)[index].polygon.mayOverlap((*this)[other].polygon))
            own = without(own, pixelsOf(other));
    return own;
}

void Patchwork::replace(std::size_t index, Patch patch) {
    m_tree.set(index, patch.core.bounds());
    m_slots[index] = {std::move(patch)};
}

void Patchwork::remove(std::size_t index) {
    m_tree.remove(index);
    m_slots[index] = {};
    --m_size;
}

} // namespace carom::fitting
