#include "broad_phase/box_sieve.hpp"

#include "simd/bits.hpp"

namespace carom::detail {
namespace {

// These change only cost.
constexpr std::size_t sieveMostBoxes = 1024; // A search takes time in proportion to them.
constexpr std::size_t sieveLeastRegions = 512;
constexpr std::size_t sieveRegionsPerBox = 4;
constexpr std::size_t sieveMostFinds = 6; // For each region, on average.

} // namespace

inline BoxSieve::Edges BoxSieve::edgesOf(const Rect& box) const {
    const std::array places{box.min.x, box.min.y, box.max.x, box.max.y};
    Edges edges;
    for (std::size_t i = 0; i < edges.size(); ++i) {
        const float strip = (places[i] - m_origin[i]) * m_perStrip[i];
        const float fromFirst = strip > 0 ? strip : 0;
        edges[i] =
            static_cast<std::uint32_t>(static_cast<std::int32_t>(fromFirst < strips - 1 ? fromFirst : strips - 1));
    }
    return edges;
}

inline BoxSieve::Bits BoxSieve::boxesNear(const Page& page, const Edges& edges) {
    const Bits& left = page[0][edges[0]];
    const Bits& top = page[1][edges[1]];
    const Bits& right = page[2][edges[2]];
    const Bits& bottom = page[3][edges[3]];
    const auto word = [&](std::size_t i) { return left[i] & top[i] & right[i] & bottom[i]; };
    return {word(0), word(1), word(2), word(3)};
}

bool BoxSieve::fill(const Kernels& kernels, std::span<const BoxIndex* const> indices, std::size_t regions) {
    std::size_t count = 0;
    for (const BoxIndex* index : indices)
        count += index->size();
    if (count == 0 || count > sieveMostBoxes || regions < std::max(sieveLeastRegions, sieveRegionsPerBox * count))
        return false;
    m_boxes.clear();
    m_ids.clear();
    Rect centers = emptyRect;
    Traversal traversal{kernels.testGates};
    for (const BoxIndex* index : indices) {
        index->search(GateProbe{{{}, {}, 1e18F}}, traversal, [&](std::uint32_t id) {
            const Vec2 center = m_boxes.emplace_back(index->box(id)).center();
            centers = merged(centers, {center, center});
            m_ids.push_back(id);
        });
    }
    const Rect area = grown(centers, 1 + manhattan(centers.size()) / 32);
    m_origin = {area.min.x, area.min.y, area.min.x, area.min.y};
    m_perStrip = {strips / area.size().x, strips / area.size().y, strips / area.size().x, strips / area.size().y};
    m_pages.resize((m_boxes.size() + pageBoxes - 1) / pageBoxes);
    for (std::size_t first = 0; first < m_boxes.size(); first += pageBoxes)
        fillPage(m_pages[first / pageBoxes],
                 std::span{m_boxes}.subspan(first, std::min(pageBoxes, m_boxes.size() - first)));
    return true;
}

void BoxSieve::fillPage(Page& page, std::span<const Rect> boxes) const {
    page = {};
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        const Edges edges = edgesOf(boxes[i]);
        // A region's left edge is held against a box's right edge, and so on.
        for (std::size_t edge = 0; edge < edges.size(); ++edge)
            page[edge][edges[edge ^ 2U]][i / 64] |= std::uint64_t{1} << i % 64;
    }
    for (std::size_t axis = 0; axis < 2; ++axis) {
        for (std::size_t strip = 1; strip < strips; ++strip) {
            for (std::size_t word = 0; word < pageWords; ++word) {
                page[axis][strips - 1 - strip][word] |= page[axis][strips - strip][word];
                page[axis + 2][strip][word] |= page[axis + 2][strip - 1][word];
            }
        }
    }
}

bool BoxSieve::isSelective(std::span<const Rect> sample) const {
    std::size_t finds = 0;
    for (const Rect& region : sample)
        for (const Page& page : m_pages)
            for (const std::uint64_t word : boxesNear(page, edgesOf(region)))
                finds += static_cast<std::size_t>(std::popcount(word));
    return finds <= sieveMostFinds * sample.size();
}

void BoxSieve::search(std::span<const Rect> regions, std::vector<IdPair>& pairs) const {
    std::array<Edges, BoxIndex::manyProbes> edges;
    std::array<Bits, BoxIndex::manyProbes> near;
    std::array<std::uint32_t, BoxIndex::manyProbes> places;
    for (std::size_t i = 0; i < regions.size(); ++i)
        edges[i] = edgesOf(regions[i]);
    pairs.clear();
    for (std::size_t page = 0; page < m_pages.size(); ++page) {
        const Page& sets = m_pages[page];
        const auto meetsAny = [&](std::size_t i) {
            const Bits bits = boxesNear(sets, edges[i]);
            return (bits[0] | bits[1] | bits[2] | bits[3]) != 0;
        };
        std::size_t count = 0;
        forEachBit(regions.size(), meetsAny, [&](std::uint32_t i, unsigned) {
            near[count] = boxesNear(sets, edges[i]);
            places[count++] = i;
        });
        const std::uint32_t* ids = &m_ids[page * pageBoxes];
        forEachBit(
            count * pageWords, [&](std::size_t word) { return near[word / pageWords][word % pageWords]; },
            [&](std::uint32_t word, unsigned bit) {
                append(pairs, places[word / pageWords], ids[word % pageWords * 64 + bit]);
            });
    }
}

} // namespace carom::detail
