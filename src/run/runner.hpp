#pragma once

#include "base/inline.hpp"
#include "run/invariants.hpp"
#include "schedule/call_scope.hpp"
#include "schedule/events.hpp"
#include "schedule/notices.hpp"
#include "schedule/scheduler_data.hpp"

#include <concepts>
#include <cstddef>
#include <exception>
#include <optional>

namespace costate::detail {

/// Does the scheduler's `Chores`, unless a machine's code is on the call stack. The caller holds a
/// `CallScope`.
void do_chores(SchedulerData& scheduler, bool is_ticking) noexcept;

/// Runs one machine at a time, and is the only thing that changes a machine's tree.
///
/// At every point where user code has just returned, the tree itself says what is left to do. So
/// the runner can break off there when something is asked of the machine, and later go on from the
/// root. As it releases the machine it does what was asked.
class Runner {
public:
    /// With no machine yet. A tick keeps one such runner for all its turns.
    explicit Runner(SchedulerData& scheduler) noexcept
        : scheduler_(scheduler), activation_(nullptr, scheduler.active) {
        scheduler.active = &activation_;
        if (scheduler.has_guards) [[unlikely]]
            activation_.unwinding = std::uncaught_exceptions();
    }

    Runner(const CallScope& scope, MachineData& machine) noexcept : Runner(scope.scheduler()) {
        take(machine);
    }
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;

    ~Runner() {
        if (activation_.machine)
            release();
        scheduler_.active = activation_.outer;
    }

    void take(MachineData& machine) noexcept { activation_.machine = &machine; }

    /// Does what has been asked of the machine, and lets go of it.
    void release() noexcept {
        MachineData& released = machine();
        if (has_requests() || released.requested.count_timers || activation_.failure || halts_ > 0)
            [[unlikely]]
            finish_requests();
        check_invariants(scheduler_, released);
        activation_.machine = nullptr;
        steps_ = 0;
        instant_tasks_ = 0;
        if (released.requested.destroy || !released.is.running) [[unlikely]]
            put_to_rest(released);
        if (scheduler_.chores.any) [[unlikely]]
            do_chores(scheduler_, scheduler_.step != Step::none);
    }

    /// For a machine that has just been spawned.
    void start_first(Frame& state) noexcept;

    /// A short way to do what has been asked, if that is only to destroy the machine.
    void destroy_if_simple() noexcept;

    /// As `Machine::fast_forward`, for one that has its own clock. It releases the machine.
    void fast_forward(Duration limit) noexcept;

    // A machine's turn in each step of a tick: sweep.cpp, delivery.cpp and tick.cpp.

    /// Calls the polls of a page.
    void sweep(SlotPage& page, Lane lane, const float* plain_dt) noexcept;
    /// Offers the event to the machines of a page that are lined up for it.
    void offer(SlotPage& page, Event& event) noexcept;
    /// `due` is the first alarm.
    void end_timer(const Alarm& due) noexcept;

    // The turn that an object gives one of its own waiters. `release` ends it.

    /// Takes the machine, and checks its conditions as for an event.
    void begin_turn(MachineData& waiting) noexcept;
    void end_leaf(Wait& leaf) noexcept;
    /// Counts the turn against the limit on events.
    void count_as_event() noexcept;

private:
    /// What user code has done for a waiting leaf.
    enum class Outcome : std::uint8_t { goes_on, ended, threw };

    enum class Move : std::uint8_t {
        /// Begin or thaw the node, or go on with whatever is unfinished in it.
        enter,
        /// Act on what the frame has just done.
        proceed,
        /// An exception has left the frame.
        unwind,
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

    [[nodiscard]] MachineData& machine() const noexcept { return *activation_.machine; }
    /// The same, or that of the sweep's latest poll if it has not been taken.
    [[nodiscard]] MachineData& woken_machine() const noexcept {
        return activation_.machine ? machine() : scheduler_.sweep.machine();
    }

    // The loop, and the way down and up the tree: runner.cpp. The caller of `run` sets `top_`.
    Node* run(Next next) noexcept;
    inline Next enter(Node& node) noexcept;
    Next enter_call(Call& call) noexcept;
    void attach(ResumableCall& call);
    Next enter_frame(Frame& frame) noexcept;
    Next enter_empty(Group& group) noexcept;
    inline Next park(Node& node) noexcept;
    void resume_carefully(Frame& frame) noexcept;
    bool go_on_plainly(Frame& frame, WaitKind cause, Next& next) noexcept;
    bool go_on_after_yield(Frame& successor, bool has_started, WaitKind cause, Next& next) noexcept;
    Next end_branch(Wait& wait) noexcept;
    Next fail(Wait& wait) noexcept;

