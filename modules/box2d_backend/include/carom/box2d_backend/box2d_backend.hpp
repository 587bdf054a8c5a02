/// Box2D as a second solver. The target carom::box2d_backend exists only where Box2D was found, and defines
/// CAROM_HAS_BOX2D as 1 for whatever links to it.
#pragma once

#include <carom/collision/backend.hpp>

namespace carom {

/// The settings of the Box2D backend.
struct Box2dSettings {
    /// From 1 to 1000. Box2D's tolerances are fixed in metres, so a larger scale raises its speed cap, its bounce
    /// threshold and its skin alike. Above 50, bodies at rest may lie far enough apart for their contact to end.
    float pixelsPerMeter = 50;
};

/// A backend named "box2d", for World::addBackend, that finds and solves contacts with Box2D 2.4 or 3.
/// Its limits() say what it cannot do. Throws Error for a scale out of range. Box2D 3 allows 128 at one time, and
/// they must not be made, swapped in or destroyed on two threads at once.
[[nodiscard]] std::unique_ptr<Backend> box2dBackend(const Box2dSettings& settings = {});

/// Of the Box2D in use, such as "2.4.1".
[[nodiscard]] std::string box2dVersion();

} // namespace carom
