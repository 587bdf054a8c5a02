#pragma once

#include "hitbox/gate_walk.hpp"

#include <utility>

namespace carom::detail {

/// Bounding-volume trees of 16 children a node, over boxes that come and go.
/// A tree never gains a box: new boxes get a small one, and trees of like size are merged, so that a change costs
/// O(log² n) on average and a search sees O(log n) well-built trees.
class BoxIndex {
public:
    /// Replaces any box with this id. It cannot be found until commit(). `roles` may not be 0.
    void insert(std::uint32_t id, const Rect& box, std::uint32_t roles = 1, std::uint32_t layers = 1);
    void remove(std::uint32_t id);
    void clear();
    void commit();
    /// Gives a box that has been committed a new place. It cannot be found until refit().
    CAROM_INLINE void move(std::uint32_t id, Rect box) {
        Place& place = m_places[id];
        place.box = box;
        m_levels[place.level].blocks[place.position / lanes].setGate(place.position % lanes,
                                                                     {box.center(), box.size() / 2});
    }
    /// Fits the trees around the boxes that have moved, and builds anew any that has become too loose.
    void refit();
    /// After this, no change to boxes with ids below `count` allocates.
    void reserve(std::size_t count);

    /// Counts up with each insert() and remove(), so that what is derived from their boxes can tell that it is stale.
    [[nodiscard]] std::uint64_t revision() const { return m_revision; }
    /// Counts it up for a change to what the boxes stand for.
    void revise() { ++m_revision; }

    [[nodiscard]] std::size_t size() const { return m_size; }
    [[nodiscard]] bool contains(std::uint32_t id) const { return id < m_places.size() && m_places[id].roles != 0; }
    [[nodiscard]] const Rect& box(std::uint32_t id) const { return m_places[id].box; }
    [[nodiscard]] std::uint32_t roles(std::uint32_t id) const { return m_places[id].roles; }
    [[nodiscard]] std::uint32_t layers(std::uint32_t id) const { return m_places[id].layers; }

    /// Visits the id of each box that the probe may reach, in no set order. The visitor may shorten the probe.
    template <typename Visit>
    void search(const GateProbe& probe, Traversal& traversal, const Visit& visit) const {
        for (std::uint32_t i = 0; i < m_used; ++i)
            searchBlock(m_levels[i].blocks, m_levels[i].blocks.back(), probe, traversal, visit);
    }

    /// How many probes searchMany() takes.
    static constexpr std::uint32_t manyProbes = 128;

    /// Calls `visit(probe's index, id)` for each box that each probe may reach. It goes down a level at a time for all
    /// of them, which is several times faster than one search after another.
    template <typename Visit>
    void searchMany(const Kernels& kernels, std::span<const GateProbe> probes, Traversal& traversal,
                    const Visit& visit) const {
        std::array<GateTest, manyProbes> tests;
        for (std::uint32_t i = 0; i < m_used; ++i) {
            for (std::uint32_t probe = 0; probe < probes.size(); ++probe)
                tests[probe] = {&m_levels[i].blocks.back(), probe, 0};
            runTests(kernels, m_levels[i].blocks, probes, std::span{tests}.first(probes.size()), traversal, visit);
        }
    }

    /// It reaches every gate that meets the region.
    static GateProbe probeOf(const Rect& region, std::uint32_t roles, std::uint32_t layers) {
        const float pad = padding(manhattan(region.min) + manhattan(region.max));
        return {{region.center(), region.size() / 2, pad}, {}, 0, roles, layers};
    }

    /// Visits exactly those that meet a box.
    template <typename Visit>
    void search(const Rect& region, std::uint32_t roles, std::uint32_t layers, Traversal& traversal,
                const Visit& visit) const {
        search(probeOf(region, roles, layers), traversal, [&](std::uint32_t id) {
            if (meet(region, m_places[id].box))
                visit(id);
        });
    }

    /// The same for many boxes: calls `visit(index, id)`. `seek(index)` gives the roles and layers that one looks for.
    template <typename Seek, typename Visit>
    void search(const Kernels& kernels, std::span<const Rect> regions, Range range, const Seek& seek,
                Traversal& traversal, const Visit& visit) const {
        std::array<GateProbe, manyProbes> probes;
        for (std::uint32_t first = range.begin; first < range.end; first += manyProbes) {
            const std::uint32_t count = std::min(manyProbes, range.end - first);
            for (std::uint32_t i = 0; i < count; ++i) {
                const Rect& region = regions[first + i];
                const auto [roles, layers] = seek(first + i);
                probes[i].from = {region.center(), region.size() / 2,
                                  padding(manhattan(region.min) + manhattan(region.max))};
                probes[i].roles = region.min.x <= region.max.x ? roles : 0;
                probes[i].layers = layers;
            }
            searchMany(kernels, std::span{probes}.first(count), traversal, [&](std::uint32_t i, std::uint32_t id) {
                if (meet(regions[first + i], m_places[id].box))
                    visit(first + i, id);
            });
        }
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
        float girth = 0; // The sizes of its inner gates, summed, when it was built.
    };

    struct Item {
        Vec2 middle;
        std::uint32_t id;

        [[nodiscard]] Vec2 center() const { return middle; }
        [[nodiscard]] std::uint32_t key() const { return id; }
    };

    template <typename Visit>
    static void searchBlock(const std::vector<GateBlock>& blocks, const GateBlock& block, const GateProbe& probe,
                            Traversal& traversal, const Visit& visit) {
        traversal.gateTests += block.count;
        for (std::uint32_t reached = traversal.testGates(block, probe); reached != 0;) {
            const std::uint32_t target = block.target[takeLowestBit(reached)];
            if (block.groups != 0)
                searchBlock(blocks, blocks[target], probe, traversal, visit);
            else
                visit(target);
        }
    }

    template <typename Visit>
    static void runTests(const Kernels& kernels, const std::vector<GateBlock>& blocks,
                         std::span<const GateProbe> probes, std::span<GateTest> tests, Traversal& traversal,
                         const Visit& visit) {
        std::array<GateTest, manyProbes> next;
        kernels.testManyGates(tests, probes.data());
        std::size_t passed = 0;
        for (const GateTest test : tests) {
            traversal.gateTests += test.block->count;
            tests[passed] = test;
            passed += test.reached != 0 ? 1U : 0U;
        }
        // Each round takes one more bit of every test that has any left.
        std::size_t waiting = 0;
        while (passed > 0) {
            for (GateTest test : tests.first(std::exchange(passed, 0))) {
                const std::uint32_t target = test.block->target[takeLowestBit(test.reached)];
                if (test.block->groups == 0)
                    visit(test.probe, target);
                else
                    next[waiting++] = {&blocks[target], test.probe, 0};
                if (waiting == manyProbes)
                    runTests(kernels, blocks, probes, std::span{next}.first(std::exchange(waiting, 0)), traversal,
                             visit);
                tests[passed] = test;
                passed += test.reached != 0 ? 1U : 0U;
            }
        }
        if (waiting > 0)
            runTests(kernels, blocks, probes, std::span{next}.first(waiting), traversal, visit);
    }

    void dissolveLastLevel();
    Place build(std::span<Item> items);

    std::vector<Place> m_places;
    std::array<Level, 24> m_levels; // From the largest to the smallest.
    std::uint32_t m_used = 0;
    std::vector<Item> m_waiting;
    std::size_t m_size = 0;
    std::uint64_t m_revision = 0;
};

} // namespace carom::detail
