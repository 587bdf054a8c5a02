#pragma once

#include "moment.hpp"

#include <carom/validation/validation.hpp>

namespace carom::validation {

/// A world on this backend, in which nothing sleeps.
[[nodiscard]] World worldOn(const BackendFactory& backend, const SceneDef& scene = {});

/// A copy of another world, moved by a backend of its own.
class Mirror {
public:
    enum class Follow : std::uint8_t { Everything, AllButDynamicMotion };

    explicit Mirror(const BackendFactory& backend) : m_world(worldOn(backend)) {}

    /// Touches only the bodies that differ, so a backend keeps what it remembers of the others.
    void follow(const Moment& moment, Follow what = Follow::Everything);
    void step(float seconds) { m_world.step(seconds); }
    [[nodiscard]] Outcome outcome() const;
    /// The solid pieces of the dynamic bodies, under the handles of their originals.
    [[nodiscard]] std::vector<BodyPiece> dynamicPieces() const;

private:
    struct Copy {
        BodyId id;
        BodyDef build; ///< All but its motion.
    };

    struct JointCopy {
        JointId id;
        JointDef options;
    };

    void copy(const BodyState& original, Follow what);
    void setMotion(const BodyState& original);
    void copyOwner(const BodyState& original);
    void copyIgnoredPairs(const Moment& moment);
    /// Destroys the copies of joints that are gone, or that have been wound by a turn more or less than the original.
    void dropJoints(const Moment& moment, Follow what);
    void copy(const Moment& moment, const JointMoment& original);
    /// Null for the world.
    [[nodiscard]] BodyId copyOf(BodyId original) const;

    World m_world;
    std::map<BodyId, Copy> m_copies;       // By original.
    std::map<JointId, JointCopy> m_joints; // Likewise.
    std::vector<BodyPair> m_ignoredPairs;  // Of the copies; sorted.
    BodyId m_originalWalls;
};

} // namespace carom::validation
