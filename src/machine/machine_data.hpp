#pragma once

#include "base/clock.hpp"
#include "base/queue.hpp"
#include "base/two_way_list.hpp"
#include "base/unique.hpp"
#include "machine/identity.hpp"
#include "memory/arena.hpp"

#include <costate/detail/frame.hpp>
#include <costate/detail/handle.hpp>

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace costate::detail {

struct SlotPage;
struct TimeGroupData;
struct TimeGroupHold;
struct Event;

/// Where a child machine runs.
struct Place {
    const char* parent = nullptr;
    std::source_location parent_source;
    int depth = 0;
    int region = 0;
};

/// The child machine of a `Resumable`, shared by that object and the waits on it.
struct ResumableChild : Pooled {
    /// Its top state, while no wait has it.
    Frame* frame = nullptr;
    ResumableCall* waiter = nullptr;
    /// The address of its `Resumable`.
    const void* holder = nullptr;
    /// The machine that it last ran in, and its neighbours in that machine's list.
    MachineData* machine = nullptr;
    ResumableChild* older = nullptr;
    ResumableChild* newer = nullptr;
    Place place;
    Identity identity;
    std::uint32_t references = 1;
    /// It is to end instead of freezing, as when its `Resumable` has been destroyed.
    bool abandoned = false;
};

/// It has a share of its event.
struct KeptEvent {
    KeptEvent* next;
    Event* event;
};

/// The events that came for a machine while it was held, oldest first.
struct KeptEvents : Queue<KeptEvent> {
    std::size_t size = 0;
};

/// A top state that a push has frozen.
struct PushedState {
    PushedState* below;
    Frame* frame;
    /// What had been kept for it by then.
    KeptEvents kept;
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

/// Why a machine stands still. One that is held keeps its signals, and one that is paused does not.
enum class Standstill : std::uint8_t { none, held, paused };

/// A machine's place in a `TimeGroup`. It keeps that once it is destroyed, for its stopwatches.
struct Membership {
    TimeGroupData* group = nullptr;
    MachineData* machine = nullptr;
    Links<Membership> links;
    /// What the group, and those that it is in, ask of the machine.
    Standstill standstill = Standstill::none;
    /// It is in the list of those that are yet to act on a change to a group.
    bool is_affected = false;
    MachineData* next_affected = nullptr;
};

/// A machine's place among its scheduler's `ended_machines`.
struct EndedMachine {
    MachineData* machine = nullptr;
    Links<EndedMachine> links;
};

/// Where a machine has gone that has left an object which its states refer to.
struct Whereabouts {
    /// The `Machine` that it has left, and the one that has it now.
    const void* left = nullptr;
    const void* handle = nullptr;
    /// Another owner's machine has taken its place.
    bool is_displaced = false;
};

/// The parts of a machine that most machines never need.
struct Extras {
    /// Puts `frame` on the stack of pushed states, in `room`.
    void push(PushedState& room, Frame& frame) noexcept {
        room = {std::exchange(pushed, &room), &frame, {}};
        ++pushes;
    }

    Clock clock;
    double own_speed = 1;
    Membership membership;
    /// The top of the stack of pushed states, and the height of that stack.
    PushedState* pushed = nullptr;
    std::size_t pushes = 0;
    TwoWayList<ResumableChild> children;
    /// How many holds there are on it, and those that it has taken on groups.
    std::size_t holds = 0;
    TimeGroupHold* taken_holds = nullptr;
    /// A share of the machine that a reload has put in its place, for as long as it is held.
    MachineData* heir = nullptr;
    KeptEvents kept;
    /// While `fast_forward` runs it, how many such calls are under way, counting that one.
    std::size_t skip_depth = 0;
    EndedMachine ended;
    Whereabouts whereabouts;
    /// A local that it was given, and that has gone or is about to.
    const volatile void* ended_loan = nullptr;
    Tally timers_ended;
    Tally events_sent;
};

/// A fault that a machine is to be stopped with as soon as its code returns.
enum class PendingFault : std::uint8_t {
    none,
    sent_too_much,
    kept_too_much,
    freed_too_often,
    owner_moved,
    loan_ended
};

/// What has been asked of a machine. Its runner acts on it.
struct Requests {
    /// Something was asked since the runner last looked.
    bool unseen : 1 = false;
    bool pause : 1 = false;
    bool stop : 1 = false;
    bool destroy : 1 = false;
    /// Its speed has changed, and so have the instants at which its timers end.
    bool retime : 1 = false;
    /// A timer that it has just begun ends in this same tick, which counts against a limit.
    bool count_timers : 1 = false;
};

/// What a machine is doing.
struct MachineStatus {
    /// It has a state.
    bool running : 1 = false;
    /// It is paused or held.
    bool paused : 1 = false;
    /// It is only held, so its waits for signals are among the `keepers` of their channels.
    bool keeping : 1 = false;
    /// Several of its waits are being offered an event that a hold would keep.
    bool offered : 1 = false;
    /// `go`, `stop` or destruction is running its exit actions.
    bool ending : 1 = false;
};

struct MachineData {
    Extras& need_extras() {
        if (!extras)
            extras = &make_in<Extras>(Arena::of(this));
        return *extras;
    }

    [[nodiscard]] Standstill wanted_standstill() const noexcept {
        if (requested.pause || !extras)
            return requested.pause ? Standstill::paused : Standstill::none;
        return std::max(extras->membership.standstill,
                        extras->holds > 0 ? Standstill::held : Standstill::none);
    }

    [[nodiscard]] bool wants_pause() const noexcept {
        return wanted_standstill() != Standstill::none;
    }

    [[nodiscard]] bool is_skipped() const noexcept { return extras && extras->skip_depth > 0; }

    [[nodiscard]] TimeGroupData* group() const noexcept {
        return extras ? extras->membership.group : nullptr;
    }
    /// The newest of its resumable children, or null.
    [[nodiscard]] ResumableChild* newest_child() const noexcept {
        return extras ? extras->children.newest : nullptr;
    }
    /// The latest state that a push has frozen, or null.
    [[nodiscard]] PushedState* pushed() const noexcept { return extras ? extras->pushed : nullptr; }
    /// Its own speed times those of its groups.
    [[nodiscard]] double speed() const noexcept { return extras ? extras->clock.speed() : 1; }

    Frame* root = nullptr;
    Extras* extras = nullptr;
    /// Its first state's function, unless it `owns_name`. Null until it has had one.
    const char* name = nullptr;
    /// Counts up in spawn order.
    std::uint64_t id = 0;
    /// Its slot among its scheduler's machines. The page is null once it has been destroyed.
    SlotPage* page = nullptr;
    std::uint32_t references = 0;
    std::uint8_t slot = 0;

    Requests requested;
    MachineStatus is;

    PendingFault pending_fault : 3 = PendingFault::none;
    bool owns_name : 1 = false;
    bool handle_in_arena : 1 = false;
    bool detached : 1 = false;
    /// A recorded frame made it, so it may be a local of one.
    bool made_in_body : 1 = false;
};

/// Gives the machine its own copy of a name. It must have none yet.
void give_name(MachineData& machine, std::string_view name);

/// Holds a share of a machine for the length of a call that runs user code.
using MachinePin = Unique<MachineData>;

inline MachineData*& next_affected(MachineData& machine) noexcept {
    return machine.extras->membership.next_affected;
}

} // namespace costate::detail
