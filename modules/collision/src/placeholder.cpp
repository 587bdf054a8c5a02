#include <carom/collision/world.hpp>
