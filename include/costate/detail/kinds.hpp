#pragma once

// The lists of all kinds of wait and object. src/objects/kinds.cpp has their tables.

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
    ending_each_frame,
    until,
    labelled_over,
    labelled_each_frame,
    // These two have a label, and end when they are polled.
    labelled_until,
    labelled_ending_each_frame,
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

/// What a save makes of a type.
enum class ValueKind : std::uint8_t {
    /// It can be saved only if `Saves::types` lists it.
    other,
    boolean,
    signed_integer,
    unsigned_integer,
    real,
    string,
    string_view,
    c_string,
    pointer,
    optional,
    /// A `Saved<T>`.
    saved,
    /// A `State` or `Task` that has not started.
    coroutine,
    // From here on it is one of the library's objects, and points into an arena.
    stopwatch,
    permit,
    hold,
    roster,
    // From here on, the object is nothing but a pointer to its data, and can be named.
    machine,
    resumable,
    time_group,
    signal,
    input,
    mailbox,
    semaphore,
    property,
    // These are only for counting handles: a wait's share of a channel or machine, and its share of
    // a `Resumable` or of the branches of a vector.
    wait,
    lent_wait,
    /// How many there are.
    count,
};

} // namespace costate::detail
