/// What happens to joints when their bodies are teleported, reshaped or moved, and when they are overloaded.
/// It is the same for every backend.
#pragma once

#include "world/core.hpp"

namespace carom::detail {

/// Call before a body is put somewhere with no sweep.
void noteTeleport(State& state, std::uint32_t body);
/// Moves a body's anchors and axes with its hitbox. `change` takes the old frame's points to the new one's.
void remapJoints(Core& core, std::uint32_t body, const Transform& change);

class JointUpkeep {
public:
    /// Brings along what is joined to teleported bodies.
    void followTeleports(Core& core);
    /// Does that, and wakes what is joined to bodies that move or changed.
    void beforeStep(Core& core);
    /// Removes the joints that carried too much in this step.
    void breakOverloaded(Core& core);

    [[nodiscard]] std::span<const JointBreak> breaks() const { return m_breaks; }
    void clearBreaks();

private:
    enum class Mark : std::uint8_t { None, Teleported, Reached };

    /// Lists in m_followers the dynamic bodies that `first` is joined to without passing a teleported one. Returns
    /// false if a joint ties them to something fixed that stayed where it was.
    bool gatherFollowers(const State& state, std::uint32_t first);

    std::vector<Mark> m_marks;              // By body. All are None between steps.
    std::vector<std::uint32_t> m_followers; // Of all the teleports of one step.
    std::vector<JointBreak> m_breaks;
    std::vector<std::shared_ptr<const std::string>> m_names; // Keeps alive those that the breaks refer to.
};

} // namespace carom::detail
