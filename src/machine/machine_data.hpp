#pragma once

#include "base/clock.hpp"
#include "memory/arena.hpp"

#include <costate/detail/frame.hpp>
#include <costate/resumable.hpp>

#include <cstdint>
#include <optional>

namespace costate::detail {

/// A `go` or `push` that is yet to take effect. A push then reuses it to hold what it froze.
struct Command {
    Command* next;
    MachineData* machine;
    Frame* frame;
    Label verb;
    /// What had been asked of the machine before it.
    bool stop_first;
    bool paused;
};

/// Where a child machine runs.
struct Place {
    const char* parent = nullptr;
    int depth = 0;
    int region = 0;
};

struct ResumableChild : Pooled {
    /// Its top state, while no wait has it.
    Frame* frame = nullptr;
    ResumableCall* waiter = nullptr;
    /// The address of its `Resumable`.
    const void* holder = nullptr;
    /// The machine that it last ran in, and its neighbours in that machine's list.
    MachineData* machine = nullptr;
    ResumableChild* previous = nullptr;
    ResumableChild* next = nullptr;
    Place place;
    std::uint32_t references = 1;
    /// It is to end, not freeze.
    bool abandoned = false;
};

/// Counts something within one period, such as a tick.
struct Tally {
    std::size_t add(std::uint64_t current_period, std::size_t amount) noexcept {
        if (std::exchange(period, current_period) != current_period)
            count = 0;
        return count += amount;
    }

    std::uint64_t period = 0;
    std::size_t count = 0;
};

/// The parts of a machine that most machines never need.
struct Extras {
    Clock clock;
    /// The deadline of the timer that has woken it, which a scaled clock may read a little off.
    std::optional<Duration> woken_at;
    /// What pushes have frozen, latest first.
    Command* pushed = nullptr;
    std::size_t pushes = 0;
    ResumableChild* children = nullptr;
    std::size_t holds = 0;
    Tally timers_ended;
    Tally events_sent;
};

/// A fault that a machine is to be stopped with as soon as its code returns.
enum class PendingFault : std::uint8_t { none, sent_too_much, owner_moved };

struct MachineData {
    static constexpr std::uint32_t no_slot = 0xffffffff;

    Extras& need_extras() {
        if (!extras)
            extras = &make_in<Extras>(*Arena::of(this));
        return *extras;
    }

    [[nodiscard]] bool wants_pause() const noexcept { return paused || (extras && extras->holds); }
    [[nodiscard]] double speed() const noexcept { return extras ? extras->clock.speed() : 1; }

    Frame* root = nullptr;
    Extras* extras = nullptr;
    /// Its first state's function, unless it `owns_name`.
    const char* name = nullptr;
    std::uint64_t id = 0;
    /// Its earliest deadline in the scheduler's time, and which entry in the queue is for that.
    Duration alarm = endless;
    std::uint32_t ticket = 0;
    std::uint32_t slot = no_slot;
    std::uint32_t references = 0;

    /// A `Runner` has it.
    bool busy = false;
    /// Something was asked of it while its own code was on the call stack.
    bool interrupted = false;
    /// A bit for each `Lane` that it is in.
    std::uint8_t lanes : 3 = 0;
    bool running : 1 = false;
    /// A pause has taken effect.
    bool frozen : 1 = false;
    /// `go`, `stop` or destruction is running its exit actions.
    bool ending : 1 = false;
    bool owns_name : 1 = false;
    /// Some frame of it may remember its referents.
    bool checked : 1 = false;
    bool handle_in_arena : 1 = false;
    bool detached : 1 = false;
    // What has been asked of it.
    bool paused : 1 = false;
    bool stopping : 1 = false;
    bool destroyed : 1 = false;
    PendingFault pending_fault : 2 = PendingFault::none;
};

/// Holds a share of a machine for the length of a call that runs user code.
using MachinePin = Owned<MachineData>;

} // namespace costate::detail
