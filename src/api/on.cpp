#include <costate/on.hpp>

#include "memory/call_stack.hpp"
#include "schedule/scheduler_data.hpp"

namespace costate::detail {

void check_off_the_stack(const volatile void* argument) {
    if (running_frame() && is_on_stack_inside(argument, current_scheduler()->active)) [[unlikely]] {
        refuse("on was given a local of a function that will have returned when the wait ends, so "
               "the reference to it would dangle. Pass a copy, as in on(1s, flee, int{id})");
    }
}

} // namespace costate::detail
