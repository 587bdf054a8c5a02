#pragma once

#include "hitbox/gate_walk.hpp"

namespace carom::detail {

/// Bounding-volume trees of 16 children a node, over boxes that come and go.
/// A tree is never edited: new boxes get a small one, and trees of like size are merged, so that a change costs
/// O(log² n) on average and a search sees O(log n) well-built trees.
class BoxIndex {
public:
    /// Replaces any box with this id. It cannot be found until commit(). `roles` may not be 0.
    void insert(std::uint32_t id, const Rect& box, std::uint32_t roles = 1, std::uint32_t layers = 1);
    void remove(std::uint32_t id);
    void clear();
    void commit();

    [[nodiscard]] std::size_t size() const { return m_size; }
    [[nodiscard]] bool contains(std::uint32_t id) const { return id < m_places.size() && m_places[id].roles != 0; }
    [[nodiscard]] const Rect& box(std::uint32_t id) const { return m_places[id].box; }
    [[nodiscard]] std::uint32_t roles(std::uint32_t id) const { return m_places[id].roles; }
    [[nodiscard]] std::uint32_t layers(std::uint32_t id) const { return m_places[id].layers; }

    /// Visits the id of each box that the probe may reach, in no set order. The visitor may shorten the probe.
    template <typename Visit>
    void search(const GateProbe& probe, Descent& descent, const Visit& visit) const {
        for (std::uint32_t i = 0; i < m_used; ++i)
            searchBlock(m_levels[i].blocks, m_levels[i].blocks.back(), probe, descent, visit);
    }

    /// Visits exactly those that meet a box.
    template <typename Visit>
    void search(const Rect& region, std::uint32_t roles, std::uint32_t layers, Descent& descent,
                const Visit& visit) const {
        const float pad = padding(manhattan(region.min) + manhattan(region.max));
        search({{region.center(), region.size() / 2, pad}, {}, 0, roles, layers}, descent, [&](std::uint32_t id) {
            if (meet(region, m_places[id].box))
                visit(id);
        });
    }

private:
    struct Place {
        Rect box;
        std::uint32_t roles = 0; // 0 if absent.
        std::uint32_t layers = 0;
        std::uint32_t level = none; // None while it waits for commit().
        std::uint32_t position = 0; // Its block times 16 plus its lane, or its index in m_waiting.
    };

    struct Level {
        std::vector<GateBlock> blocks; // The root comes last.
        std::size_t built = 0;
        std::size_t alive = 0;
    };

    struct Item {
        Vec2 middle;
        std::uint32_t id;

        [[nodiscard]] Vec2 center() const { return middle; }
        [[nodiscard]] std::uint32_t key() const { return id; }
    };

    template <typename Visit>
    static void searchBlock(const std::vector<GateBlock>& blocks, const GateBlock& block, const GateProbe& probe,
                            Descent& descent, const Visit& visit) {
        descent.gateTests += block.count;
        for (std::uint32_t reached = descent.testGates(block, probe); reached != 0;) {
            const std::uint32_t target = block.target[takeLowestBit(reached)];
            if (block.groups != 0)
                searchBlock(blocks, blocks[target], probe, descent, visit);
            else
                visit(target);
        }
    }

    void dissolveLastLevel();
    Place build(std::span<Item> items);

    std::vector<Place> m_places;
    std::array<Level, 24> m_levels; // From the largest to the smallest.
    std::uint32_t m_used = 0;
    std::vector<Item> m_waiting;
    std::size_t m_size = 0;
};

} // namespace carom::detail
