#include <costate/on.hpp>

#include "schedule/scheduler_data.hpp"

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
COSTATE_RARE void check_off_the_stack(const volatile void* argument) {
    const SchedulerData* scheduler = current_scheduler();
    if (!scheduler || !scheduler->active || !scheduler->active->frame)
        return;
    const volatile char here = 0;
    const std::uintptr_t inner = stack_position(&here);
    const std::uintptr_t outer = stack_position(scheduler->active);
    const std::uintptr_t place = stack_position(argument);
    if (std::min(inner, outer) < place && place < std::max(inner, outer)) [[unlikely]] {
        refuse("on was given a local of a function that will have returned when the wait ends, so "
               "the reference to it would dangle. Pass a copy, as in on(1s, flee, int{id})");
    }
}

} // namespace costate::detail
