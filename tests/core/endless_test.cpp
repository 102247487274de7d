// What would keep one call going for ever ends in an error, and what only looks like that does not.

#include "scene.hpp"
#include "support/catch.hpp"

#include <array>
#include <cstdio>
#include <stdexcept>

#if __has_include(<unistd.h>) && __has_include(<sys/resource.h>)
#define ENDLESS_READS_STDERR
#include <unistd.h>
#endif

namespace {

struct Tight : Scene {
    Tight() : Scene({.instant_steps = 100, .events = 1'000}) { catch_faults(); }

    int count = 0;
};

Task<> take_steps(int steps, Duration then) {
    for (int step = 0; step < steps; ++step)
        co_await until([] { return true; });
    if (then > 0ns)
        co_await then;
}

auto wide_all(int steps, Duration then) {
    std::vector<Task<>> branches;
    branches.reserve(200);
    for (int branch = 0; branch < 200; ++branch)
        branches.push_back(take_steps(steps, then));
    return all(std::move(branches));
}

State repeat_all(Tight& scene, Duration then) {
    for (;; ++scene.count)
        co_await wide_all(10, then);
}

State relay(Tight& scene, std::array<Machine, 2>& runners, std::size_t self) {
    co_await runners.at(1 - self).finished();
    ++scene.count;
    runners.at(1 - self) = scene.spawn(relay, scene, runners, 1 - self);
}

/// Each wakes in the check step in which it was spawned, once its parent has gone on.
State split(Tight& scene, int ways, const bool& may_wake) {
    const int born_at = scene.count;
    co_await until([&] { return may_wake && scene.count > born_at; });
    for (int way = 0; way < ways; ++way)
        scene.spawn(split(scene, ways, may_wake)).detach();
    ++scene.count;
}

void defer_again(Tight& scene, int ways, int generations) {
    for (int way = 0; way < ways && generations != 0; ++way) {
        scene.scheduler.defer([&scene, ways, generations] {
            ++scene.count;
            defer_again(scene, ways, generations - 1);
        });
    }
}

Task<> do_nothing() {
    co_return;
}

State call_tasks(Tight& scene, int calls) {
    for (; scene.count != calls; ++scene.count)
        co_await do_nothing();
}

State overflowing(Scene& scene) {
    scene.spawn(overflowing, scene).detach();
    co_await never();
}

State overflow_then_go(Scene& scene, Machine& bystander) {
    scene.spawn(overflowing(scene)).detach();
    bystander.go(scene.walk());
    co_await never();
}

#ifdef ENDLESS_READS_STDERR
State throwing() {
    co_await 1ms;
    throw std::runtime_error{"no path"};
}

State misusing() {
    co_await 1ms;
    co_await State{};
}

template <class Action>
std::string stderr_of(Action action) {
    std::FILE* file = std::tmpfile();
    REQUIRE(file);
    const int original = dup(STDERR_FILENO);
    dup2(fileno(file), STDERR_FILENO);
    action();
    std::fflush(stderr);
    dup2(original, STDERR_FILENO);
    close(original);

    std::string text(1'000, ' ');
    REQUIRE(std::fseek(file, 0, SEEK_SET) == 0);
    text.resize(std::fread(text.data(), 1, text.size(), file));
    std::fclose(file);
    return text;
}
#endif

} // namespace

TEST_CASE_METHOD(Tight, "the steps of an all's branches are not added up") {
    const Duration length = GENERATE(Duration{0s}, Duration{1s});
    const Machine machine = spawn(then(wide_all(90, length), "done"));
    scheduler.tick(1s);
    CHECK(notes() == (length == 0s ? "0: done" : "1000: done"));
}

TEST_CASE_METHOD(Tight, "one branch of an all can still be a runaway") {
    const Machine machine = spawn(then(all(take_steps(1, 1s), take_steps(101, 1s)), "done"));
    CHECK(notes() == "0: fault in then");
    CHECK(faults() == Mentioning{"more than 100 steps without waiting"});
}

TEST_CASE_METHOD(Tight, "a loop around a wide all is a runaway only if it never waits") {
    Machine machine = spawn(repeat_all(*this, 1s));
    scheduler.tick(20s);
    CHECK(count == 20);
    CHECK(notes().empty());

    machine.go(repeat_all(*this, 0s));
    CHECK(notes() == "20000: fault in repeat_all");
    CHECK(faults() == Mentioning{"more than 100 steps without waiting"});
}

TEST_CASE_METHOD(Tight, "machines that hand over to a new one for ever are stopped") {
    std::array<Machine, 2> runners;
    runners[1] = spawn(then(never(), ""));
    runners[0] = spawn(relay(*this, runners, 0));
    runners[1].stop();
    scheduler.tick(16ms);
    CHECK(count == 102);
    CHECK(notes() == "0: fault in relay");
    CHECK(faults() == Mentioning{"machines keep spawning others that wake in the same instant",
                                 "raise Limits::instant_steps from 100"});
}

TEST_CASE_METHOD(Tight, "machines that double in one instant are stopped") {
    bool may_wake = true;
    spawn(split(*this, 2, may_wake)).detach();
    ++count;
    scheduler.tick(16ms);
    CHECK(count > 500);
    CHECK(count <= 2'000);
    CHECK(faults() == Mentioning{"machines keep spawning others that wake in the same instant"});
}

TEST_CASE_METHOD(Tight, "a function that defers itself for ever is stopped") {
    const int ways = GENERATE(1, 2, 5);
    scheduler.defer([&] { defer_again(*this, ways, -1); });
    CHECK(count == (ways == 1 ? 99 : 999));
    CHECK(faults() == "costate: deferred functions keep deferring more, so the call would never "
                      "return. To repeat something, use a state that waits, or raise "
                      "Limits::instant_steps from 100");

    count = 0;
    defer_again(*this, 1, 100);
    CHECK(count == 100);
    CHECK(faults().empty());
}

TEST_CASE_METHOD(Tight, "one call may defer any number of functions") {
    scheduler.defer([&] { defer_again(*this, 5'000, 1); });
    CHECK(count == 5'000);
    CHECK(faults().empty());
}

TEST_CASE_METHOD(Tight, "a loop on a task that never waits is stopped") {
    Machine machine = spawn(call_tasks(*this, 1'000));
    CHECK(notes().empty());

    count = 0;
    machine.go(call_tasks(*this, -1));
    CHECK(count == 1'000);
    CHECK(notes() == "0: fault in call_tasks");
    CHECK(faults() == Mentioning{"more than 1000 tasks in a row that returned without waiting",
                                 "raise Limits::events"});
}

TEST_CASE_METHOD(Tight, "after calls have nested too deep, their caller can still start a state") {
    Machine bystander = spawn(idle());
    const Machine machine = spawn(overflow_then_go(*this, bystander));
    CHECK(notes() == "0: enter idle, fault in overflowing, exit idle, enter walk");
    CHECK(faults() == Mentioning{"nested more than 64 deep"});
}

#ifdef ENDLESS_READS_STDERR
TEST_CASE_METHOD(Scene, "a printed fault names its state once") {
    const bool is_own = GENERATE(false, true);
    const Machine thrown = spawn(throwing);
    const Machine printed = spawn(is_own ? misusing : throwing);
    const std::string text =
        stderr_of([&] { error_of<std::exception>([&] { scheduler.tick(1s); }); });

    const std::string name = is_own ? "in 'misusing'" : "in 'throwing'";
    CHECK(text == Mentioning{"costate: a fault was not thrown", name,
                             is_own ? "it awaits an empty State" : "no path"});
    CHECK(text.find(name) == text.rfind(name));
    CHECK(text.rfind("costate: ") == 0);
}
#endif
