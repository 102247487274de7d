#include "support/catch.hpp"
#include "support/scene.hpp"

#include <costate/inspect.hpp>
#include <costate/sync.hpp>

#include <optional>
#include <stdexcept>

namespace {

struct Ward : Scene {
    using Scene::Scene;

    State watch(const char* who, int most) {
        const int value = co_await health.until([&](int now) {
            ++looks;
            return now <= most;
        });
        note(who, value);
    }

    Property<int> health{scheduler, 100};
    int looks = 0;
};

template <class T, class Value>
concept MadeFrom = requires(Scheduler& scheduler, Value value) { Property<T>{scheduler, value}; };

} // namespace

TEST_CASE("a property is move-only, and text does not pass for a bool") {
    STATIC_CHECK(std::is_nothrow_move_constructible_v<Property<int>>);
    STATIC_CHECK_FALSE(std::is_copy_constructible_v<Property<int>>);
    STATIC_CHECK(MadeFrom<bool, bool>);
    STATIC_CHECK(MadeFrom<std::string, const char*>);
    STATIC_CHECK(MadeFrom<const char*, const char*>);
    STATIC_CHECK_FALSE(MadeFrom<bool, const char(&)[5]>);
    STATIC_CHECK_FALSE(std::is_constructible_v<Property<bool>, Scheduler&, const char(&)[5]>);
}

TEST_CASE_METHOD(Ward, "a wait on a property ends at once if it holds") {
    health.set(5);
    CHECK(health.get() == 5);
    const Machine a = spawn(watch("a", 10));
    const Machine b = spawn(then(health.until_equal(5), "b"));
    CHECK(notes() == "0: a 5, b");
}

TEST_CASE_METHOD(Ward, "a property's waiter sleeps until a set, and wakes at that instant") {
    const Machine watcher = spawn(watch("low", 50));
    const Machine bleeding = spawn([&]() -> State {
        for (;;) {
            co_await 300ms;
            health.set(health.get() - 30);
            note("set", health.get());
        }
    });
    run(100, 7ms);
    CHECK(notes() == "300: set 70; 600: set 40, low 40");
    CHECK(looks == 3);
}

TEST_CASE_METHOD(Ward, "a set that a later one has undone still ends the wait, with its value") {
    const Machine a = spawn(watch("a", 0));
    const Machine b = spawn(watch("b", 50));
    for (const int value : {40, -5, 100})
        health.set(value);
    CHECK(notes().empty());
    scheduler.tick(0s);
    CHECK(notes() == "0: b 40, a -5");
}

TEST_CASE_METHOD(Ward, "a wait does not see a set from before it began") {
    const Machine early = spawn(watch("early", 0));
    health.set(0);
    health.set(100);
    const Machine late = spawn(watch("late", 0));
    scheduler.tick(1s);
    CHECK(notes() == "0: early 0");
}

TEST_CASE_METHOD(Ward, "an earlier branch does not hide a set from a later one") {
    const auto limp = [&]() -> State {
        co_await watch("hurt", 50);
        co_await never();
    };
    const Machine machine = spawn([&]() -> State {
        co_await race(limp(), health.until_equal(0));
        note("dead");
    });
    health.set(0);
    scheduler.tick(0s);
    CHECK(notes() == "0: hurt 0, dead");
}

TEST_CASE_METHOD(Ward, "a halted waiter misses sets, and looks again as it goes on") {
    Machine paused = spawn(watch("paused", 0));
    Machine pushed = spawn(watch("pushed", 20));
    paused.pause();
    pushed.push(then(30ms, "thaws"));
    health.set(0);
    health.set(10);
    scheduler.tick(40ms);
    paused.resume();
    scheduler.tick(10ms);
    paused.pause();
    health.set(-1);
    scheduler.tick(10ms);
    paused.resume();
    CHECK(notes() == "30: thaws, pushed 10; 60: paused -1");
}

TEST_CASE_METHOD(Ward, "a pause that ends before the delivery loses no set") {
    Machine machine = spawn(watch("got", 0));
    health.set(0);
    health.set(100);
    machine.pause();
    machine.resume();
    scheduler.tick(0s);
    CHECK(notes() == "0: got 0");
}

TEST_CASE_METHOD(Scene, "a property may hold text") {
    const std::string sought(40, 'x');
    Property<std::string> quest{scheduler, "none"};
    const Machine machine = spawn([&]() -> State {
        const std::string found = co_await quest.until_equal(sought);
        note(found);
    });
    quest.set(sought);
    quest.set(quest.get() + "y");
    scheduler.tick(0s);
    CHECK(notes() == "0: " + sought);
}

TEST_CASE_METHOD(Ward, "an exception from a property's predicate is thrown at the co_await") {
    catch_faults();
    const auto picky = [](int now) { return now == 100 ? false : throw std::runtime_error{"odd"}; };
    const Machine a = spawn(then(health.until(picky), "never"));
    const Machine b = spawn(watch("b", 1));
    health.set(1);
    scheduler.tick(0s);
    CHECK(notes() == "0: fault in then, b 1");
    CHECK(faults() == "odd");
}

TEST_CASE_METHOD(Ward, "a property's last value outlives it for those that wait already") {
    const Machine awake = spawn(watch("awake", 0));
    Machine paused = spawn(watch("paused", 0));
    const Machine unmet = spawn(watch("unmet", -1));
    paused.pause();
    health.set(0);
    health = Property<int>{scheduler, -1};
    scheduler.tick(1ms);
    paused.resume();
    CHECK(notes() == "0: awake 0; 1: paused 0");
}

TEST_CASE("a property still holds a value after its scheduler has gone") {
    std::optional<Scheduler> scheduler{std::in_place};
    Property<int> score{*scheduler, 1};
    const auto unused = score.until_equal(2);
    scheduler.reset();
    score.set(2);
    CHECK(score.get() == 2);
}

TEST_CASE_METHOD(Ward, "misuse of a property is refused") {
    Scheduler other;
    CHECK(Mentioning{"a Property of another scheduler"} ==
          error_of([&] { static_cast<void>(other.spawn(watch("never", 100))); }));

    const Machine machine = spawn(watch("got", 0));
    Property<int> moved = std::move(health);
    const Mentioning refusal{"a Property", "moved from"};
    CHECK(refusal == error_of([&] { static_cast<void>(health.get()); }));
    CHECK(refusal == error_of([&] { health.set(1); }));
    CHECK(refusal == error_of([&] { static_cast<void>(health.until_equal(1)); }));
    CHECK(refusal == error_of([&] { static_cast<void>(spawn(watch("never", 0))); }));
    moved.set(0);
    scheduler.tick(0s);
    CHECK(notes() == "0: got 0");
}

TEST_CASE("machines that flip a property without end meet the events limit") {
    Scene scene{{.events = 100}};
    scene.catch_faults();
    Property<int> turn{scene.scheduler, -1};
    const auto flip = [&](int self) -> State {
        for (;;) {
            co_await turn.until_equal(self);
            turn.set(1 - self);
        }
    };
    const Machine a = scene.spawn(flip, 0);
    const Machine b = scene.spawn(flip, 1);
    turn.set(0);
    scene.scheduler.tick(1s);
    CHECK(Mentioning{"more than 100 events in one instant"} == scene.faults());
}

TEST_CASE_METHOD(Ward, "the live tree names the waits on a property") {
    const Machine a = spawn(watch("a", 0));
    const Machine b = spawn(then(health.until_equal(0), "b"));
    CHECK(to_string(a).ends_with("until property"));
    CHECK(to_string(b).ends_with("until_equal"));
}
