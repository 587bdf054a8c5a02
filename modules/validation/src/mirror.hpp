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

    void copy(const BodyState& original, Follow what);
    void setMotion(BodyId copy, const BodyDef& def);
    void copyOwner(const BodyState& original);

    World m_world;
    std::map<BodyId, Copy> m_copies; // By original.
    BodyId m_originalWalls;
};

} // namespace carom::validation
