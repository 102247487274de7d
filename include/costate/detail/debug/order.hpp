#pragma once

#include <costate/scheduler.hpp>

#include <cstdint>

namespace costate::detail::debug {

/// What the debugger's buttons do to a machine.
struct Order {
    enum class Kind : std::uint8_t { pause, resume, set_speed, stop };

    Kind kind = Kind::pause;
    std::uint64_t machine = 0;
    double speed = 1;
};

/// Does nothing if the machine has gone. A fault that it causes waits for the next tick.
void carry_out(const Order& order, SchedulerData& scheduler);

} // namespace costate::detail::debug
