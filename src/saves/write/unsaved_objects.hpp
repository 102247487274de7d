#pragma once

#include "saves/write/value_writer.hpp"

namespace costate::detail {

/// Refuses a save that lacks one of the scheduler's objects that keep something between ticks. It
/// comes after all frames have been written. With `has_restarts`, a state's history may not show
/// its locals.
void refuse_unsaved_objects(const ValueWriter& values, bool has_restarts);

} // namespace costate::detail
