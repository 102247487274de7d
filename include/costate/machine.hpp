#pragma once

#include <costate/detail/bound_call.hpp>
#include <costate/detail/callback.hpp>
#include <costate/detail/handle.hpp>
#include <costate/detail/mistakes.hpp>
#include <costate/detail/wait_share.hpp>
#include <costate/duration.hpp>
#include <costate/state.hpp>
#include <costate/stopwatch.hpp>

#include <chrono>
#include <cstdint>
#include <string_view>
#include <utility>

namespace costate {

class Scheduler;

namespace detail {

struct TimeGroupHold;
void drop(TimeGroupHold& hold) noexcept;

/// A `Machine` is one word: its machine, or an odd address, which is the trace of one that has
/// left.
inline MachineData* machine_in(void* slot) noexcept {
    return reinterpret_cast<std::uintptr_t>(slot) % 2 == 0 ? static_cast<MachineData*>(slot)
                                                           : nullptr;
}

bool is_running(const MachineData* machine) noexcept;

/// The machine that a wait or a hold is to be on. A `Machine` may be given another while they last,
/// so in a replay it is the one that it was the first time.
MachineData* lasting_target(MachineData* machine) noexcept;

template <class... Ps>
constexpr TypeKey parameters_of_state(State (*)(Ps...)) noexcept {
    return {parameters_tag<Ps...>};
}
template <class Class, class... Ps>
constexpr TypeKey parameters_of_state(State (Class::*)(Ps...)) noexcept {
    return {parameters_tag<Class&, Ps...>};
}
template <class Class, class... Ps>
constexpr TypeKey parameters_of_state(State (Class::*)(Ps...) const) noexcept {
    return {parameters_tag<const Class&, Ps...>};
}

template <auto Function>
concept NamesState = requires { detail::parameters_of_state(Function); };

struct HasFinished {
    bool operator()() const noexcept { return !is_running(machine.get()); }

    WaitShare<MachineData> machine;
};

} // namespace detail

/// Keeps a machine or a `TimeGroup` still for as long as it lives. A machine that is held keeps the
/// events of the signals that it waits on, and gets them when it continues.
class [[nodiscard]] Hold {
public:
    /// Holds nothing.
    Hold() noexcept = default;
    Hold(Hold&&) noexcept = default;
    Hold& operator=(Hold&& other) noexcept;
    ~Hold();

private:
    friend class Machine;
    friend detail::Access;
    explicit Hold(detail::TimeGroupHold* owned) noexcept : group_(owned) {}
    explicit Hold(detail::MachineData* shared) noexcept : machine_(shared) {}
    [[nodiscard]] detail::MachineData* target() const noexcept { return machine_.get(); }

    detail::Handle<detail::MachineData, detail::ValueKind::hold> machine_;
    detail::Handle<detail::TimeGroupHold, detail::ValueKind::hold> group_;
};

/// Owns a state machine: destroying it stops the machine.
///
/// Its calls act at once. The exception is a machine whose own code is on the call stack: there
/// `go`, `push`, `stop`, `pause` and destruction take effect, in order, at that code's next
/// `co_await`, `co_yield` or end.
class [[nodiscard]] Machine {
public:
    /// Empty, and not running.
    Machine() noexcept = default;
    /// Creates a machine that is not running yet. Start it with `go`, and its first state can
    /// already use this object. If it is given no name, it takes the name of that state.
    explicit Machine(Scheduler& scheduler, std::string_view name = {});
    Machine(Machine&& other) noexcept;
    Machine& operator=(Machine&& other) noexcept;
    ~Machine();

    /// Whether it has a state. A paused machine counts as running.
    [[nodiscard]] bool running() const noexcept;

    /// The name given to `spawn`, else that of its first state.
    [[nodiscard]] std::string_view name() const noexcept;

    /// Unique among its scheduler's machines, as in `Transition::id`. Zero if it is empty.
    [[nodiscard]] std::uint64_t id() const noexcept;

    /// The innermost running state on the first branch that has one; empty if it is not running.
    [[nodiscard]] std::string_view state() const noexcept;

    /// How long `state()` has run, in the machine's time and not counting while it was frozen.
    [[nodiscard]] Duration time_in_state() const noexcept;

    /// Whether that state is running at any depth. Frozen ones do not count. The name may be
    /// qualified, wholly or in part, as in "radar::broken".
    [[nodiscard]] bool is_in(std::string_view state) const noexcept;

