#pragma once

#include <costate/detail/frame.hpp>

namespace costate::detail {

/// Raises an error unless `block_of(frame)` is the `block` that its `operator new` returned.
void check_frame_layout(Frame& frame, const void* block);

/// Runs `check_frame_layout` on a coroutine of the library's own, once in the process.
void check_compiler_once();

} // namespace costate::detail
