#include <costate/detail/debug/order.hpp>

#include "api/apply.hpp"
#include "debug/by_id.hpp"
#include "schedule/clocks.hpp"

namespace costate::detail::debug {

void carry_out(const Order& order, SchedulerData& scheduler) {
    const MachinePin machine{share(machine_with_id(scheduler, order.machine))};
    const auto change = change_to(machine.get(), Effect::alters);
    if (!change)
        return;
    if (order.kind == Order::Kind::stop) {
        machine->requested.stop = true;
    } else if (order.kind == Order::Kind::set_speed) {
        check_speed(order.speed);
        need_own_clock(*machine).own_speed = order.speed;
        update_clock(*machine);
    } else {
        need_own_clock(*machine);
        machine->requested.pause = order.kind == Order::Kind::pause;
    }
    apply(*change, *machine);
}

} // namespace costate::detail::debug
