#pragma once

// The scheduler keeps what it calls every tick in dense arrays, so that it can poll a machine
// without touching its frames.

#include <costate/detail/config.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>

namespace costate::detail {

struct Sweep;

/// A user's callable, in the form that a tick calls it in.
struct Poll {
    /// Calls the current poll of the sweep, and perhaps more. Returns whether the last one called
    /// has ended its wait.
    using Function = bool (*)(Sweep& sweep);

    Function call;
    alignas(void*) std::byte closure[2 * sizeof(void*)];
};

/// A step's progress through up to 64 polls.
struct Sweep {
    /// Calls `ends(closure)` for the current poll and for those that follow with the same `call`.
    /// So a crowd of machines in one state is a plain loop, with the callable inlined.
    template <class Ends>
    bool run(Poll::Function call, Ends ends) {
        Poll* const all = polls;
        Poll* poll = current;
        for (std::uint64_t rest = following;; rest &= rest - 1) {
            if (ends(static_cast<void*>(poll->closure)))
                return true;
            if (rest == 0 || disturbed)
                return false;
            poll = all + static_cast<unsigned>(std::countr_zero(rest));
            if (poll->call != call)
                return false;
            current = poll;
        }
    }

    Poll* polls = nullptr;
    /// The next page's, to prefetch from. Without any, the same as `polls`.
    Poll* next_polls = nullptr;
    /// The one being called, or called last.
    Poll* current = nullptr;
    /// A bit for each of the polls after the first one that are in use.
    std::uint64_t following = 0;
    /// The `dt` or the progress to pass.
    float argument = 0;
    /// A callable has called into the scheduler, so `following` may be out of date.
    bool disturbed = false;
};

} // namespace costate::detail
