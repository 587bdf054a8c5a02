/// Validation of a world while a game plays it.
#pragma once

#include <carom/validation/validation.hpp>

namespace carom {

/// The settings of a LiveCheck.
struct LiveCheckSettings {
    BackendFactory reference{};  ///< Moves the ghosts. It is compared with Carom's own solver.
    std::size_t ghostSteps = 30; ///< Steps after which the ghosts go back to their bodies; 1 or more.
    std::size_t checkEvery = 1;  ///< Compares one step in this many; 1 or more.
    Tolerances tolerances{};     ///< How far the two may differ.
};

/// Shadows a world with copies of its solid bodies. It never changes the world, and keeps no reference to it.
/// The copies do not feel the game's forces, so a body that the game pushes leaves its ghost behind.
class LiveCheck {
public:
    /// Throws Error for a setting out of range, and for a factory that returns null.
    explicit LiveCheck(LiveCheckSettings settings);
    /// Takes over all that the other has.
    LiveCheck(LiveCheck&&) noexcept;
    /// Takes over all that the other has, in place of its own.
    LiveCheck& operator=(LiveCheck&&) noexcept;
    ~LiveCheck();

    /// Call it once after each step of one world, with that step's length. It moves the ghosts, and compares the
    /// backends over a step from the world's present state.
    void update(const World& world, float seconds = 1.0F / 60);

    /// The solid pieces of the dynamic bodies where the reference has them, in world coordinates, for drawing.
    /// Each names its body in the game's world. Valid until the next update.
    [[nodiscard]] std::span<const BodyPiece> ghosts() const;
    /// Of all updates so far.
    [[nodiscard]] const Findings& findings() const;

private:
    struct Data;
    std::unique_ptr<Data> m_data;
};

} // namespace carom
