#include "broad_phase/broad_phase.hpp"

namespace carom::detail {
namespace {

class Pairwise final : public BoxSearch {
public:
    explicit Pairwise(const Kernels& kernels) : m_kernels(kernels) {}

    void build(std::span<const Rect> boxes, const Workers&) override {
        m_boxes.resize(boxes.size());
        std::uint32_t count = 0;
        for (std::uint32_t i = 0; i < boxes.size(); ++i) {
            m_boxes.ids[count] = i;
            count += isEmpty(boxes[i]) ? 0U : 1U;
        }
        m_count = count;
        m_kernels.fillColumns(m_boxes, {0, m_count}, boxes.data());
    }

    std::size_t findPairs(Chunk chunk, std::vector<IdPair>& found, std::vector<std::uint32_t>&) const override {
        const Range run = chunk.of(m_count);
        m_kernels.pairBoxes(m_boxes, m_count, m_boxes, run, found);
        const auto pairsAmong = [](std::size_t boxes) { return boxes * (boxes - 1) / 2; };
        return pairsAmong(run.end) - pairsAmong(run.begin);
    }

    void findMeetingEach(const BoxColumns& others, std::uint32_t count, std::vector<IdPair>& found,
                         std::vector<std::uint32_t>&) const override {
        m_kernels.pairBoxes(others, count, m_boxes, {0, m_count}, found);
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
