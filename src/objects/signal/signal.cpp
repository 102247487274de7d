// `co_await signal`. The wait brings its own judge, since that depends on the value's type.

#include "schedule/listeners.hpp"
#include "waits/wait_type.hpp"

namespace costate::detail {
namespace {

bool begin_signal(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& listener = static_cast<Listener&>(wait);
    check_scheduler(scheduler, listener, *listener.channel, "a Signal or Input");
    enrol_listener(scheduler, machine, listener);
    return false;
}

} // namespace

const WaitType wait_types::signal{.name = "signal",
                                  .size = unpadded_size<Listener>(),
                                  .begin = begin_signal,
                                  .source = source_of_listener,
                                  .keeps_events = true};

} // namespace costate::detail
