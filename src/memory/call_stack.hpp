#pragma once

namespace costate::detail {

/// Whether `address` is on the call stack, in a function that the one with the local `outer` has
/// called.
bool is_on_stack_inside(const volatile void* address, const volatile void* outer) noexcept;

} // namespace costate::detail
