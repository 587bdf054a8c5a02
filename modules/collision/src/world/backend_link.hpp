#pragma once

#include "world/backend_joints.hpp"

namespace carom::detail {

inline BodyPiece pieceOf(BodyId body, const LeafRef& leaf, const Frame& frame, float extraRadius) {
    return {body,
            Part{leaf->part},
            leaf.placed(frame, extraRadius).shape(),
            leaf->role,
            Layers::fromBits(leaf->layer),
            Layers::fromBits(leaf->mask),
            leaf->isOneWay() ? std::optional{turn(frame.rotation, leaf->oneWay)} : std::nullopt,
            leaf->material.published(),
            leaf.field(frame)};
}

/// Keeps another backend's copy of the bodies up to date, and turns its results into Core's motions and pushes.
class BackendLink {
public:
    /// Null for our own solver.
    [[nodiscard]] Backend* backend() const { return m_backend; }
    [[nodiscard]] float skin() const { return m_skin; }
    [[nodiscard]] std::span<const Contact> contacts() const { return m_output.contacts; }

    /// Also for the backend in use, after the state was replaced.
    void use(Core& core, Backend* backend);
    void noteDestroyed(BodyId body);
    void step(Core& core);

private:
    void update(Core& core, std::uint32_t index);
    void gatherChanges(Core& core);
    void checkOutput(const Core& core) const;
    void adopt(Core& core);

    Backend* m_backend = nullptr;
    float m_skin = 0;
    bool m_isEmpty = true;
    std::vector<BodyId> m_defined; // By index; null where the backend has nothing.
    std::vector<bool> m_corrected; // By index: the backend left it past its locks or its top speed.
    std::vector<BodyId> m_removed;
    std::vector<BackendBody> m_definitions;
    std::vector<BodyMotion> m_placements;
    std::vector<BodyForce> m_forces;
    BackendJoints m_joints;
    BackendOutput m_output;
};

} // namespace carom::detail
