#pragma once

// The scheduler keeps what it calls every tick in dense arrays, so that it can poll a machine
// without touching its frames.

#include <costate/detail/config.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>

namespace costate::detail {

/// A step's progress through an array of up to 64 polls.
struct Sweep {
    /// The `dt` or the progress to pass to each poll.
    const float* arguments = nullptr;
    /// The index of the one being called, or called last.
    std::size_t current = 0;
    /// A wait for a number of ticks is due if it ends in this tick or earlier. Zero while none can
    /// be.
    std::uint64_t due_tick = 0;
    /// A callable has called into the scheduler, so the polls after it may have changed.
    bool disturbed = false;
};

/// What a tick calls for one waiting leaf.
struct Poll {
    /// Calls `polls[index]`, and then those that `rest` has bits for. It stops early at one that
    /// disturbs the sweep, or that ends its wait, and returns whether it was the latter.
    using Function = bool (*)(Poll* polls, std::size_t index, std::uint64_t rest, Sweep& sweep);

    Function call = nullptr;
    alignas(void*) std::byte closure[16] = {};
};

/// The `Poll::Function` for `Ends(closure, index, sweep)`. Neighbours with the same function share
/// its loop, so a crowd of machines in one state is a plain loop with the callable inlined.
template <bool (*Ends)(void*, std::size_t, const Sweep&)>
bool call_polls(Poll* polls, std::size_t index, std::uint64_t rest, Sweep& sweep) {
    for (;;) {
        sweep.current = index;
        if (Ends(polls[index].closure, index, sweep))
            return true;
        if (rest == 0 || sweep.disturbed)
            return false;
        index = static_cast<unsigned>(std::countr_zero(rest));
        rest &= rest - 1;
        if (polls[index].call != &call_polls<Ends>)
            return polls[index].call(polls, index, rest, sweep);
    }
}

} // namespace costate::detail
