// Order and state survive as the tables of polls grow, pages of machines merge, and alarms move to
// the wheel.

#include "support/catch.hpp"
#include "support/scene.hpp"

#include "schedule/slots.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

namespace {

using Numbers = std::vector<int>;

enum class Polled { condition, update, tween };

/// Awaits the kind of wait that calls `fn` in that step of each tick, for an hour or more.
template <class F>
Task<> poll(Polled kind, F fn) {
    if (kind == Polled::condition)
        co_await until(fn);
    else if (kind == Polled::update)
        co_await each_frame(fn);
    else
        co_await over(1h, fn);
}

/// Small and trivial enough to live in its cell, where it changes itself though it is const.
struct Counter {
    void operator()(float) const { (*this)(); }

    bool operator()() const {
        fixture.counts.push_back(++calls);
        fixture.on_call();
        return false;
    }

    struct Fixture {
        Numbers counts;
        std::function<void()> on_call = [] {};
    };

    Fixture& fixture;
    mutable int calls = 0;
};

static_assert(detail::FitsInPoll<Counter>);

struct Logger {
    void operator()(float) const { (*this)(); }

    bool operator()() const {
        log->push_back(number);
        return false;
    }

    Numbers* log;
    int number;
};

State counting(Polled kind, Counter::Fixture& fixture) {
    const Counter counter{fixture};
    co_await poll(kind, counter);
}

Task<> log_after(Duration delay, Polled kind, Logger logger) {
    co_await delay;
    co_await poll(kind, logger);
}

/// Has `width` polls that log `first` and up. They begin within 7 ms, out of argument order.
State logging(Polled kind, Numbers& log, int first, int width) {
    std::vector<Task<>> branches;
    branches.reserve(static_cast<std::size_t>(width));
    for (int index = 0; index < width; ++index)
        branches.push_back(log_after(1ms * (index * 5 % 7), kind, {&log, first + index}));
    co_await all(std::move(branches));
}

Numbers count_from(int first, std::size_t count) {
    Numbers numbers(count);
    std::iota(numbers.begin(), numbers.end(), first);
    return numbers;
}

State note_dt(std::vector<float>& seen) {
    co_await each_frame([&seen](float dt) { seen.push_back(dt); });
}

State log_bells(Scene& scene, Logger logger) {
    for (;;) {
        co_await scene.bell;
        logger();
    }
}

using Endings = std::vector<std::pair<Duration::rep, int>>;

Task<> end_after(Duration delay, const Scheduler& scheduler, Endings& endings, int number) {
    co_await delay;
    endings.emplace_back(scheduler.now().count(), number);
}

} // namespace

TEST_CASE_METHOD(Scene, "a callable's mutable member lasts as long as its wait") {
    const Polled kind = GENERATE(Polled::condition, Polled::update, Polled::tween);
    CAPTURE(kind);
    Counter::Fixture fixture;
    Numbers ignored;
    // A machine's first poll is called by the sweep, and those after one that ends by its runner.
    const bool follows_a_wake = GENERATE(false, true);
    CAPTURE(follows_a_wake);
    const auto wake_each_tick = [kind]() -> Task<> {
        for (;;) {
            if (kind == Polled::update)
                co_await next_update();
            else
                co_await next_frame();
        }
    };
    Machine earlier = spawn(idle());
    Machine machine = spawn([&]() -> State {
        if (follows_a_wake)
            co_await all(wake_each_tick(), counting(kind, fixture));
        co_await counting(kind, fixture);
    });
    const auto widen_earlier = [&] { earlier.go(logging(kind, ignored, 0, 100)); };
    const auto check_counts = [&] {
        run(4, 10ms);
        const std::size_t before = fixture.counts.size();
        run(1, 10ms);
        CHECK(fixture.counts == count_from(1, before + 1));
    };
    run(2, 10ms);

    SECTION("from tick to tick") {
        check_counts();
    }
    SECTION("through a pause") {
        machine.pause();
        run(2, 10ms);
        machine.resume();
        check_counts();
    }
    SECTION("through a push") {
        machine.push(brief(15ms));
        check_counts();
    }
    SECTION("through a pause that it asks for") {
        fixture.on_call = [&] { machine.pause(); };
        run(2, 10ms);
        fixture.on_call = [] {};
        machine.resume();
        check_counts();
    }
    SECTION("as its table grows") {
        widen_earlier();
        check_counts();
    }
    SECTION("as it makes its table grow") {
        fixture.on_call = widen_earlier;
        run(1, 10ms);
        fixture.on_call = [] {};
        check_counts();
    }
}

