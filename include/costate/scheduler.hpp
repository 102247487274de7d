#pragma once

#include <costate/detail/bound_call.hpp>
#include <costate/detail/function.hpp>
#include <costate/detail/handle.hpp>
#include <costate/detail/limits.hpp>
#include <costate/detail/mistakes.hpp>
#include <costate/duration.hpp>
#include <costate/error.hpp>
#include <costate/machine.hpp>
#include <costate/state.hpp>
#include <costate/transition.hpp>

#include <concepts>
#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

namespace costate {
namespace detail {

class Posts;
struct Subscription;

/// Refuses a tick from inside one, or from a state's code.
void check_may_tick(const SchedulerData& scheduler, std::string_view call = "tick");

} // namespace detail

/// Keeps an observer attached for as long as it lives.
class [[nodiscard]] Watch {
public:
    /// Watches nothing.
    Watch() noexcept = default;
    Watch(Watch&& other) noexcept : Watch(other.release()) {}
    Watch& operator=(Watch&& other) noexcept;
    ~Watch();

private:
    friend class Scheduler;
    explicit Watch(detail::Subscription* subscription) noexcept { take(subscription); }
    void take(detail::Subscription* subscription) noexcept;
    detail::Subscription* release() noexcept;

    detail::Subscription* subscription_ = nullptr;
};

/// Runs machines on a clock of its own. Only one thread at a time may use a scheduler and the
/// objects that belong to it, except that any thread may `post`. Schedulers share nothing with each
/// other.
class Scheduler {
public:
    /// Has `instant_steps`, `depth` and `events`.
    using Limits = detail::Limits;

    Scheduler();
    explicit Scheduler(Limits limits);
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    /// Stops its machines, newest first.
    ~Scheduler();

    /// Starts `state` and runs it to its first wait. Keep the result or `detach()` it: destroying a
    /// `Machine` stops it.
    Machine spawn(State state) { return start({}, detail::factory_of(state)); }
    Machine spawn(std::string_view name, State state) {
        return start(name, detail::factory_of(state));
    }

    /// The same for `fn(args...)`. Lvalues pass by reference; `fn` and rvalues are kept alive
    /// through all successors.
    template <class F, class... Args>
        requires StateFunction<F, Args...>
    Machine spawn(F&& fn, Args&&... args) {
        return spawn(std::string_view{}, std::forward<F>(fn), std::forward<Args>(args)...);
    }

    template <class F, class... Args>
        requires StateFunction<F, Args...>
    Machine spawn(std::string_view name, F&& fn, Args&&... args) {
        return detail::with_factory(
            [this, name](detail::StateFactory factory) { return start(name, factory); },
            std::forward<F>(fn), std::forward<Args>(args)...);
    }

    COSTATE_DETAIL_REFUSE(
        Machine, spawn(...),
        "spawn takes a State, as in spawn(idle(hero)), or a function that returns "
        "State and all its arguments. For a Task, co_await it in a State");

    /// Covers the time from `now()` to `now() + dt` in five steps: checks, events, the update,
    /// timers and tweens. Then rethrows the first fault, unless there is an `on_error` handler.
    template <ChronoDuration D>
    void tick(D dt) {
        advance(dt);
    }

    template <class Number>
        requires std::is_arithmetic_v<Number>
    void tick(Number) {
        static_assert(detail::always_false<Number>,
                      "costate: a number has no unit. Tick by a duration, as in tick(16ms) or "
                      "tick(std::chrono::duration<float>{seconds})");
    }

    /// Delivers the queued events and checks the conditions, as a tick begins by doing. It is not a
    /// frame: no time passes, no `each_frame` is called, and no `next_frame` comes nearer. Call it
    /// after a physics step has sent its contacts. It rethrows faults as `tick` does.
    void flush();

    /// The time ticked so far. In code that a timer wakes, that timer's deadline.
    [[nodiscard]] Duration now() const noexcept;

    /// Calls `fn` for each state entered and each machine or child machine that ends.
    template <std::invocable<const Transition&> F>
    Watch observe(F fn) {
        detail::check_callback<F, const Transition&>();
        return attach(
            new detail::FunctionOf<F, detail::Unpooled, const Transition&>{std::move(fn)});
    }

    /// Gives each fault to `fn` instead of throwing it. Replaces the previous handler.
    template <std::invocable<const Fault&> F>
    void on_error(F fn) {
        detail::check_callback<F, const Fault&>();
        handle_with(new detail::FunctionOf<F, detail::Unpooled, const Fault&>{std::move(fn)});
    }

    /// Calls `fn` just before the outermost call into the scheduler, such as `tick`, returns. If no
    /// such call is in progress, calls `fn` at once. This is how a state removes its own owner.
    template <std::invocable F>
    void defer(F fn) {
        detail::check_callback<F>();
        constexpr auto make = [](void* erased) -> detail::Deferred* {
            return new detail::FunctionOf<F, detail::Queued>{std::move(*static_cast<F*>(erased))};
        };
        queue(make, detail::address_of(fn));
    }

    /// Queues `fn` for the start of the next tick, which calls such functions in the order in which
    /// they were posted. It is the only call that any thread may make. Functions that have not run
    /// when the scheduler is destroyed are dropped.
    template <std::invocable F>
    void post(F fn) {
        detail::check_callback<F>();
        add_post(*new detail::FunctionOf<F, detail::Posting>{std::move(fn)});
    }

    /// The most bytes that its arena has had in use, including the free blocks between used ones.
    [[nodiscard]] std::size_t peak_memory() const noexcept;

private:
    friend detail::Access;
    [[nodiscard]] detail::SchedulerData* target() const noexcept { return scheduler_; }

    Machine start(std::string_view name, detail::StateFactory factory);
    void advance(detail::RawDuration dt);
    Watch attach(detail::Observer* owned);
    void handle_with(detail::ErrorHandler* owned);
    void queue(detail::Deferred* (*make)(void* context), void* context);
    void add_post(detail::Posted& owned) noexcept;

    detail::SchedulerData* scheduler_;
    /// Kept here because other threads must not read the arena, which a restore overwrites.
    detail::Posts* posts_;
};

} // namespace costate
