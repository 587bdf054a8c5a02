/// Reads PhysicsEditor's exports for Phaser (Matter and P2), Lime, libGDX, AndEngine, Box2D (XML and plist),
/// Chipmunk and cocos2d-x.
#pragma once

#include <carom/collision/body.hpp>
#include <carom/formats/options.hpp>

namespace carom {

/// What to take from a PhysicsEditor export.
struct PhysicsEditorChoice {
    std::string body{}; ///< May be left out if the export has only one.
    /// px. With it, the hitbox is in the image's pixels; without, it lies about the export's own origin, with y down.
    std::optional<Vec2> imageSize{};
    /// Gives each part its fixture's friction, restitution and density, which then count in place of the body's.
    bool materials = false;
};

/// The names of an export's bodies, in its order. Throws Error for a bad file.
[[nodiscard]] std::vector<std::string> physicsEditorBodies(const std::filesystem::path& file,
                                                           const LoadOptions& options = {});

/// One body's fixtures, with their names, sensor flags and filter bits.
/// Throws Error for a bad file and, listing the bodies, if `choice` names none of them.
[[nodiscard]] Hitbox loadPhysicsEditor(const std::filesystem::path& file, const PhysicsEditorChoice& choice = {},
                                       const LoadOptions& options = {});

} // namespace carom
