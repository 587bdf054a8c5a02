#pragma once

#include "hitbox/leaf_walk.hpp"

namespace carom::detail {

/// What two leaves did on their way to where the step ended.
enum class Course : std::uint8_t {
    Clear,     ///< They did not touch, or it does not matter.
    FromStart, ///< They touched when the step began.
    Unknown    ///< Only a cast can tell.
};

/// Two leaves that passed each other's gates.
struct Meeting {
    std::array<LeafRef, 2> leaves;
    float margin;   ///< Beyond this gap they are of no interest where the step ended.
    float distance; ///< Negative in an overlap.
    Vec2 normal;    ///< From the first towards the second.
    Vec2 point;     ///< Midway between the surfaces, in the middle of any level stretch.
    Course course;
    // For Course::FromStart. The point moves with the second leaf, to where the step ended.
    Vec2 startNormal;
    Vec2 startPoint;
};

/// Gathers pairs of leaves and then measures them together. Hitboxes are mostly circles, capsules and boxes, and those
/// are measured 16 pairs at a time.
class Meetings {
public:
    /// So many stay in the nearest cache.
    static constexpr std::size_t enough = 96;

    [[nodiscard]] std::uint32_t size() const { return m_size; }
    [[nodiscard]] const Meeting& operator[](std::uint32_t index) const { return m_all[index]; }

    void clear() {
        m_size = m_boxCount = 0;
        m_anyMoves = false;
    }

    /// The trees are where the step ended. `move` is that of the first against the second, if they are to be followed
    /// along it.
    void add(const PlacedTree& treeA, const LeafRef& a, const PlacedTree& treeB, const LeafRef& b, float margin,
             const std::optional<Vec2>& move) {
        Meeting& meeting = addUnmeasured(a, b);
        meeting.margin = margin;
        meeting.course = move ? Course::Unknown : Course::Clear;
        if (!a->isBox || !b->isBox) {
            const Proximity near = proximity(treeA.shapeOf(a), treeB.shapeOf(b), margin);
            meeting.distance = near.distance;
            meeting.normal = near.normal;
            meeting.point = near.middle();
            return;
        }
        const std::uint32_t place = m_boxCount++;
        put(treeA, a, m_batches[place / lanes].a, place % lanes);
        put(treeB, b, m_batches[place / lanes].b, place % lanes);
        m_boxes[place] = {m_size - 1, move.value_or(Vec2{})};
        m_anyMoves = m_anyMoves || move;
    }

    /// For leaves of which only the course matters.
    Meeting& addUnmeasured(const LeafRef& a, const LeafRef& b) {
        if (m_size == m_all.size())
            grow();
        Meeting& meeting = m_all[m_size++];
        meeting.leaves[0] = a;
        meeting.leaves[1] = b;
        meeting.margin = 0;
        meeting.distance = infinity;
        meeting.course = Course::Unknown;
        return meeting;
    }

    /// Returns the indices of those that end within their margins or whose course is not clear, in order.
    std::span<const std::uint32_t> measure(const Kernels& kernels);

private:
    /// What is in one lane of the batches.
    struct BoxLane {
        std::uint32_t meeting = 0;
        Vec2 move;
    };

    static void put(const PlacedTree& tree, const LeafRef& leaf, BoxPairBatch::Boxes& boxes, std::size_t lane) {
        const auto set = [lane](std::array<Row, 2>& rows, Vec2 value) {
            rows[0][lane] = value.x;
            rows[1][lane] = value.y;
        };
        set(boxes.center, tree.frame.apply(leaf->center + leaf.offset));
        set(boxes.axis, turn(tree.frame.rotation, leaf->axis));
        set(boxes.half, leaf->half);
        boxes.radius[lane] = leaf->shape.radius + tree.extraRadius;
    }

    void grow();
    void measureEnds(const Kernels& kernels);
    void measureStarts(const Kernels& kernels);

    // Each has room for as many meetings as the first.
    std::vector<Meeting> m_all = std::vector<Meeting>(4 * enough);
    std::vector<std::uint32_t> m_near = std::vector<std::uint32_t>(4 * enough);
    std::vector<BoxLane> m_boxes = std::vector<BoxLane>(4 * enough);
    std::vector<BoxPairBatch> m_batches = std::vector<BoxPairBatch>(4 * enough / lanes);
    std::uint32_t m_size = 0;
    std::uint32_t m_boxCount = 0;
    bool m_anyMoves = false;
};

} // namespace carom::detail
