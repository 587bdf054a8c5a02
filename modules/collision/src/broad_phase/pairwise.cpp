#include "broad_phase/broad_phase.hpp"

namespace carom::detail {
namespace {

class Pairwise final : public BoxSearch {
public:
    explicit Pairwise(const Kernels& kernels) : m_kernels(kernels) {}

    void build(std::span<const Rect> boxes, const Workers&) override {
        m_boxes.resize(boxes.size());
        m_count = 0;
        for (std::uint32_t i = 0; i < boxes.size(); ++i) {
            if (!isEmpty(boxes[i]))
                m_boxes.set(m_count++, boxes[i], i);
        }
    }

    std::size_t findPairs(Chunk chunk, std::vector<IdPair>& found, std::vector<std::uint32_t>& scratch) const override {
        std::size_t compared = 0;
        for (std::uint32_t i = chunk.index; i < m_count; i += chunk.count)
            compared += pairWithLater(m_kernels, m_boxes, i, m_count, found, scratch);
        return compared;
    }

    void findMeeting(const Rect& box, std::vector<std::uint32_t>& found) const override {
        m_kernels.scanBoxes(m_boxes, {0, m_count}, box, found);
    }

private:
    Kernels m_kernels;
    BoxColumns m_boxes;
    std::uint32_t m_count = 0;
};

} // namespace

std::unique_ptr<BoxSearch> makePairwise(const Kernels& kernels) {
    return std::make_unique<Pairwise>(kernels);
}

} // namespace carom::detail
