#pragma once

#include "diagram/picture.hpp"

#include <costate/inspect.hpp>

namespace costate::detail {

/// A box for each machine, with the states and transitions that the trace has seen.
diagram::Picture picture_of(const Trace& trace);

} // namespace costate::detail
