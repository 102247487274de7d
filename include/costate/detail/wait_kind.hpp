#pragma once

#include <costate/detail/config.hpp>

#include <cstdint>

namespace costate::detail {

/// Picks a wait's `WaitType` in the library. It is a number so that a wait stays small, and so that
/// the headers need no data symbol from the library.
enum class WaitKind : std::uint8_t {
    never,
    after,
    over,
    next_frame,
    frames,
    next_update,
    each_frame,
    until,
    labelled_over,
    labelled_each_frame,
    labelled_until,
    finished,
    stopwatch,
    signal,
    pressed,
    released,
    until_down,
    until_up,
    chord,
    sequence,
    mute,
    mailbox,
    acquire,
    property_until,
    until_equal,
    call,
    resumable,
    on,
    race,
    within,
    all,
    /// How many there are.
    count,
};

} // namespace costate::detail
