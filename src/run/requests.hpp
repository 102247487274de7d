#pragma once

// What `spawn`, `go` and `push` share. Each of these either succeeds or changes nothing.

#include "machine/frames.hpp"
#include "schedule/scheduler_data.hpp"

#include <string>
#include <string_view>

namespace costate::detail {

inline Owned<Frame> make_frame(Maker maker, std::string_view call) {
    Owned<Frame> frame{maker.make(maker.context)};
    if (!frame.get()) {
        refuse(std::string{call} + " was given an empty State. A State can be started only once: "
                                   "call its function again to make a new one");
    }
    return frame;
}

inline void queue_command(Core& core, Record& record, Label verb, Owned<Frame> frame) {
    auto& command = make_in<Command>(core);
    adopt(core, *frame);
    command = {nullptr, &record, frame.release(), verb, record.stopping, record.wants_pause()};
    record.stopping = false;
    core.commands.push(command);
}

} // namespace costate::detail
