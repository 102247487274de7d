#pragma once

#include <stdexcept>

namespace costate::graph {

/// Bad input. The program prints the message and exits with status 2.
struct Failure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

} // namespace costate::graph
