#pragma once

// What `spawn`, `go` and `push` share. Each of these either succeeds or changes nothing.

#include "machine/frames.hpp"
#include "schedule/scheduler_data.hpp"

#include <string>
#include <string_view>

namespace costate::detail {

inline Owned<Frame> make_frame(StateFactory factory, std::string_view call) {
    Owned<Frame> frame{factory.make(factory.context)};
    if (!frame.get()) {
        refuse(std::string{call} + " was given an empty State. A State can be started only once: "
                                   "call its function again to make a new one");
    }
    return frame;
}

inline void queue_command(SchedulerData& scheduler, MachineData& machine, Label verb,
                          Owned<Frame> frame) {
    auto& command = make_in<Command>(scheduler);
    adopt(scheduler, *frame);
    command = {nullptr, &machine, frame.release(), verb, machine.stopping, machine.wants_pause()};
    machine.stopping = false;
    scheduler.commands.push(command);
}

} // namespace costate::detail
