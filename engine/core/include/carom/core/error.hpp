#pragma once

#include <stdexcept>

namespace carom {

/// The one exception that Carom throws for bad input. Its message names the body, part or file position and the
/// cause. The call that throws it changes nothing.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace carom
