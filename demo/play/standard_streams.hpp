#pragma once

namespace demo {

/// Keeps a file that is opened later from taking the place of a closed standard input, output or
/// error. Using such a stream still fails.
void reserve_standard_streams();

} // namespace demo
