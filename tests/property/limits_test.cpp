// Each runaway ends in an error that names its fix, on a small stack and with little memory.

#include "support/catch.hpp"
#include "support/small_stack.hpp"

#include <costate/costate.hpp>
#include <costate/inspect.hpp>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#if __has_include(<pthread.h>) && __has_include(<sys/resource.h>)
#define PROPERTY_POSIX
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

// A sanitizer reserves terabytes of address space, and neither macOS nor qemu enforces a cap on it.
#if defined(__linux__) && !defined(PROPERTY_EMULATED) && !defined(__SANITIZE_ADDRESS__) &&         \
    !defined(__SANITIZE_THREAD__)
#define PROPERTY_CAPS_MEMORY
#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#undef PROPERTY_CAPS_MEMORY
#endif
#endif
#endif

using namespace costate;
using namespace std::chrono_literals;

namespace {

struct Stage {
    explicit Stage(Scheduler::Limits limits = {}) : scheduler(limits) {
        scheduler.on_error([this](const Fault& fault) { note(fault); });
    }

    void note(const Fault& fault) {
        ++faults;
        try {
            std::rethrow_exception(fault.error);
        } catch (const std::exception& error) {
            std::snprintf(last_fault, sizeof last_fault, "%s", error.what());
        }
    }

    auto count_me() {
        ++alive;
        return on_exit([this] { --alive; });
    }

