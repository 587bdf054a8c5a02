// The sample of docs/platforms.md.
#include <windows.h>

#include <carom/collision/world.hpp>

using namespace carom;

Hitbox spike() {
    return polygon({{0, 0}, {8, 16}, {-8, 16}}); // The function, in lower case, never clashes.
}

Shape wedge() {
    return carom::Polygon{{0, 0}, {8, 16}, {-8, 16}}; // The class needs its namespace.
}