    // From one wait to the next: resume.hpp.
    inline Node* act_on(Wait& leaf, Outcome outcome) noexcept;
    inline void expire(Timer& timer) noexcept;
    inline void resume_frame(Frame& frame) noexcept;
    inline Node* wake(Wait& leaf) noexcept;
    template <std::predicate<Wait&> Renew>
    inline bool resume_plainly(Frame& frame, WaitKind cause, Next& next, Renew renew) noexcept;
    inline bool yields_plainly(Frame& frame) const noexcept;
    inline Next ended(Wait& wait) noexcept;
    void note_label(const Wait& wait) noexcept;
    inline Next end(Wait& wait) noexcept;
    inline Next transition(Node& origin, Frame* successor, bool exits) noexcept;
    inline Next start(Frame& frame, const Departure& from) noexcept;
    inline Next resume(Frame& frame) noexcept;
    inline Next begin(Wait& leaf) noexcept;
    inline Outcome begin_leaf(MachineData& machine, Wait& leaf) noexcept;
    inline Next after_begin(Wait& leaf, Outcome outcome) noexcept;
    inline Next after_resume(Frame& frame) noexcept;
    inline void rise(const Node& from, Node& to) noexcept;
    inline bool take_step(Frame& frame) noexcept;

    // Ending a frame: transitions.cpp.
    Next proceed(Frame& frame) noexcept;
    Next start_carefully(Frame& successor, const Departure& from) noexcept;
    Next fire(On& on) noexcept;
    bool vet_successor(Node& origin, Frame& state, Frame* successor) noexcept;
    Next finish(Frame& frame) noexcept;
    Next unwind(Frame& frame) noexcept;

    // Calling its polls: sweep.cpp.
    inline std::size_t sweep_group(PollGroup& group, Lane lane, std::uint64_t bits) noexcept;
    template <class P>
    bool resume_neighbours(PollGroup& group, std::uint64_t& rest, Next& next) noexcept;
    inline void finish_turn(Lane lane, Outcome outcome, const Next* resumed) noexcept;
    void call_polls_from(Lane lane, std::size_t offset, const Node* past,
                         std::optional<Duration> catching_up_to = {}) noexcept;
    // Offering it an event: delivery.cpp.
    void offer_to_all_waits(MachineData& listening, Event& event) noexcept;
    void judge_offers(MachineData& listening, Event& event, bool is_kept) noexcept;
    inline Outcome judge(Listener& listener, const Event& event, Verdict& verdict) noexcept;
    bool offer_kept() noexcept;

    // Skipping it: fast_forward.cpp.
    void skip(Duration limit) noexcept;
    void pass_frame() noexcept;

    // Before a timer or an event wakes it. `now` is the machine's time.
    void catch_up_tweens(Duration now) noexcept;
    void check_conditions() noexcept;
    void call_conditions() noexcept;
    void catch_up_for_event() noexcept {
        if (scheduler_.step == Step::timers)
            catch_up_tweens(origin(scheduler_, machine()));
    }

    // What has been asked of the machine: requests.cpp.
    [[nodiscard]] bool has_requests() const noexcept {
        return machine().requested.unseen || machine().requested.retime || unfinished_;
    }
    bool must_break_off() noexcept;
    /// In chores.cpp. That may end all of the machine's tree.
    void destroy_erased() noexcept;
    [[nodiscard]] bool is_asked_to_end() const noexcept;
    bool apply_next_request() noexcept;
    void apply_requests() noexcept;
    inline void close_requests() noexcept;
    void finish_requests() noexcept;
    Next end_abandoned(Next next) noexcept;
    void apply_command(const Command& command) noexcept;
    void replace_root(Frame& state) noexcept;
    void push(Frame& state, PushedState& pushed) noexcept;
    void enter_root(const Departure& from) noexcept;
    bool pop_pushed() noexcept;
    void set_paused(bool paused) noexcept;
    void retime() noexcept;
    inline Departure end_all(const char* cause) noexcept;
    void stop(const char* cause) noexcept;
    void drop_commands() noexcept;
    void put_to_rest(MachineData& machine) noexcept;

    // Faults and runaways: halting.cpp.
    static void abandon_around(Node* node) noexcept;
    void stop_with_fault() noexcept;
    void stop_and_report() noexcept;
    void stop_as_runaway() noexcept;
    void raise_pending_fault() noexcept;
    Next halt(Node& where, Runaway runaway) noexcept;
    std::optional<Runaway> find_runaway_call() noexcept;
    bool count_instant_task(Frame& frame) noexcept;
    bool step_near_limit(Frame& frame) noexcept;
    void store_current_exception(Node* where) noexcept;
    void count_timers(std::size_t ended) noexcept;

    /// Runs `action`, and stores what it throws.
    template <class Action>
    COSTATE_INLINE bool guarded(Node* where, Action action) noexcept {
        return attempt(action, [this, where] { store_current_exception(where); });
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
    /// Keeps the label of `cause_` if that is a name, whose owner may end with the state.
    SharedText cause_name_;
    /// The instant steps along the branch that is running. Those of earlier branches do not count.
    std::size_t steps_ = 0;
    std::size_t instant_tasks_ = 0;
    int halts_ = 0;
    /// A run broke off, or a pause has ended, so the tree has work left in it.
    bool unfinished_ = false;
    bool is_offering_kept_ = false;
};

/// Has the machine do what has been asked of it: now, or as soon as its own code returns.
void request_run(const CallScope& scope, MachineData& machine) noexcept;

/// The same for each machine of a list that `Membership::next_affected` links, in spawn order. It
/// drops the list's shares.
void run_affected(SchedulerData& scheduler, MachineData* list) noexcept;

/// The same for each machine that has a `PendingFault`.
void run_faulted(SchedulerData& scheduler) noexcept;

} // namespace costate::detail
