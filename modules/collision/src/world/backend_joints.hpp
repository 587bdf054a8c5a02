#pragma once

#include "world/core.hpp"

namespace carom::detail {

/// Throws an Error that names the backend if it knows nothing of joints.
void requireJoints(const Backend& backend);

/// Keeps another backend's copy of the joints up to date.
class BackendJoints {
public:
    /// The backend has forgotten everything.
    void clear() { m_defined.clear(); }
    /// Works out what the backend must hear. Call it while Body::redefined still marks the bodies to be replaced.
    void gather(State& state);

    [[nodiscard]] std::span<const JointId> removed() const { return m_removed; }
    [[nodiscard]] std::span<const BackendJoint> definitions() const { return m_definitions; }

    static void checkLoads(const State& state, std::span<const JointLoad> loads);
    static void adoptLoads(State& state, std::span<const JointLoad> loads);

private:
    std::vector<JointId> m_defined; // By index; null where the backend has nothing.
    std::vector<JointId> m_removed;
    std::vector<BackendJoint> m_definitions;
};

} // namespace carom::detail
