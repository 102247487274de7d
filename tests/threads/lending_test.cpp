// What a state of one scheduler makes is in that scheduler's arena, wherever it then runs.

#include "support/catch.hpp"

#include <costate/costate.hpp>

#include <optional>
#include <string>
#include <thread>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;

namespace {

constexpr int guests = 300;

State nap(int& woken) {
    co_await 1ms;
    ++woken;
}

State nap_for(Duration length, int& woken) {
    co_await length;
    co_yield nap(woken);
}

Task<> doze() {
    co_await 1ms;
}

State with_child(Resumable child) {
    co_await child;
}

template <class Wait>
State with_wait(Wait wait, int& woken) {
    co_await std::move(wait);
    ++woken;
}

/// Keeps its arena busy with frames of several sizes.
State spin() {
    for (;;)
        co_await race(doze(), doze());
}

void spawn_guest(Scheduler& level, const std::string& how, int& woken) {
    if (how == "a state") {
        level.spawn(nap(woken)).detach();
    } else if (how == "a function and an rvalue") {
        level.spawn(nap_for, Duration{1ms}, woken).detach();
    } else if (how == "a state as an rvalue") {
        level.spawn([](State state) { return state; }, nap(woken)).detach();
    } else if (how == "a Resumable") {
        level.spawn(with_child, Resumable{nap(woken)}).detach();
    } else {
        std::vector<Task<>> tasks;
        tasks.push_back(doze());
        tasks.push_back(doze());
        level.spawn(with_wait(all(std::move(tasks)), woken)).detach();
    }
}

State loading(Scheduler& level, const std::string& how, int& woken) {
    for (int guest = 0; guest < guests; ++guest)
        spawn_guest(level, how, woken);
    co_yield spin();
}

} // namespace

TEST_CASE("what one scheduler's state spawns on another runs there on another thread") {
    const std::string how = GENERATE("a state", "a function and an rvalue", "a state as an rvalue",
                                     "a Resumable", "a vector's wait");
    const std::string lender = GENERATE("ticks meanwhile", "goes meanwhile", "has gone");
    CAPTURE(how, lender);
    int woken = 0;
    Scheduler level;
    std::optional<Scheduler> menu{std::in_place};
    menu->spawn(loading(level, how, woken)).detach();
    if (lender == "has gone")
        menu.reset();

    std::thread worker{[&] { level.tick(1s); }};
    if (menu) {
        for (int tick = 0; tick < 100; ++tick)
            menu->tick(3ms);
    }
    if (lender == "goes meanwhile")
        menu.reset();
    worker.join();
    CHECK(woken == guests);
}