TEST_CASE_METHOD(Scene, "polls stay in spawn and argument order as rows grow and pages merge") {
    const Polled kind = GENERATE(Polled::condition, Polled::update, Polled::tween);
    CAPTURE(kind);
    constexpr int machine_count = 200;
    Numbers log;
    std::vector<Machine> machines;
    Numbers widths(machine_count, 1);
    machines.reserve(machine_count);
    for (int number = 0; number < machine_count; ++number)
        machines.push_back(spawn(logging(kind, log, number * 100, 1)));

    const auto widen = [&](int number, int width) {
        widths[static_cast<std::size_t>(number)] = width;
        machines[static_cast<std::size_t>(number)].go(logging(kind, log, number * 100, width));
    };
    const auto check_order = [&] {
        run(1, 10ms);
        log.clear();
        run(1, 10ms);
        Numbers expected;
        for (int first = 0; const int width : widths) {
            for (int index = 0; index < width; ++index)
                expected.push_back(first + index);
            first += 100;
        }
        CHECK(log == expected);
    };
    check_order();

    for (int number = 190; number >= 0; number -= 10)
        widen(number, number == 70 ? 90 : 2 + number % 7);
    check_order();

    for (std::size_t number = 0; number < machines.size(); ++number) {
        if (number % 10 != 0) {
            machines[number] = {};
            widths[number] = 0;
        }
    }
    check_order();

    widen(60, 70);
    widen(0, 9);
    widen(70, 1);
    check_order();
}

TEST_CASE_METHOD(Scene, "speeds and listeners move with their machines as pages merge") {
    std::vector<float> seen;
    Numbers heard;
    std::vector<Machine> machines;
    machines.reserve(200);
    for (int number = 0; number < 200; ++number)
        machines.push_back(spawn(then(all(note_dt(seen), log_bells(*this, {&heard, number})), "")));
    machines[80].set_speed(2);
    machines[160].set_speed(0.5);
    for (std::size_t number = 0; number < machines.size(); ++number) {
        if (number % 40 != 0)
            machines[number] = {};
    }

    bell.send();
    run(1, 1s);
    CHECK(seen == std::vector{1.F, 1.F, 2.F, 1.F, 0.5F});
    CHECK(heard == Numbers{0, 40, 80, 120, 160});
}

TEST_CASE_METHOD(Scene, "the branches of a wide all end in the order of their deadlines") {
    // Enough to use the wheel, with several in a bucket and some beyond its reach.
    constexpr int width = 750;
    const Duration dt = GENERATE(Duration{16ms}, Duration{1s}, Duration{1h});
    CAPTURE(dt.count());
    Endings endings;
    Endings expected;
    std::vector<Task<>> branches;
    for (int number = 0; number < width; ++number) {
        const Duration delay = 8ms * (1 + number * 617 % width);
        branches.push_back(end_after(delay, scheduler, endings, number));
        expected.emplace_back(delay.count(), number);
    }
    std::ranges::sort(expected);

    const Machine machine = spawn(then(all(std::move(branches)), "all"));
    while (scheduler.now() < 6s)
        run(1, dt);
    CHECK(endings == expected);
    CHECK(notes() == "6000: all");
}

TEST_CASE_METHOD(Scene, "the branches of a wide all gain a poll without each moving all the rest") {
    constexpr int width = 400;
    Numbers log;
    Machine machine;
    std::set<std::size_t> cells_of_last_poll;
    const auto branch = [&](int number) -> Task<> {
        co_await next_update();
        const auto& table = *detail::Access::target(machine)->page->tables[detail::update_lane];
        std::size_t last = table.size() - 1;
        while (!table.is_occupied(last))
            --last;
        cells_of_last_poll.insert(last);
        const Logger first{&log, 2 * number};
        const Logger second{&log, 2 * number + 1};
        co_await race(each_frame(first), each_frame(second));
    };
    std::vector<Task<>> branches;
    branches.reserve(width);
    for (int number = 0; number < width; ++number)
        branches.push_back(branch(number));
    machine = spawn(then(all(std::move(branches)), ""));

    run(2, 10ms);
    CHECK(log == count_from(0, std::size_t{2} * width));
    CHECK(cells_of_last_poll.size() < width / 8);
}
