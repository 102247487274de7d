// What --check reports, beside what it must not.

#include "game.hpp"

namespace mistakes {

State open();
State jammed();

State closed() {
    co_await 1s;
    co_yield open();
}

State open() {
    co_await never();
}

// Nothing enters it, so its `go` reaches nothing either.
State rusty(Machine& other) {
    other.go(jammed());
    co_await never();
}

State jammed() {
    co_await never();
}

template <int Seconds>
State unused() {
    co_await std::chrono::seconds{Seconds};
}

// To list a state, as a save does, is not to enter it.
template <auto... States>
void list() {}

constexpr std::string_view misspelt = "clsoed";

bool check_door(Scheduler& scheduler, std::string_view name) {
    list<closed, jammed>();
    const Machine door = scheduler.spawn(closed);
    return door.is_in("open") || door.is_in("mistakes::open") || door.is_in("::mistakes::closed") ||
           door.is_in(name) || door.is_in(misspelt) ||
           door.is_in(name.empty() ? "takes::open" : "ajar");
}

// It only passes a state on, so no machine is ever in it.
State shut() {
    return closed();
}

// To ask for a state is not to enter it.
bool check_by_function(const Machine& door) {
    return door.is_in<closed>() || door.is_in<&jammed>() || door.is_in<shut>();
}

// Nothing yields what this update returns.
State dropped() {
    co_await never();
}

State careless() {
    (void)co_await each_frame([](float) -> std::optional<State> { return dropped(); });
}

void start(Machine& door) {
    door.go(careless);
}

} // namespace mistakes
