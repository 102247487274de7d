#pragma once

#include "run/invariants.hpp"
#include "schedule/events.hpp"
#include "schedule/notices.hpp"
#include "schedule/scheduler_data.hpp"

#include <cstddef>
#include <exception>

namespace costate::detail {

/// Has one machine for as long as it lives, and is the only thing that changes a machine's tree.
///
/// At every point where user code has just returned, the tree itself says what is left to do. So
/// the runner can break off there when something is asked of the machine, and later go on from the
/// root. As it ends it does what was asked.
class Runner {
public:
    Runner(SchedulerData& scheduler, MachineData& machine) noexcept
        : scheduler_(scheduler), activation_{machine, scheduler.active, {}} {
        scheduler.active = &activation_;
        machine.is.busy = true;
    }

    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;

    ~Runner() {
        if (has_requests() || machine().requested.count_timers) [[unlikely]]
            finish_requests();
#ifdef COSTATE_CHECK_INVARIANTS
        check_invariants(scheduler_, machine());
#endif
        machine().is.busy = false;
        scheduler_.active = activation_.outer;
        if (machine().requested.destroy || (machine().detached && !machine().is.running))
            retire();
    }

    /// Ends whatever runs, and starts `state` in its place.
    void replace_root(Frame& state, const char* cause) noexcept;

    // A machine's turn in a step of a tick: turns.cpp.

    /// A sweep has called the poll at `offset` in the machine's row, which has `ended` its wait, or
    /// has `thrown`, or has called into the scheduler. Acts on that, and calls the rest of the row.
    void finish_polls(Lane lane, std::size_t offset, bool ended,
                      std::exception_ptr& thrown) noexcept;
    void offer(Event& event) noexcept;
    /// The first alarm is the machine's, and is due.
    void end_timer() noexcept;

private:
    enum class Move : std::uint8_t {
        /// Begin or thaw the node, or go on with whatever is unfinished in it.
        enter,
        /// Act on what the frame has just done.
        proceed,
        /// Tell the node's parent that it has ended, or failed.
        end,
        fail,
        /// The node waits. Enter the branch after it, if any is due.
        park,
        rest,
    };

    struct Next {
        Node* node;
        Move move;
    };

    [[nodiscard]] MachineData& machine() const noexcept { return activation_.machine; }

    // The resume loop: runner.cpp. The caller of `run` sets `top_`.
    Node* run(Next next) noexcept;
    Next enter(Node& node) noexcept;
    Next begin(Wait& leaf) noexcept;
    Next enter_call(Call& call) noexcept;
    void attach(ResumableCall& call);
    Next enter_branch(Group& group) noexcept;
    Next start(Frame& frame, const Departure& from) noexcept;
    Next resume(Frame& frame) noexcept;
    Next proceed(Frame& frame) noexcept;
    Next park(Node& node) noexcept;
    Next ended(Wait& wait) noexcept;
    Next end(Wait& wait) noexcept;
    Next fail(Wait& wait) noexcept;
    void rise(const Node& from, Node& to) noexcept;
    bool take_step(Frame& frame) noexcept;

    // Ending a frame: transitions.cpp.
    Next fire(On& on) noexcept;
    Next transition(Node& origin, Frame* successor, bool exits) noexcept;
    Next finish(Frame& frame) noexcept;
    Next unwind(Frame& frame) noexcept;

    // Turns: turns.cpp.
    Node* wake(Wait& leaf) noexcept;
    Node* act_on(Wait& leaf, bool ended, bool threw) noexcept;
    void call_polls_from(Lane lane, std::size_t offset, const Node* past) noexcept;
    void check_conditions() noexcept;

    // What has been asked of the machine: requests.cpp.
    [[nodiscard]] bool has_requests() const noexcept {
        return machine().requested.unseen || machine().requested.retime || unfinished_;
    }
    bool must_break_off() noexcept;
    [[nodiscard]] bool is_asked_to_end() const noexcept;
    void apply_requests() noexcept;
    void finish_requests() noexcept;
    Next end_abandoned(Next next) noexcept;
    void apply_command(const Command& command) noexcept;
    void push(Frame& state, PushedState& pushed) noexcept;
    void enter_root(const Departure& from) noexcept;
    bool pop_pushed() noexcept;
    void set_paused(bool paused) noexcept;
    void retime() noexcept;
    Departure end_all(const char* cause) noexcept;
    void stop(const char* cause) noexcept;
    void drop_commands() noexcept;
    void retire() noexcept;

    // Faults and runaways: halting.cpp.
    static void abandon_around(Node* node) noexcept;
    void stop_with_fault() noexcept;
    void stop_and_report() noexcept;
    void stop_as_runaway() noexcept;
    void raise_pending_fault() noexcept;
    bool step_near_limit(Frame& frame) noexcept;
    void count_timers() noexcept;

    /// Runs `action`, and stores what it throws.
    template <class Action>
    bool guarded(Node* where, Action action) noexcept {
        return attempt(action,
                       [&] { activation_.store_exception(where, std::current_exception()); });
    }

    /// Stops the machine with the error that `raise_error` throws. No state can catch it.
    template <class Raise>
    Next halt(Node* where, Raise raise_error) noexcept {
        guarded(where, raise_error);
        abandon_around(where);
        stop_as_runaway();
        return {nullptr, Move::rest};
    }

    SchedulerData& scheduler_;
    Activation activation_;
    /// The highest node that the current run has touched. All below it is new or newly entered.
    Node* top_ = nullptr;
    Cause cause_;
    std::size_t steps_ = 0;
    int halts_ = 0;
    /// A run broke off, or a pause has ended, so the tree has work left in it.
    bool unfinished_ = false;
    bool ended_timer_ = false;
};

/// Has the machine do what has been asked of it: now, or as soon as its own code returns.
/// The caller holds a `CallScope`.
inline void request_run(SchedulerData& scheduler, MachineData& machine) noexcept {
    if (!machine.page)
        return;
    machine.requested.unseen = true;
    if (!machine.is.busy)
        const Runner runner{scheduler, machine};
}

} // namespace costate::detail
