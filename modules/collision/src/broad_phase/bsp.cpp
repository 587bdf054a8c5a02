/// Cuts the plane along upright lines through the median box. A box that a line crosses goes to both sides.
#include "broad_phase/broad_phase.hpp"

namespace carom::detail {
namespace {

class Bsp final : public BoxSearch {
public:
    explicit Bsp(const Kernels& kernels) : m_kernels(kernels) {}

    void build(std::span<const Rect> boxes, const Workers&) override {
        m_boxes = boxes;
        m_nodes.clear();
        m_cellEnds.clear();
        m_stack.clear();
        for (std::uint32_t i = 0; i < boxes.size(); ++i) {
            if (!isEmpty(boxes[i]))
                m_stack.push_back(i);
        }
        divide({0, countOf(m_stack)});
    }

    std::size_t findPairs(Chunk chunk, std::vector<IdPair>& found, std::vector<std::uint32_t>& scratch) const override {
        std::size_t compared = 0;
        const Range range = chunk.of(m_cellEnds.size());
        for (std::uint32_t i = range.begin; i < range.end; ++i) {
            scratch.clear();
            m_kernels.scanBoxes(m_members, {i + 1, m_cellEnds[i]}, m_members.box(i), scratch);
            for (const std::uint32_t other : scratch)
                append(found, m_members.ids[i], other);
            compared += m_cellEnds[i] - i - 1;
        }
        return compared;
    }

    void findMeeting(const Rect& box, std::vector<std::uint32_t>& found) const override { search(0, box, found); }

private:
    static constexpr std::uint32_t cellSize = 2 * lanes;

    /// A node's lower side follows it.
    struct Node {
        float Vec2::*axis = nullptr; // Null in a cell.
        float line = 0;
        std::uint32_t higher = 0;
        Range members{};
    };

    /// Appends the boxes of `range` that reach one side of a node's line.
    Range pushSide(Range range, const Node& node, bool higher) {
        const std::uint32_t begin = countOf(m_stack);
        for (std::uint32_t i = range.begin; i < range.end; ++i) {
            const std::uint32_t id = m_stack[i];
            if (higher ? m_boxes[id].max.*node.axis >= node.line : m_boxes[id].min.*node.axis < node.line)
                m_stack.push_back(id);
        }
        return {begin, countOf(m_stack)};
    }

    bool tryLine(Range range, float Vec2::*axis) {
        const auto middleOf = [&](std::uint32_t id) { return m_boxes[id].center().*axis; };
        const auto first = m_stack.begin() + range.begin;
        std::ranges::nth_element(first, first + range.size() / 2, first + range.size(), {}, middleOf);
        const Node node{axis, middleOf(first[range.size() / 2])};
        const std::size_t top = m_stack.size();
        const Range lower = pushSide(range, node, false);
        const Range higher = pushSide(range, node, true);
        const bool helps = std::max(lower.size(), higher.size()) < range.size() - range.size() / 8 &&
                           lower.size() + higher.size() < range.size() + range.size() / 2;
        if (helps) {
            const std::size_t index = m_nodes.size();
            m_nodes.push_back(node);
            divide(lower);
            m_nodes[index].higher = countOf(m_nodes);
            divide(higher);
        }
        m_stack.resize(top);
        return helps;
    }

    void divide(Range range) {
        if (range.size() > cellSize) {
            Rect spread = emptyRect;
            for (std::uint32_t i = range.begin; i < range.end; ++i)
                spread = merged(spread, {m_boxes[m_stack[i]].center(), m_boxes[m_stack[i]].center()});
            const bool wide = spread.size().x >= spread.size().y;
            if (tryLine(range, wide ? &Vec2::x : &Vec2::y) || tryLine(range, wide ? &Vec2::y : &Vec2::x))
                return;
        }
        const Range members{countOf(m_cellEnds), countOf(m_cellEnds) + range.size()};
        m_members.resize(members.end);
        m_cellEnds.resize(members.end, members.end);
        for (std::uint32_t i = 0; i < range.size(); ++i)
            m_members.set(members.begin + i, m_boxes[m_stack[range.begin + i]], m_stack[range.begin + i]);
        m_nodes.push_back({.members = members});
    }

    void search(std::uint32_t index, const Rect& box, std::vector<std::uint32_t>& found) const {
        const Node& node = m_nodes[index];
        if (node.axis == nullptr) {
            m_kernels.scanBoxes(m_members, node.members, box, found);
            return;
        }
        if (box.min.*node.axis < node.line)
            search(index + 1, box, found);
        if (box.max.*node.axis >= node.line)
            search(node.higher, box, found);
    }

    Kernels m_kernels;
    std::span<const Rect> m_boxes;
    std::vector<Node> m_nodes;
    BoxColumns m_members;                  // Of each cell in turn.
    std::vector<std::uint32_t> m_cellEnds; // For each member.
    std::vector<std::uint32_t> m_stack;
};

} // namespace

std::unique_ptr<BoxSearch> makeBsp(const Kernels& kernels) {
    return std::make_unique<Bsp>(kernels);
}

} // namespace carom::detail
