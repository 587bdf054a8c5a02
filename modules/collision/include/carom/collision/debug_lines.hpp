/// What a World sees, as coloured lines that any framework can draw. Points are in world pixels.
#pragma once

#include <carom/collision/world.hpp>

namespace carom {

/// What a line shows. A part with several roles is shown as the first of Hit, Hurt, Solid and Sensor that it has.
enum class DebugKind : std::uint8_t {
    Hit,        ///< The outline of a Hit part.
    Hurt,       ///< The outline of a Hurt part.
    Solid,      ///< The outline of a Solid part.
    Sensor,     ///< The outline of a Sensor part.
    ClosedGate, ///< The bounds of a group that the last step did not look into.
    OpenGate,   ///< The last step went through it. Needs World::traceGates.
    Contact,    ///< A point of a solid contact, with its normal.
    Strike,     ///< The point of a hit in the last step, with its normal.
    Joint,      ///< A joint, or one of its limits.
    Field       ///< A mark for what a force field does.
};

/// Red, green, blue and alpha, 0 to 255, not premultiplied.
struct DebugColor {
    std::uint8_t r = 255; ///< Red.
    std::uint8_t g = 255; ///< Green.
    std::uint8_t b = 255; ///< Blue.
    std::uint8_t a = 255; ///< Alpha: 0 is clear.

    /// Compares every field.
    bool operator==(const DebugColor&) const = default;
};

/// One line of debug drawing, in the world.
struct DebugLine {
    Vec2 from;                         ///< One end.
    Vec2 to;                           ///< The other end.
    DebugKind kind = DebugKind::Solid; ///< What it shows.
    DebugColor color;                  ///< That of its kind, and fainter for a sleeping body.

    /// Compares every field.
    bool operator==(const DebugLine&) const = default;
};

/// Chooses what debug drawing shows.
struct DebugOptions {
    bool parts = true;    ///< The outlines of hitboxes.
    bool gates = true;    ///< The bounds of groups.
    bool contacts = true; ///< Solid contacts and hits.
    bool joints = true;   ///< Joints, with their limits.
    bool fields = true;   ///< Arrows and marks for force fields.
};

/// What the screen shows of the world.
struct DebugView {
    /// Lines that lie outside it are left out. It may reach past limits::coordinate.
    Rect region{{-limits::coordinate, -limits::coordinate}, {limits::coordinate, limits::coordinate}};
    /// The size of one pixel of the screen in the world, above 0. It keeps markers at one size and circles round.
    float pixel = 1;
};

/// Replaces the contents of `lines`. Later lines are meant to cover earlier ones. Throws Error for a bad view.
void debugLines(const World& world, std::vector<DebugLine>& lines, const DebugView& view = {},
                const DebugOptions& options = {});

/// The colour in which lines of this kind are drawn, for a legend.
[[nodiscard]] DebugColor debugColor(DebugKind kind);

/// Points on a shape's edge, clockwise on screen, to be joined in a loop. On a curve the loop strays by about a quarter
/// of `pixel`, until the curve is 3,000 such pixels in radius. A segment gives its two ends.
[[nodiscard]] std::vector<Vec2> outlinePoints(const Shape& shape, float pixel = 1);

} // namespace carom
