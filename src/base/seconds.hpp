#pragma once

#include <costate/duration.hpp>

#include <string>

namespace costate::detail {

/// As in "2 s" or "0.54 s": to the microsecond, without trailing zeros.
std::string exact_seconds(Duration duration);

} // namespace costate::detail
