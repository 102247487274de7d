#include "memory/call_stack.hpp"

#include "base/inline.hpp"
#include "memory/poison.hpp"

#include <algorithm>
#include <cstdint>

namespace costate::detail {
namespace {

std::uintptr_t stack_position(const volatile void* local) noexcept {
    void* address = const_cast<void*>(local);
#ifdef COSTATE_ASAN
    // AddressSanitizer keeps locals on a stack of its own.
    if (void* real = __asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), address, nullptr,
                                                  nullptr))
        address = real;
#endif
    return reinterpret_cast<std::uintptr_t>(address);
}

} // namespace

// Not inline, so that `here` is beyond all of the caller's locals.
COSTATE_RARE bool is_on_stack_inside(const volatile void* address,
                                     const volatile void* outer) noexcept {
    const volatile char here = 0;
    const std::uintptr_t first = stack_position(&here);
    const std::uintptr_t last = stack_position(outer);
    const std::uintptr_t place = stack_position(address);
    return std::min(first, last) < place && place < std::max(first, last);
}

} // namespace costate::detail
