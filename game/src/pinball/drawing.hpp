#pragma once

#include "common/look.hpp"

namespace game {

/// Makes an object with a Fixture draw itself. Its look follows from its physics: a belt runs, a fluid ripples and a
/// magnet pulses. If the level gives it a picture, only its flash is drawn.
void showFixture(Object object, bool hasPicture);

} // namespace game
