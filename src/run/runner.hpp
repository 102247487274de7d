#pragma once

#include "schedule/events.hpp"
#include "schedule/notices.hpp"
#include "schedule/scheduler_data.hpp"

#include <costate/detail/callback.hpp>
#include <costate/on.hpp>

#include <cstddef>
#include <exception>
#include <optional>

namespace costate::detail {

struct UpdateLoop;

/// Has one machine for as long as it lives, and is the only thing that runs a machine's code.
///
/// At every point where user code has just returned, the tree itself says what is left to do. So
/// the runner can break off there when something is asked of the machine, and later go on from the
/// root. As it ends it does what was asked, then tells the scheduler what the machine now waits
/// for.
class Runner {
public:
    Runner(SchedulerData& scheduler, MachineData& machine) noexcept
        : scheduler_(scheduler), machine_(machine), outer_(std::exchange(scheduler.runner, this)) {
        scheduler.running = &machine;
        machine.busy = true;
    }

    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    ~Runner();

    // A machine's part in each step of a tick: passes.cpp.
    void check(bool count_frames) noexcept;
    void offer(Event& event) noexcept;
    void update() noexcept;
    void end_timers() noexcept;
    void tween() noexcept;
    /// Its only wait of this kind was polled outside the tree, and has ended or thrown.
    void end_polled(NodeKind kind) noexcept;
    /// It was resumed as an `UpdateLoop`, and has gone on to something else.
    void leave_loop(const UpdateLoop& loop) noexcept;

    /// This is its turn in the update step, which no wait that it begins need therefore sit out.
    void take_update_turn() noexcept { has_update_turn_ = true; }

    [[noreturn]] void throw_stored() const;

private:
    enum class Move : std::uint8_t {
        /// Begin or thaw the node, or go on with whatever is unfinished in it.
        enter,
        /// Make the plain transition that the top state has yielded.
        replace_top,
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

    struct Failure {
        std::exception_ptr error;
        Site site;
    };

    // The resume loop: runner.cpp. The caller of `run` sets `top_`.
    Node* run(Next next) noexcept;
    Next enter(Node& node) noexcept;
    Next enter_call(Call& call) noexcept;
    Next enter_branch(Group& group) noexcept;
    Next start(Frame& frame, const Departure& from) noexcept;
    Next resume(Frame& frame) noexcept;
    Next suspended(Frame& frame) noexcept;
    Next proceed(Frame& frame) noexcept;
    Next park(Node& node) noexcept;
    Next end(Wait& wait) noexcept;
    Next fail(Wait& wait) noexcept;
    void rise(const Node& from, Node& to) noexcept;
    bool take_step(Frame& frame) noexcept;
    /// Keeps an exception that arose at `where`, to throw it further up.
    void store_exception(Node* where, std::exception_ptr error) noexcept;

    // Ending a frame: transitions.cpp.
    Next fire(On& on) noexcept;
    Next transition(Node& origin, Frame* successor, bool exits) noexcept;
    Next replace_top(Frame& state) noexcept;
    Next finish(Frame& frame) noexcept;
    Next unwind(Frame& frame) noexcept;

    // Beginning a wait: leaves.cpp.
    Next begin(Wait& leaf) noexcept;
    bool arm(Wait& leaf);
    void attach(ResumableCall& call);
    Next ended(Wait& leaf) noexcept;

    // What has been asked of the machine, and faults: commands.cpp.
    bool must_break_off() noexcept;
    [[nodiscard]] bool is_asked_to_end() const noexcept;
    void apply_requests() noexcept;
    Next end_abandoned(Next next) noexcept;
    static void abandon_around(Node* node) noexcept;
    void apply_command(Command& command) noexcept;
    void push(Command& command) noexcept;
    void enter_root(const Departure& from) noexcept;
    bool pop_layer() noexcept;
    void set_frozen(bool frozen) noexcept;
    Departure end_all(Label why) noexcept;
    void stop(Label why) noexcept;
    void stop_with_fault() noexcept;
    void stop_and_report() noexcept;
    void stop_as_runaway() noexcept;
    void drop_commands() noexcept;
    void raise_pending_fault() noexcept;
    bool step_near_limit(Frame& frame) noexcept;

    // Telling the scheduler: publish.cpp.
    void publish();
    void retire() noexcept;

    template <class Visit>
    void pass(Visit visit) noexcept;
    template <class Ends>
    Node* test(Wait& leaf, Ends ends) noexcept;

    /// Runs `action`, and holds what it throws.
    template <class Action>
    bool guarded(Node* where, Action action) noexcept {
        return attempt(action, [&] { store_exception(where, std::current_exception()); });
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
    MachineData& machine_;
    Runner* outer_;
    /// The highest node that the current run has touched. All below it is new or newly entered.
    Node* top_ = nullptr;
    Cause cause_;
    std::size_t steps_ = 0;
    std::size_t timers_ended_ = 0;
    int halts_ = 0;
    /// A run broke off, or a pause has ended, so the tree has work left in it.
    bool unfinished_ = false;
    bool began_condition_ = false;
    bool has_update_turn_ = false;
    std::optional<Failure> failure_;
};

/// Has the machine do what has been asked of it: now, or as soon as its own code returns.
/// The caller holds an `CallScope`.
void request_run(SchedulerData& scheduler, MachineData& machine) noexcept;

/// Calls the callable of a `Condition`, `EachFrame` or `Tween`.
template <class W>
bool call_back(W& wait, float argument) {
    Poll poll;
    wait.bind(wait, poll);
    Sweep sweep{.current = &poll, .argument = argument};
    return poll.call(sweep);
}

} // namespace costate::detail
