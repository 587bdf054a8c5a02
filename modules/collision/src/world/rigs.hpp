#pragma once

#include "hitbox/posed_tree.hpp"
#include "model/state.hpp"

#include <atomic>
#include <mutex>

namespace carom::detail {

/// The trees of the bodies that have a Posing. They follow from State, so snapshots do not hold them.
///
/// Poses are only noted when they are given, so posing a chain of bones moves each leaf once. Trees are brought up to
/// date by the next step, by the first call that looks at one, or when 16 bodies are waiting.
class Rigs {
public:
    Rigs(State& state, const Kernels& kernels) : m_tools(kernels), m_state(state) {}

    /// Gives a body a Posing, with every part at rest.
    void add(std::uint32_t body);
    /// Takes it away, if the body has one, and gives the body the shared tree again.
    void remove(std::uint32_t body);
    /// Builds every tree anew, and points the bodies at them. Call it after the state was replaced.
    void adopt();
    /// The posed tree for a frame of a form that the body is about to get. Parts that both forms have keep their poses.
    const Tree& show(std::uint32_t body, Form& form, std::uint32_t frame);

    /// With `swept`, the next step takes each part to its pose. Without, it is there already.
    void pose(std::uint32_t body, std::span<const std::uint32_t> slots, std::span<const Pose> poses, bool swept);
    /// Puts a body's parts at their poses with no sweep.
    void stop(std::uint32_t body);

    /// Brings every tree up to date. Safe on several threads at once.
    void place() const {
        if (m_anyStale.load(std::memory_order_acquire))
            placeStale();
    }
    /// For a call that looks at only this body's tree, and changes the world. The others may go on waiting.
    void place(std::uint32_t body) const {
        if (const Rig* rig = rigOf(body); rig != nullptr && !rig->stale.empty())
            placeStale();
    }
    /// Sets Body::stride and Tree::motions for the coming step.
    void startMotions(float seconds);
    /// Undoes that, for a step that failed.
    void endMotions();
    void finishStep();

private:
    /// Some of a body's slots, perhaps more than once each. Once that would be half of them, it stands for all.
    class Slots {
    public:
        /// Makes room, and takes in all of so many slots.
        void setToAll(std::size_t slots) {
            m_room.resize(slots / 2);
            m_count = slots;
        }
        void clear() { m_count = 0; }
        void add(std::span<const std::uint32_t> slots) {
            if (m_count + slots.size() <= m_room.size())
                std::ranges::copy(slots, m_room.data() + m_count);
            m_count += slots.size();
        }

        [[nodiscard]] bool empty() const { return m_count == 0; }
        [[nodiscard]] bool isAll() const { return m_count > m_room.size(); }
        /// Unless it isAll().
        [[nodiscard]] std::span<const std::uint32_t> listed() const { return std::span{m_room}.first(m_count); }

    private:
        std::vector<std::uint32_t> m_room;
        std::size_t m_count = 0;
    };

    struct Rig {
        explicit Rig(PosingTools& tools) : posed(tools) {}

        Slots moving;          // Every slot for which PartPoses::from differs from PartPoses::now, and perhaps more.
        Slots stale;           // Those posed since the tree was placed.
        bool isListed = false; // In m_stale.
        PosedTree posed;
    };

    /// Null if the body has none. The lists below may name bodies that have lost theirs.
    [[nodiscard]] Rig* rigOf(std::uint32_t body) const;
    void build(std::uint32_t posing);
    void prefetchAround(std::uint32_t place);
    /// Makes a body's parts start from the poses that they have.
    static void settle(Posing& posing, Rig& rig);
    /// The slots of the parts that move on a body in the coming step.
    std::span<const std::uint32_t> movingSlots(const Posing& posing, const Rig& rig);
    void placeStale() const;

    PosingTools m_tools;
    State& m_state;
    std::vector<std::unique_ptr<Rig>> m_rigs; // As State::posings.
    std::vector<std::uint32_t> m_moving;      // Bodies.
    std::vector<std::uint32_t> m_slots;
    std::uint32_t m_lastPosed = none;
    mutable std::vector<std::uint32_t> m_stale;
    mutable std::atomic<bool> m_anyStale = false;
    mutable std::mutex m_mutex;
};

} // namespace carom::detail
