#pragma once

#include "hitbox/leaf_walk.hpp"

namespace carom::detail {

/// Two leaves that passed each other's gates.
struct Meeting {
    std::array<LeafRef, 2> leaves;
    float margin = 0;   ///< Beyond this gap they are of no interest.
    float distance = 0; ///< Negative in an overlap.
    Vec2 normal;        ///< From the first towards the second.
    Vec2 point;         ///< Midway between the surfaces, in the middle of any level stretch.
};

/// Gathers pairs of leaves and then measures them together. Hitboxes are mostly circles, capsules and boxes, and those
/// are measured 16 pairs at a time.
class Meetings {
public:
    Meetings() {
        m_all.reserve(2 * enough);
        m_near.reserve(2 * enough);
        m_boxed.reserve(2 * enough);
        m_batches.resize(2 * enough / lanes);
    }

    /// So many stay in the nearest cache.
    static constexpr std::size_t enough = 128;

    [[nodiscard]] std::uint32_t size() const { return countOf(m_all); }
    [[nodiscard]] const Meeting& operator[](std::uint32_t index) const { return m_all[index]; }

    void clear() {
        m_all.clear();
        m_boxed.clear();
    }

    void add(const PlacedTree& treeA, const LeafRef& a, const PlacedTree& treeB, const LeafRef& b, float margin) {
        Meeting& meeting = m_all.emplace_back();
        meeting.leaves[0] = a;
        meeting.leaves[1] = b;
        meeting.margin = margin;
        if (!a->isBox || !b->isBox) {
            const Proximity near = proximity(treeA.shapeOf(a), treeB.shapeOf(b), margin);
            meeting.distance = near.distance;
            meeting.normal = near.normal;
            meeting.point = near.middle();
            return;
        }
        const std::size_t place = m_boxed.size();
        if (place == m_batches.size() * lanes)
            m_batches.emplace_back();
        put(treeA, a, m_batches[place / lanes].a, place % lanes);
        put(treeB, b, m_batches[place / lanes].b, place % lanes);
        m_boxed.push_back(size() - 1);
    }

    /// Returns the indices of those that are within their margins, in order.
    std::span<const std::uint32_t> measure(const Kernels& kernels) {
        kernels.measureBoxes(std::span{m_batches}.first((m_boxed.size() + lanes - 1) / lanes));
        for (std::size_t place = 0; place < m_boxed.size(); ++place) {
            const BoxPairBatch& batch = m_batches[place / lanes];
            const std::size_t lane = place % lanes;
            Meeting& meeting = m_all[m_boxed[place]];
            meeting.distance = batch.distance[lane];
            meeting.normal = {batch.normal[0][lane], batch.normal[1][lane]};
            meeting.point = {batch.point[0][lane], batch.point[1][lane]};
        }
        m_near.resize(m_all.size());
        std::size_t count = 0;
        for (std::uint32_t i = 0; i < size(); ++i) {
            m_near[count] = i;
            count += m_all[i].distance <= m_all[i].margin ? 1U : 0U;
        }
        return std::span{m_near}.first(count);
    }

private:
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

    std::vector<Meeting> m_all;
    std::vector<std::uint32_t> m_near;
    std::vector<std::uint32_t> m_boxed; // The meeting in each lane of the batches.
    std::vector<BoxPairBatch> m_batches;
};

} // namespace carom::detail
