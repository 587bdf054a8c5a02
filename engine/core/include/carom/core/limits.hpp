#pragma once

#include <cstddef>

/// Every limit on Carom's input. Input past one is refused with an Error that names it.
namespace carom::limits {

inline constexpr std::size_t bodies = 4'000'000;     ///< In one world at one time.
inline constexpr std::size_t hitboxNodes = 262'144;  ///< In one hitbox: all frames, each convex piece counted.
inline constexpr std::size_t hitboxDepth = 64;       ///< Levels of groups within groups.
inline constexpr std::size_t polygonPoints = 8;      ///< Of one convex Polygon. Larger outlines are split.
inline constexpr std::size_t outlinePoints = 65'536; ///< Of one outline.
inline constexpr std::size_t gridCells = 67'108'864; ///< Columns times rows of one tile grid.
inline constexpr std::size_t gridTiles = 65'535;     ///< Different tiles in one tile grid.
inline constexpr float coordinate = 1.0e7F;          ///< px: any position, offset or size.
inline constexpr float angle = 1.0e15F;              ///< degrees, either way.
inline constexpr float speed = 1.0e7F;               ///< px/s. The solver holds bodies to it, too.
inline constexpr float spin = 1.0e6F;                ///< degrees/s. The solver holds bodies to it, too.
inline constexpr float acceleration = 1.0e9F;        ///< px/s², of gravity.
inline constexpr float smallestScale = 1.0e-4F;      ///< Of either axis, whatever its sign.
inline constexpr float largestScale = 1.0e4F;        ///< Of either axis, whatever its sign.
inline constexpr float smallestMass = 1.0e-9F;       ///< The least mass of a body.
inline constexpr float largestMass = 1.0e15F;        ///< The greatest mass of a body.
inline constexpr float force = 1.0e24F;              ///< Of one force, torque or impulse.
inline constexpr float friction = 1.0e6F;            ///< The greatest friction, and rolling resistance.
inline constexpr float restitution = 100;            ///< Of a part. That of a body is at most 1.
inline constexpr float density = 1.0e9F;             ///< Mass per px², of a part or a fluid.
inline constexpr float drag = 1.0e6F;                ///< Per second, of a field.
inline constexpr float gravityScale = 1.0e3F;        ///< Either way.
inline constexpr float stepSeconds = 1.0F;           ///< The longest single step.
inline constexpr std::size_t threads = 256;          ///< Of one world.

inline constexpr std::size_t joints = 8'000'000; ///< In one world at one time.
inline constexpr float springHertz = 1.0e6F;     ///< The highest frequency of a joint's spring.
inline constexpr float springDamping = 1.0e6F;   ///< As a ratio to critical damping.

inline constexpr int substeps = 64; ///< Of WorldSettings::substeps.

inline constexpr std::size_t savedBytes = 1'073'741'824; ///< Of one saved world.
/// Nodes and pieces in a saved world's hitboxes, each counted once for every scale and set of part edits that it has.
inline constexpr std::size_t savedPieces = 16'777'216;

inline constexpr int imageSide = 4096;           ///< px, of an image or mask to fit.
inline constexpr std::size_t fitPieces = 16'384; ///< Of one fitted frame.
inline constexpr std::size_t fitFrames = 65'536; ///< Of one sprite sheet to fit.

// Engine

inline constexpr std::size_t objectDepth = 256;          ///< Levels of objects within objects.
inline constexpr std::size_t soundSamples = 134'217'728; ///< Of one sound, in all its channels.

// Files

inline constexpr std::size_t fileBytes = 268'435'456;     ///< Of one file that is read.
inline constexpr std::size_t fileValues = 67'108'864;     ///< JSON values, or XML elements and attributes, in one file.
inline constexpr std::size_t fileDepth = 256;             ///< Levels of nesting in one file.
inline constexpr std::size_t fileCells = 134'217'728;     ///< In all the tile grids or tile layers of one scene or map.
inline constexpr std::size_t mapSprites = 8'388'608;      ///< Pictures that loadTiled() lists for one map.
inline constexpr std::size_t imagePixels = 67'108'864;    ///< Width times height of one image.
inline constexpr std::size_t crossingOutlinePoints = 256; ///< Of an imported outline that crosses itself.

} // namespace carom::limits
