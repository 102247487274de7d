// A property's `until` and `until_equal`. The wait brings its own judge, as a signal's does.

#include "schedule/listeners.hpp"
#include "waits/wait_type.hpp"

#include <costate/detail/property_wait.hpp>

namespace costate::detail {
namespace {

bool begin_property(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    auto& listener = static_cast<PropertyListener&>(wait);
    check_scheduler(scheduler, listener, *listener.channel, "a Property");
    if (listener.look(listener))
        return true;
    enrol_listener(scheduler, machine, listener);
    return false;
}

void rejoin_property(SchedulerData& scheduler, MachineData& machine, Wait& wait) {
    enrol_listener(scheduler, machine, static_cast<Listener&>(wait));
}

/// The description tells this wait from the `until` that is polled.
WaitDescription describe_property(const MachineData&, const Wait&) {
    return {"property", {}, {}};
}

} // namespace

const WaitType wait_types::property_until{.name = "until",
                                          .begin = begin_property,
                                          .rejoin = rejoin_property,
                                          .describe = describe_property,
                                          .source = source_of_listener};

const WaitType wait_types::until_equal{.name = "until_equal",
                                       .begin = begin_property,
                                       .rejoin = rejoin_property,
                                       .source = source_of_listener};

} // namespace costate::detail
