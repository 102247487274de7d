#pragma once

// Timing tests on a virtual clock, for any test framework.

#include <costate/detail/mistakes.hpp>
#include <costate/duration.hpp>
#include <costate/input.hpp>
#include <costate/rewind.hpp>
#include <costate/scheduler.hpp>

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace costate::testkit {

/// A state, and when it was entered.
struct Entered {
    template <ChronoDuration D>
    Entered(D time, std::string_view name) : at(detail::RawDuration{time}.clamped()), state(name) {}

    Duration at;
    std::string state;
};

/// Times within a microsecond are equal, since ticks such as 1/60 s are not whole nanoseconds.
bool operator==(const Entered& a, const Entered& b) noexcept;
std::ostream& operator<<(std::ostream& out, const Entered& entered);

using Timeline = std::vector<Entered>;

/// Ticks a scheduler at a fixed rate, feeds it scripted input, and notes the states entered.
/// Make it before spawning, so that it sees the first states.
class Simulation {
public:
    /// `rate` is in ticks per second.
    explicit Simulation(Scheduler& scheduler, double rate = 60);
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    /// Calls `action` before the first tick that starts at or after `time` on the scheduler's
    /// clock.
    template <ChronoDuration D>
    void at(D time, std::function<void()> action) {
        plan(time, std::move(action));
    }

    /// Refuses a coroutine, whose result `std::function` would drop.
    template <ChronoDuration D, detail::ReturnsUnstarted F>
    void at(D, F&&) {
        detail::check_callback<F>();
    }

    template <ChronoDuration D, class Action>
    void press(D time, Input<Action>& input, Action action) {
        at(time, [&input, action] { input.press(action); });
    }

    template <ChronoDuration D, class Action>
    void release(D time, Input<Action>& input, Action action) {
        at(time, [&input, action] { input.release(action); });
    }

    /// A press and a release before the same tick.
    template <ChronoDuration D, class Action>
    void tap(D time, Input<Action>& input, Action action) {
        press(time, input, action);
        release(time, input, action);
    }

    void run_ticks(int count);

    /// Runs the fewest ticks that cover `time`, and returns how many.
    template <ChronoDuration D>
    int run_for(D time) {
        const int count = ticks_in(time);
        run_ticks(count);
        return count;
    }

    /// Runs until `done()` holds between ticks, and returns how many ticks that took. If `limit`
    /// passes first, throws an `Error` that shows the live tree.
    template <ChronoDuration D = std::chrono::seconds>
    int run_until(const std::function<bool()>& done, D limit = std::chrono::seconds{60}) {
        return run_at_most(ticks_in(limit), done);
    }

    /// The states entered so far, at any depth: by all machines, or by those of one name.
    [[nodiscard]] Timeline entered() const;
    [[nodiscard]] Timeline entered(std::string_view machine) const;

private:
    void plan(detail::RawDuration time, std::function<void()> action);
    [[nodiscard]] int ticks_in(detail::RawDuration time) const;
    int run_at_most(int limit, const std::function<bool()>& done);

    Scheduler& scheduler_;
    double rate_;
    std::multimap<Duration, std::function<void()>> planned_;
    /// Each entry is paired with the name of its machine.
    std::vector<std::pair<std::string, Entered>> entered_;
    Watch watch_;
};

/// Where a run that was repeated came out differently.
struct Desync {
    int tick = 0;
    std::uint64_t first_checksum = 0;
    std::uint64_t second_checksum = 0;
};

/// Finds game state that a rewind misses. Calls `step(tick)` for ticks 1 to `ticks`. `step` must
/// feed that tick's input and tick once. After each, rolls back `rollback` ticks and steps through
/// them again. Gives the first tick after which `checksum()` differs from the first time, if any.
[[nodiscard]] std::optional<Desync> sync_test(Rewind& rewind, int ticks,
                                              const std::function<void(int tick)>& step,
                                              const std::function<std::uint64_t()>& checksum,
                                              int rollback = 4);

/// Refuses a coroutine as the step.
template <detail::ReturnsUnstarted<int> F>
std::optional<Desync> sync_test(Rewind&, int, F&&, const std::function<std::uint64_t()>&, int = 4) {
    detail::check_callback<F, int>();
    return {};
}

} // namespace costate::testkit
