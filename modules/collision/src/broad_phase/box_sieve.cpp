#include "broad_phase/box_sieve.hpp"

namespace carom::detail {
namespace {

// These change only cost.
constexpr std::size_t sieveMostBoxes = 4 * BoxSieve::pageBoxes;
constexpr std::size_t sieveLeastRegions = 512;
constexpr std::size_t sieveRegionsPerBox = 4;
constexpr std::size_t sieveMostFinds = 6; // For each region, on average.

} // namespace

bool BoxSieve::suits(std::size_t boxes, std::size_t regions) {
    return boxes > 0 && boxes <= sieveMostBoxes && regions >= std::max(sieveLeastRegions, sieveRegionsPerBox * boxes);
}

void BoxSieve::clear() {
    m_boxes.clear();
    m_ids.clear();
}

void BoxSieve::add(std::uint32_t id, const Rect& box) {
    m_boxes.push_back(box);
    m_ids.push_back(id);
}

void BoxSieve::fill(const Kernels& kernels) {
    m_kernels = &kernels;
    Rect centers = emptyRect;
    for (const Rect& box : m_boxes)
        centers = merged(centers, {box.center(), box.center()});
    const Rect area = grown(centers, 1 + manhattan(centers.size()) / 32);
    m_scale.origin = {area.min.x, area.min.y, area.min.x, area.min.y};
    m_scale.perPixel = {strips / area.size().x, strips / area.size().y, strips / area.size().x, strips / area.size().y};
    m_pages.resize((m_boxes.size() + pageBoxes - 1) / pageBoxes);
    for (std::size_t first = 0; first < m_boxes.size(); first += pageBoxes)
        fillPage(m_pages[first / pageBoxes],
                 std::span{m_boxes}.subspan(first, std::min(pageBoxes, m_boxes.size() - first)));
}

void BoxSieve::fillPage(SievePage& page, std::span<const Rect> boxes) const {
    std::array<SieveEdges, pageBoxes> edges;
    m_kernels->findStrips(boxes, m_scale, edges.data());
    auto& sets = page.sets = {};
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        // A region's left edge is held against a box's right edge, and so on.
        for (std::size_t edge = 0; edge < sets.size(); ++edge)
            sets[edge][edges[i][edge ^ 2U]][i / 64] |= std::uint64_t{1} << i % 64;
    }
    for (std::size_t axis = 0; axis < 2; ++axis) {
        for (std::size_t strip = 1; strip < strips; ++strip) {
            for (std::size_t word = 0; word < pageWords; ++word) {
                sets[axis][strips - 1 - strip][word] |= sets[axis][strips - strip][word];
                sets[axis + 2][strip][word] |= sets[axis + 2][strip - 1][word];
            }
        }
    }
}

bool BoxSieve::isSelective(const std::array<Rect, samples>& sample) {
    m_sampled.reserve(4 * sieveMostBoxes);
    std::size_t finds = 0;
    // A few at a time, so that it gives up soon where every region meets every box.
    for (std::size_t first = 0; first < samples && finds <= sieveMostFinds * samples; first += 4) {
        findNear(std::span{sample}.subspan(first, 4), m_sampled);
        finds += m_sampled.size();
    }
    return finds <= sieveMostFinds * samples;
}

void BoxSieve::search(std::span<const Rect> regions, std::vector<IdPair>& pairs) const {
    findNear(regions, pairs);
    putIds(pairs);
}

std::size_t BoxSieve::searchAlong(std::span<const Ray> rays, std::span<const Rect> regions,
                                  std::vector<IdPair>& pairs) const {
    findNear(regions, pairs);
    const std::size_t tried = pairs.size();
    pairs.resize(m_kernels->keepCrossing(pairs, rays.data(), m_boxes.data()));
    putIds(pairs);
    return tried;
}

void BoxSieve::putIds(std::span<IdPair> pairs) const {
    for (IdPair& pair : pairs)
        pair.b = m_ids[pair.b];
}

void BoxSieve::findNear(std::span<const Rect> regions, std::vector<IdPair>& pairs) const {
    std::array<SieveEdges, BoxIndex::manyProbes> edges;
    m_kernels->findStrips(regions, m_scale, edges.data());
    pairs.clear();
    for (std::size_t page = 0; page < m_pages.size(); ++page)
        m_kernels->sieveRegions(m_pages[page], std::span{edges}.first(regions.size()),
                                static_cast<std::uint32_t>(page * pageBoxes), pairs);
}

} // namespace carom::detail
