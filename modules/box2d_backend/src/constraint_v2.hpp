#pragma once

#include "constraint.hpp"

#include <box2d/box2d.h>

#include <memory>

namespace carom::box2d {

[[nodiscard]] std::unique_ptr<Constraint> makeConstraint(b2Body& a, b2Body& b);

} // namespace carom::box2d