    int alive = 0;
    int faults = 0;
    char last_fault[2048] = {};
    Scheduler scheduler;
    Signal<> ping{scheduler};
    Machine machine;
};

constexpr int endless = -1;

State nested_states(Stage& stage, int below) {
    const auto counted = stage.count_me();
    if (below != 0)
        co_await nested_states(stage, below - 1);
    else
        co_await 1s;
}

Task<int> nested_task(Stage& stage, int below) {
    const auto counted = stage.count_me();
    if (below != 0)
        co_return co_await nested_task(stage, below - 1) + 1;
    co_await 1s;
    co_return 0;
}

State nested_tasks(Stage& stage, int below) {
    const auto counted = stage.count_me();
    co_await nested_task(stage, below - 1);
}

State nested_races(Stage& stage, int below) {
    const auto counted = stage.count_me();
    if (below != 0)
        co_await race(all(nested_races(stage, below - 1), 1ms), stage.ping, 1h);
    else
        co_await 1s;
}

State nested_resumables(Stage& stage, int below) {
    const auto counted = stage.count_me();
    if (below != 0) {
        Resumable body{nested_resumables(stage, below - 1)};
        co_await body;
    } else {
        co_await 1s;
    }
}

/// Leaves each `Resumable` frozen once its child has started.
State nested_frozen_resumables(Stage& stage, int below) {
    const auto counted = stage.count_me();
    std::optional<Resumable> body;
    if (below != 0) {
        body.emplace(nested_frozen_resumables(stage, below - 1));
        co_await race(*body, 0s);
    }
    co_await 1s;
}

State nested_spawns(Stage& stage, int below) {
    const auto counted = stage.count_me();
    Machine inner;
    if (below != 0)
        inner = stage.scheduler.spawn(nested_spawns(stage, below - 1));
    co_await 1s;
}

State doubling(Stage& stage) {
    const auto counted = stage.count_me();
    const Machine left = stage.scheduler.spawn(doubling, stage);
    const Machine right = stage.scheduler.spawn(doubling, stage);
    co_return;
}

State pushing(Stage& stage) {
    const auto counted = stage.count_me();
    stage.machine.push(pushing, stage);
    co_await never();
}

State spinning(Stage& stage) {
    const auto counted = stage.count_me();
    for (;;)
        co_await 0s;
}

State restarting(Stage& stage) {
    const auto counted = stage.count_me();
    stage.machine.go(restarting, stage);
    co_await never();
}

State echoing(Stage& stage) {
    const auto counted = stage.count_me();
    for (;;) {
        stage.ping.send();
        co_await stage.ping;
    }
}

State flooding(Stage& stage) {
    const auto counted = stage.count_me();
    while (stage.alive > 0)
        stage.ping.send();
    co_return;
}

State buzzing(Stage& stage) {
    const auto counted = stage.count_me();
    for (;;)
        co_await 1ns;
}

State sinking(Stage& stage) {
    return nested_states(stage, endless);
}

State idle() {
    co_await never();
}

State nap() {
    co_await 1ms;
}

bool is_usable(Scheduler& scheduler) {
    const Machine machine = scheduler.spawn(nap);
    const bool waited = machine.running();
    scheduler.tick(1ms);
    return waited && !machine.running();
}

struct Nesting {
    const char* name;
    State (*state)(Stage&, int below);
    int deepest;
    const char* error;
};

const std::vector<Nesting> nestings{
    {"states", nested_states, 1000, "nested more than 1000 deep"},
    {"tasks", nested_tasks, 1000, "nested more than 1000 deep"},
    {"races", nested_races, 1000, "nested more than 1000 deep"},
    {"resumables", nested_resumables, 1000, "nested more than 1000 deep"},
    {"frozen resumables", nested_frozen_resumables, 1000, "nested more than 1000 deep"},
    {"spawns", nested_spawns, 64, "nested more than 64 deep"},
};

struct Runaway {
    const char* name;
    State (*state)(Stage&);
    const char* fix;
};

const std::vector<Runaway> runaways{
    {"spinning", spinning, "Limits::instant_steps"},
    {"restarting", restarting, "Limits::instant_steps"},
    {"sinking", sinking, "Limits::depth"},
    {"pushing", pushing, "Limits::depth"},
    {"doubling", doubling, "nested more than 64 deep"},
    {"echoing", echoing, "Limits::events"},
    {"flooding", flooding, "co_await"},
    {"buzzing", buzzing, "Limits::events"},
};

/// The default limits, but for one that takes seconds to reach in an unoptimised build.
constexpr Scheduler::Limits fewer_events{.events = 20'000};

void run_away(Stage& stage, const Runaway& runaway) {
    stage.machine = stage.scheduler.spawn(idle());
    stage.machine.go(runaway.state, stage);
    stage.scheduler.tick(30us);
}

} // namespace

TEST_CASE("the deepest nesting runs, freezes and ends on a small stack") {
    const Nesting nesting = GENERATE(from_range(nestings));
    const bool is_cancelled = GENERATE(false, true);
    CAPTURE(nesting.name, is_cancelled);
    Stage stage;
    int deepest = 0;
    std::size_t rows = 0;
    on_small_stack([&] {
        stage.machine = stage.scheduler.spawn(nesting.state(stage, nesting.deepest - 1));
        stage.machine.push(nap());
        stage.scheduler.tick(2ms);
        deepest = stage.alive;
        rows = inspect(stage.machine).tree.size();
        if (is_cancelled)
            stage.machine.stop();
        else
            stage.scheduler.tick(2s);
    });
    CHECK(deepest == nesting.deepest);
    CHECK(rows >= 2);
    CHECK(stage.alive == 0);
    CHECK(stage.faults == 0);
}

TEST_CASE("nesting one deeper is an error on a small stack") {
    const Nesting nesting = GENERATE(from_range(nestings));
    CAPTURE(nesting.name);
    Stage stage;
    on_small_stack(
        [&] { const auto ran = stage.scheduler.spawn(nesting.state(stage, nesting.deepest)); });
    CHECK(stage.faults == 1);
    CHECK_THAT(stage.last_fault, Catch::Matchers::ContainsSubstring(nesting.error));
    CHECK(stage.alive == 0);
    CHECK(is_usable(stage.scheduler));
}

TEST_CASE("each runaway is stopped on a small stack") {
    const Runaway runaway = GENERATE(from_range(runaways));
    CAPTURE(runaway.name);
    Stage stage{fewer_events};
    on_small_stack([&] { run_away(stage, runaway); });
    CHECK_FALSE(stage.machine.running());
    CHECK_THAT(stage.last_fault, Catch::Matchers::ContainsSubstring(runaway.fix));
    CHECK(stage.alive == 0);
    CHECK(is_usable(stage.scheduler));
}

TEST_CASE("a handler that restarts a runaway does not multiply the limits") {
    // What fails as a state doubles is its offspring, which no handler can restart.
    const Runaway runaway = GENERATE(
        filter([](const Runaway& each) { return each.state != doubling; }, from_range(runaways)));
    const std::string how = GENERATE("go", "spawn", "deferred go");
    CAPTURE(runaway.name, how);
    Stage stage{{.instant_steps = 2'000, .depth = 20, .events = 50}};
    constexpr int too_many = 1'000;
    stage.scheduler.on_error([&](const Fault&) {
        if (++stage.faults > too_many)
            return;
        if (how == "go")
            stage.machine.go(runaway.state, stage);
        else if (how == "spawn")
            stage.machine = stage.scheduler.spawn(runaway.state, stage);
        else
            stage.scheduler.defer([&] { stage.machine.go(runaway.state, stage); });
    });
    on_small_stack([&] {
        try {
            run_away(stage, runaway);
        } catch (const Error& error) {
            stage.note({std::current_exception(), {}, {}, {}});
        }
    });
    CHECK(stage.faults > 0);
    CHECK(stage.faults < too_many);
    stage.machine.stop();
    CHECK(stage.alive == 0);
}

#ifdef PROPERTY_CAPS_MEMORY

namespace {

/// Runs `succeeds` in a child process that may map 8 MiB more than it has, and returns its status.
template <class Action>
int status_under_memory_cap(Action succeeds) {
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        std::ifstream sizes{"/proc/self/statm"};
        unsigned long pages = 0;
        if (!(sizes >> pages))
            std::_Exit(2);
        const rlim_t cap = pages * static_cast<rlim_t>(sysconf(_SC_PAGESIZE)) + (rlim_t{8} << 20);
        const rlimit limit{cap, cap};
        // An exception must end the child, not return it to the test runner.
        std::_Exit(
            [&]() noexcept { return setrlimit(RLIMIT_AS, &limit) == 0 && succeeds(); }() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

bool has_recovered(Stage& stage, std::string_view fault) {
    return !stage.machine.running() && stage.alive == 0 &&
           std::string_view{stage.last_fault}.find(fault) != std::string_view::npos;
}

} // namespace

TEST_CASE("each runaway is stopped under a cap on memory") {
    const Runaway runaway = GENERATE(from_range(runaways));
    CAPTURE(runaway.name);
    CHECK(0 == status_under_memory_cap([&] {
              Stage stage{fewer_events};
              run_away(stage, runaway);
              return has_recovered(stage, runaway.fix) && is_usable(stage.scheduler);
          }));
}

TEST_CASE("a runaway that fills memory before it meets its limit ends in bad_alloc") {
    const auto state = GENERATE(&sinking, &pushing, &flooding);
    CHECK(0 == status_under_memory_cap([&] {
              Stage stage{{.instant_steps = 1'000'000'000, .depth = 1'000'000'000}};
              // Freed blocks are reused only at their own size, so leave some of each that is
              // needed.
              const bool was_usable = is_usable(stage.scheduler);
              run_away(stage, {"", state, ""});
              const bool recovered = has_recovered(stage, "alloc");
              stage.machine = {};
              return was_usable && recovered && is_usable(stage.scheduler);
          }));
}

#endif
