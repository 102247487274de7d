#pragma once

#include <costate/costate.hpp>

#include <chrono>
#include <initializer_list>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;

using Seconds = std::chrono::duration<double>;

enum class Key { jump, attack, left, right, up, down, confirm };

/// A scheduler with a few things on it, and a log of what happened when.
class Scene {
    // First, since exit actions write to it as the scheduler goes.
    std::string log_;
    Duration logged_at_{};
    std::string faults_;

public:
    explicit Scene(Scheduler::Limits limits = {});

    Scheduler scheduler;
    Input<Key> input{scheduler};
    Signal<> bell{scheduler};
    Signal<int> hit{scheduler};

    void note(std::string_view what);
    void note(std::string_view what, double value);

    /// The notes since the last call, under their instants in milliseconds: "0: a, b; 300: c".
    std::string notes();

    /// Notes "enter `name`" now, and "exit `name`" when the result goes.
    auto scope(const char* name) {
        note(std::string{"enter "} + name);
        return on_exit([this, name] { note(std::string{"exit "} + name); });
    }

    /// Notes each transition, as "parent/from>to".
    Watch note_transitions();

    /// From now on, notes "fault in <state>" and keeps the message instead of throwing.
    void catch_faults();

    /// The messages of the faults since the last call.
    std::string faults();

    void run(int ticks, Duration dt);
    void tap(Key key);

    template <class... Args>
    Machine spawn(Args&&... args) {
        return scheduler.spawn(std::forward<Args>(args)...);
    }

    // These note their entry and exit. All but `brief` wait for ever.
    State idle();
    State walk();
    State swim();
    State brief(Duration length);
    Task<> busy(const char* name);

    /// Notes `what` every `period`.
    State beat(Duration period, const char* what);
    /// Notes `what` at every `bell`.
    State hear(const char* what);
    /// Notes `what` and the value at every `hit`.
    State feel(const char* what);
    /// Notes `what` and `dt` in every update step.
    State move(const char* what);

    Task<int> give(int value, Duration delay);
    /// Throws a `std::runtime_error` that says `what`.
    Task<> fail(const char* what, Duration delay);

    /// Awaits `wait`, notes `what`, and finishes.
    template <class Wait>
    State then(Wait wait, const char* what) {
        co_await std::move(wait);
        note(what);
    }
};

/// Equal to any text that has all of these parts.
struct Mentioning {
    Mentioning(std::initializer_list<std::string_view> wanted);

    bool operator==(const std::string& text) const;
    friend std::ostream& operator<<(std::ostream& out, const Mentioning& self);

    std::vector<std::string> parts;
};

/// The message of the `E` that `fn` throws.
template <class E = Error, class F>
std::string error_of(F fn) {
    try {
        static_cast<void>(fn());
    } catch (const E& error) {
        return error.what();
    }
    return "nothing was thrown";
}