    /// The same, by the state's function, as in `is_in<dash>()` or `is_in<&Hero::dash>()`. It
    /// is an error to ask which instance of a template is running.
    template <auto Function>
        requires detail::NamesState<Function>
    [[nodiscard]] bool is_in() const {
        return is_in_function(detail::signature_with_function<Function>(),
                              detail::parameters_of_state(Function),
                              std::is_member_pointer_v<decltype(Function)>);
    }

    /// Ends all its states, including those frozen by a `push`, and starts `state`. Restarts a
    /// finished machine.
    void go(State state) { start_instead(detail::factory_of(state)); }

    /// The same for `fn(args...)`. Lvalues pass by reference; `fn` and rvalues are kept alive
    /// through all successors.
    template <class F, class... Args>
        requires StateFunction<F, Args...>
    void go(F&& fn, Args&&... args) {
        detail::with_factory([this](detail::StateFactory factory) { start_instead(factory); },
                             std::forward<F>(fn), std::forward<Args>(args)...);
    }

    COSTATE_DETAIL_REFUSE(void, go(...),
                          "go takes a State, as in go(idle(hero)), or a function that returns "
                          "State and all its arguments. For a Task, co_await it in a State");

    /// Freezes the running states, and runs `state` and its successors. When those finish, the
    /// frozen states continue.
    void push(State state) { start_above(detail::factory_of(state)); }

    template <class F, class... Args>
        requires StateFunction<F, Args...>
    void push(F&& fn, Args&&... args) {
        detail::with_factory([this](detail::StateFactory factory) { start_above(factory); },
                             std::forward<F>(fn), std::forward<Args>(args)...);
    }

    COSTATE_DETAIL_REFUSE(void, push(...),
                          "push takes a State, as in push(idle(hero)), or a function that returns "
                          "State and all its arguments. For a Task, co_await it in a State");

    void stop() noexcept;

    /// Hands the machine to the scheduler, which runs it until it finishes. This object becomes
    /// empty.
    void detach() noexcept;

    /// While the machine is paused, nothing in it runs, its time stands still, and it misses
    /// events. `go` and `stop` do not end a pause: a new state starts when the pause ends.
    void pause();
    void resume();

    /// Whether `pause` or a hold is in force, on it or on its `TimeGroup`.
    [[nodiscard]] bool paused() const noexcept;

    /// Holds the machine for as long as the result exists, even if `resume` is called.
    Hold hold();

    /// Scales its time and its `dt`. That includes the time left on waits that are already running.
    void set_speed(double speed);
    /// The machine's own speed, which does not include that of its `TimeGroup`.
    [[nodiscard]] double speed() const noexcept;

    /// Starts a stopwatch on the machine's time, as `co_await stopwatch()` does in a state.
    [[nodiscard]] Stopwatch stopwatch() const;

    /// Skips ahead through the machine's time, so that its timers and tweens end in order. Waits
    /// for frames get frames of 1/60 s. It stops when the machine finishes, when only an event
    /// could end its wait, or after `limit`, and returns whether the machine has finished. No other
    /// clock moves. It does nothing while the machine is paused. Calling it from the machine's own
    /// code is an error.
    template <ChronoDuration D = std::chrono::minutes>
    bool fast_forward(D limit = std::chrono::minutes{10}) {
        return run_ahead(limit);
    }

    /// Waits until it is not running. The wait is safe if the `Machine` is destroyed.
    detail::Calling<detail::Condition, detail::HasFinished> finished() const {
        return detail::Calling<detail::Condition, detail::HasFinished>{
            detail::HasFinished{detail::WaitShare<detail::MachineData>{
                detail::share(detail::lasting_target(target()))}},
            detail::WaitKind::finished};
    }

private:
    friend detail::Access;
    explicit Machine(detail::MachineData* shared) noexcept;
    [[nodiscard]] detail::MachineData* target() const noexcept { return detail::machine_in(slot_); }

    [[nodiscard]] bool is_in_function(const char* signature, detail::TypeKey parameters,
                                      bool is_member) const;
    void start_instead(detail::StateFactory factory);
    bool run_ahead(detail::RawDuration limit);
    void start_above(detail::StateFactory factory);

    void* slot_ = nullptr;
};

/// Whether `Machine::fast_forward` is running this code, so that a game can keep its sounds quiet.
[[nodiscard]] bool skipping() noexcept;

template <>
struct detail::ValueTraits<Hold> : TraitsOf<ValueKind::hold> {};
template <>
struct detail::ValueTraits<Machine> : TraitsOf<ValueKind::machine> {};

} // namespace costate
