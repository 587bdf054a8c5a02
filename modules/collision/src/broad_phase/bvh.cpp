#include "broad_phase/box_index.hpp"
#include "broad_phase/broad_phase.hpp"

namespace carom::detail {
namespace {

class Bvh final : public BoxSearch {
public:
    explicit Bvh(const Kernels& kernels) : m_kernels(kernels) {}

    void build(std::span<const Rect> boxes, const Workers&) override {
        m_boxes = boxes;
        m_tree.clear();
        for (std::uint32_t i = 0; i < boxes.size(); ++i) {
            if (!isEmpty(boxes[i]))
                m_tree.insert(i, boxes[i]);
        }
        m_tree.commit();
    }

    std::size_t findPairs(Chunk chunk, std::vector<IdPair>& found, std::vector<std::uint32_t>&) const override {
        Traversal traversal;
        const auto anything = [](std::uint32_t) { return std::pair{1U, 1U}; };
        m_tree.search(m_kernels, m_boxes, chunk.of(m_boxes.size()), anything, traversal,
                      [&](std::uint32_t a, std::uint32_t b) {
                          if (a < b)
                              append(found, a, b);
                      });
        return traversal.gateTests;
    }

    void findMeeting(const Rect& box, std::vector<std::uint32_t>& found) const override {
        Traversal traversal{m_kernels.testGates};
        m_tree.search(box, 1, 1, traversal, [&](std::uint32_t id) { found.push_back(id); });
    }

private:
    Kernels m_kernels;
    std::span<const Rect> m_boxes;
    BoxIndex m_tree;
};

} // namespace

std::unique_ptr<BoxSearch> makeBvh(const Kernels& kernels) {
    return std::make_unique<Bvh>(kernels);
}

} // namespace carom::detail
