#pragma once

#include <string>

namespace demo {

/// Keeps a file that is opened later from taking the place of a closed standard input, output or
/// error. Using such a stream still fails.
void reserve_standard_streams();

/// Prints a line on standard error, after the program's name.
void tell(const std::string& message);

} // namespace demo
