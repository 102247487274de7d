#include "support/catch.hpp"
#include "support/scene.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace {

State keeping(std::shared_ptr<int> token) {
    ++*token;
    co_await never();
}

State second_step(Scene& scene) {
    auto guard = scene.scope("second");
    co_await 200ms;
}

State first_step(Scene& scene) {
    auto guard = scene.scope("first");
    co_await 100ms;
    co_yield second_step(scene);
}

State leaver(Scene& scene) {
    auto guard = scene.scope("leaver");
    co_await 100ms;
    co_yield exit_to(scene.brief(50ms));
    scene.note("after the yield");
}

State middle(Scene& scene) {
    auto guard = scene.scope("middle");
    co_await race(leaver(scene), scene.busy("sibling"));
    scene.note("after the child");
}

Task<> divert(Scene& scene) {
    auto guard = scene.scope("divert");
    co_await 100ms;
    co_yield scene.walk();
    scene.note("after the yield");
}

Task<> nest(Scene& scene, const char* name, Task<> inner) {
    auto guard = scene.scope(name);
    co_await std::move(inner);
    scene.note("after the inner task");
}

/// The lowest and highest stack addresses at which it was called.
struct StackRange {
    void sample() {
#ifdef _MSC_VER
        const auto here = reinterpret_cast<std::uintptr_t>(_AddressOfReturnAddress());
#else
        const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
#endif
        low = std::min(low, here);
        high = std::max(high, here);
        ++samples;
    }

    std::uintptr_t low = UINTPTR_MAX;
    std::uintptr_t high = 0;
    int samples = 0;
};

State count_down(StackRange& stack, int left) {
    stack.sample();
    if (left > 1)
        co_yield count_down(stack, left - 1);
}

Task<> sample(StackRange& stack) {
    stack.sample();
    co_return;
}

namespace forest {

template <class T, int N>
State prowl(T) {
    co_await never();
}

template <class T>
struct Wolf {
    State howl() const { co_await never(); }

    template <class U>
    static State sleep(U) {
        co_await never();
    }
};

} // namespace forest

State reader(Scene& scene, const int& number) {
    co_await 100ms;
    scene.note("read", number);
}

State pointer_reader(Scene& scene, const int* number) {
    scene.note("read", *number);
    co_return;
}

State copier(Scene& scene, int number) {
    scene.note("copied", number);
    co_return;
}

State relay(Scene& scene, const int& number) {
    co_await 100ms;
    co_yield reader(scene, number);
}

State lender(Scene& scene, int way) {
    int numbers[3] = {1, 2, 3};
    co_await 100ms;
    if (way == 0)
        co_yield reader(scene, numbers[0]);
    if (way == 1)
        co_yield pointer_reader(scene, &numbers[2]);
    if (way == 2)
        co_await on(0s, reader(scene, numbers[1]));
    if (way == 3)
        co_await on(0s, reader, scene, numbers[1]);
    co_yield reader(scene, way);
}

State escaper(Scene& scene, const int& number) {
    co_yield exit_to(reader(scene, number));
}

Task<> lending_task(Scene& scene) {
    const int number = 1;
    co_yield reader(scene, number);
}

struct Enemy {
    State patrol() {
        for (;; ++laps)
            co_await 100ms;
    }

    int laps = 0;
    Machine brain;
};

State last_user(Scene& scene, const std::shared_ptr<int>& token) {
    co_await 100ms;
    scene.note("token", *token);
}

State first_user(Scene& scene, const std::shared_ptr<int>& token) {
    co_await 100ms;
    co_yield last_user(scene, token);
}

} // namespace

TEST_CASE_METHOD(Scene, "calling a state function makes the state, and spawning starts it") {
    State state = idle();
    run(1, 100ms);
    CHECK(notes().empty());
    const Machine machine = spawn(std::move(state));
    CHECK(notes() == "100: enter idle");
}

TEST_CASE("a state that never starts runs nothing and frees its arguments") {
    const auto token = std::make_shared<int>(0);
    State state = keeping(token);
    CHECK(token.use_count() == 2);
    state = State{};
    CHECK(token.use_count() == 1);
    CHECK(*token == 0);
}

TEST_CASE_METHOD(Scene, "a yield ends the state and starts the next, and the last one finishes") {
    const Machine machine = spawn(first_step(*this));
    scheduler.tick(299ms);
    CHECK(machine.running());
    scheduler.tick(1ms);
    CHECK_FALSE(machine.running());
    CHECK(notes() == "0: enter first; 100: exit first, enter second; 300: exit second");
}

TEST_CASE_METHOD(Scene, "a state that returns without waiting has finished when spawn returns") {
    const Machine machine = spawn(copier(*this, 1));
    CHECK_FALSE(machine.running());
    CHECK(notes() == "0: copied 1");
}

TEST_CASE_METHOD(Scene, "code after a yield never runs, even once the successor has finished") {
    const Machine machine = spawn([&]() -> State {
        try {
            co_yield brief(100ms);
        } catch (...) {
            note("caught");
        }
        note("after the yield");
    });
    run(2, 1s);
    CHECK(notes() == "0: enter brief; 100: exit brief");
}

TEST_CASE_METHOD(Scene, "a task gives its result, and is not a state") {
    const auto boxed = [&]() -> Task<std::unique_ptr<int>> {
        co_return std::make_unique<int>(co_await give(3, 100ms) + 4);
    };
    const Machine machine = spawn([&]() -> State {
        const std::unique_ptr<int> box = co_await boxed();
        note("got", *box);
    });
    CHECK(machine.state() == "lambda");
    CHECK_FALSE(machine.is_in("give"));
    run(1, 1s);
    CHECK(notes() == "100: got 7");
}

TEST_CASE_METHOD(Scene, "a task's yield ends the state that it runs under, and no other") {
    const auto child = [&]() -> State {
        auto guard = scope("child");
        co_await all(nest(*this, "outer", divert(*this)), busy("sibling"));
    };
    const Machine machine = spawn([&]() -> State {
        auto guard = scope("parent");
        co_await child();
    });
    CHECK(notes() == "0: enter parent, enter child, enter outer, enter divert, enter sibling");
    run(1, 1s);
    CHECK(notes() == "100: exit sibling, exit divert, exit outer, exit child, enter walk");
    CHECK(machine.state() == "walk");
}

TEST_CASE_METHOD(Scene, "awaiting a state runs a child machine through all its successors") {
    const Machine machine = spawn([&]() -> State {
        co_await first_step(*this);
        note("back");
    });
    run(1, 1s);
    CHECK(notes() == "0: enter first; 100: exit first, enter second; 300: exit second, back");
}

TEST_CASE_METHOD(Scene, "exit_to ends the parent too, and the successor takes its place") {
    const Machine machine = spawn([&]() -> State {
        co_await middle(*this);
        note("back in the grandparent");
    });
    run(1, 1s);
    CHECK(notes() == "0: enter middle, enter leaver, enter sibling; "
                     "100: exit sibling, exit leaver, exit middle, enter brief; "
                     "150: exit brief, back in the grandparent");
}

TEST_CASE_METHOD(Scene, "exit_to in a top state is a plain yield") {
    Machine machine = spawn(leaver(*this));
    run(1, 1s);
    CHECK(notes() == "0: enter leaver; 100: exit leaver, enter brief; 150: exit brief");

    machine.go(idle());
    machine.push(leaver(*this));
    run(1, 1s);
    CHECK(notes() == "1000: enter idle, enter leaver; 1100: exit leaver, enter brief; "
                     "1150: exit brief");
    CHECK(machine.state() == "idle");
}

TEST_CASE_METHOD(Scene, "exit_to counts states, not the tasks between them") {
    const auto leave = [&]() -> Task<> { co_await on(100ms, exit_to(walk())); };
    const auto child = [&]() -> State { co_await leave(); };
    const auto between = [&]() -> Task<> { co_await child(); };
    const Machine machine = spawn([&]() -> State {
        auto guard = scope("parent");
        co_await between();
    });
    run(1, 1s);
    CHECK(notes() == "0: enter parent; 100: exit parent, enter walk");
}

TEST_CASE_METHOD(Scene, "an exit action runs once, however its scope ends") {
    enum class Way { block, finish, yield, exception, outside };
    const auto guarded = [&](Way way) -> State {
        {
            auto guard = on_exit([&] { note("exit"); });
            co_await (way == Way::outside ? 1h : 100ms);
            if (way == Way::finish)
                co_return;
            if (way == Way::yield)
                co_yield brief(0s);
            if (way == Way::exception)
                throw std::runtime_error{"oops"};
        }
        co_await never();
    };
    catch_faults();
    const auto ended_by = [&](Way way, void (*end)(Machine&)) {
        Machine machine = spawn(guarded, way);
        run(1, 100ms);
        end(machine);
        return notes();
    };
    const auto leave_alone = [](Machine&) {};
    CHECK(ended_by(Way::block, leave_alone) == "100: exit");
    CHECK(ended_by(Way::finish, leave_alone) == "200: exit");
    CHECK(ended_by(Way::yield, leave_alone) == "300: exit, enter brief, exit brief");
    CHECK(ended_by(Way::exception, leave_alone) == "400: exit, fault in lambda");
    CHECK(ended_by(Way::outside, [](Machine& machine) { machine.stop(); }) == "500: exit");
    CHECK(ended_by(Way::outside, [](Machine& machine) { machine = {}; }) == "600: exit");
    CHECK(notes().empty());
}

TEST_CASE_METHOD(Scene, "a state ends innermost first, later branches first, then its locals") {
    const Machine machine = spawn([&]() -> State {
        auto early = scope("early");
        auto late = scope("late");
        co_await race(nest(*this, "a", busy("a1")), all(busy("b"), nest(*this, "c", busy("c1"))),
                      on(100ms, walk()), busy("d"));
    });
    CHECK(notes() ==
          "0: enter early, enter late, enter a, enter a1, enter b, enter c, enter c1, enter d");
    run(1, 1s);
    CHECK(notes() == "100: exit d, exit c1, exit c, exit b, exit a1, exit a, exit late, "
                     "exit early, enter walk");
}

TEST_CASE("a million transitions or awaits take no time and do not grow the stack") {
    Scene scene{{.instant_steps = 2'000'000}};
    StackRange stack;
    Machine machine;
    const auto play_out = [&] {
        CHECK(stack.samples == 1'000'000);
        CHECK(stack.high - stack.low < 4096);
        CHECK_FALSE(machine.running());
        CHECK(scene.scheduler.now() == 0s);
    };
    SECTION("transitions") {
        machine = scene.spawn(count_down(stack, 1'000'000));
        play_out();
    }
    SECTION("tasks and child machines") {
        machine = scene.spawn([&]() -> State {
            while (stack.samples < 1'000'000) {
                co_await sample(stack);
                co_await count_down(stack, 1);
            }
        });
        play_out();
    }
}

TEST_CASE_METHOD(Scene, "a state's name is its function's, unqualified and without arguments") {
    using Pairs = std::vector<std::pair<int, void (*)(int)>>;
    const forest::Wolf<Pairs> wolf;
    const auto name_of = [&](State state) { return std::string{spawn(std::move(state)).state()}; };
    CHECK(name_of(first_step(*this)) == "first_step");
    CHECK(name_of(idle()) == "idle");
    CHECK(name_of(forest::prowl<Pairs, 3>({})) == "prowl");
    CHECK(name_of(wolf.howl()) == "howl");
    CHECK(name_of(forest::Wolf<int>::sleep(1.5)) == "sleep");
    CHECK(spawn([]() -> State { co_await never(); }).state() == "lambda");
    CHECK(spawn([](auto) -> State { co_await never(); }, 1).state() == "lambda");
}

TEST_CASE_METHOD(Scene, "a successor that refers to the ending state's data is refused") {
    const int way = GENERATE(0, 1, 2, 3, 4);
    CAPTURE(way);
    catch_faults();
    const Machine machine = spawn(lender(*this, way));
    run(1, 1s);
    CHECK(notes() == "100: fault in lender");
    CHECK(faults() == Mentioning{"lender", "reader", "states_test.cpp:", "by value"});
    CHECK_FALSE(machine.running());
}

TEST_CASE_METHOD(Scene, "a successor may not refer to anything else that ends with the state") {
    catch_faults();
    Machine machine;
    const auto play_out = [&] {
        run(1, 1s);
        CHECK(faults() == Mentioning{"reader", "states_test.cpp:", "by value"});
        CHECK_FALSE(machine.running());
    };
    SECTION("a local of the parent that exit_to ends") {
        machine = spawn([&]() -> State {
            const int number = 1;
            co_await escaper(*this, number);
        });
        play_out();
    }
    SECTION("a local of the task that yields") {
        machine = spawn([&]() -> State { co_await lending_task(*this); });
        play_out();
    }
    SECTION("a temporary") {
        machine = spawn(
            [&]() -> State { co_yield reader(*this, static_cast<int>(scheduler.now() / 1s)); });
        play_out();
    }
    SECTION("an rvalue that `on` keeps only for one state") {
        machine = spawn([&]() -> State { co_await on(0s, relay, *this, 1); });
        play_out();
    }
}

TEST_CASE_METHOD(Scene, "a successor may copy a local, or refer to one of a parent that goes on") {
    const Machine machine = spawn([&]() -> State {
        int number = 7;
        co_await relay(*this, number);
        co_yield copier(*this, number);
    });
    run(1, 1s);
    CHECK(notes() == "200: read 7, copied 7");
}

TEST_CASE_METHOD(Scene, "a machine fails when it is moved out of the object its state refers to") {
    catch_faults();
    std::vector<Enemy> enemies(1);
    enemies[0].brain = spawn(enemies[0].patrol());
    run(1, 100ms);
    enemies.reserve(enemies.capacity() + 1);
    run(1, 100ms);
    CHECK(faults() == Mentioning{"patrol", "states_test.cpp:", "moved", "Roster"});
    CHECK_FALSE(enemies[0].brain.running());
    CHECK(enemies[0].laps == 1);
}

TEST_CASE_METHOD(Scene, "a machine that is not inside what its state refers to moves freely") {
    Enemy enemy;
    std::vector<Machine> machines;
    machines.push_back(spawn(enemy.patrol()));
    machines.reserve(machines.capacity() + 1);
    enemy.brain = std::move(machines[0]);
    run(3, 100ms);
    CHECK(enemy.laps == 3);
}

TEST_CASE_METHOD(Scene, "the call forms pass lvalues by reference") {
    int number = 1;
    Enemy enemy;
    const Machine reading = spawn(reader, *this, number);
    const Machine patrolling = spawn(&Enemy::patrol, enemy);
    const Machine waiting = spawn([&]() -> State { co_await on(50ms, reader, *this, number); });
    number = 2;
    run(1, 200ms);
    CHECK(notes() == "100: read 2; 150: read 2");
    CHECK(enemy.laps == 2);
}

TEST_CASE_METHOD(Scene, "spawn, go and push keep the function and rvalues through all successors") {
    auto argument = std::make_shared<int>(7);
    auto capture = std::make_shared<int>(0);
    const std::weak_ptr<int> kept_argument = argument;
    const std::weak_ptr<int> kept_capture = capture;
    auto fn = [this, own = std::move(capture)](const std::shared_ptr<int>& token) {
        return first_user(*this, token);
    };

    Machine machine = spawn(hear("bell"));
    const auto play_out = [&] {
        run(1, 199ms);
        CHECK(kept_argument.use_count() == 1);
        CHECK(kept_capture.use_count() == 1);
        run(1, 1ms);
        CHECK(notes() == "200: token 7");
        CHECK(kept_argument.expired());
        CHECK(kept_capture.expired());
    };
    // NOLINTBEGIN(bugprone-use-after-move): one section runs at a time.
    SECTION("spawn") {
        machine = spawn(std::move(fn), std::move(argument));
        play_out();
    }
    SECTION("go") {
        machine.go(std::move(fn), std::move(argument));
        play_out();
    }
    SECTION("push") {
        machine.push(std::move(fn), std::move(argument));
        play_out();
    }
    // NOLINTEND(bugprone-use-after-move)
}

TEST_CASE_METHOD(Scene, "`on` keeps the function and rvalues until the state that it makes ends") {
    auto argument = std::make_shared<int>(7);
    const std::weak_ptr<int> kept = argument;
    const auto user = [&](const std::shared_ptr<int>& token) -> State {
        co_await 100ms;
        note("token", *token);
        co_yield idle();
    };
    const Machine machine = spawn([&]() -> State { co_await on(50ms, user, std::move(argument)); });
    run(1, 149ms);
    CHECK(kept.use_count() == 1);
    run(1, 1ms);
    CHECK(notes() == "150: token 7, enter idle");
    CHECK(kept.expired());
}

TEST_CASE_METHOD(Scene, "go is refused a reference to a local of any state that it ends") {
    catch_faults();
    Machine machine;
    const int* local = nullptr;
    machine = spawn([&]() -> State {
        const int number = 1;
        local = &number;
        co_await never();
        note("number", number);
    });
    const Mentioning refusal{"'reader'", "a local of 'lambda'", "by value"};
    SECTION("the one that runs") {
        machine.go(reader(*this, *local));
        CHECK(faults() == refusal);
    }
    SECTION("one under a pushed state") {
        machine.push(idle());
        machine.go(reader(*this, *local));
        CHECK(faults() == refusal);
    }
    CHECK_FALSE(machine.running());
}

TEST_CASE_METHOD(Scene, "a successor may take a local or a temporary that owns memory by value") {
    struct Speech {
        static State say(Scene& scene, std::string line, int more) {
            scene.note(line);
            line += '!';
            if (more == 2)
                co_yield say(scene, line, 1);
            if (more == 1)
                co_yield say(scene, std::string(20, 'z'), 0);
        }
    };
    const Machine machine = spawn(Speech::say(*this, "hi", 2));
    CHECK(notes() == "0: hi, hi!, zzzzzzzzzzzzzzzzzzzz");
}

TEST_CASE_METHOD(Scene, "a timer does not outlive its state") {
    const auto slow = [&]() -> Task<> {
        co_await 500ms;
        note("after the timer");
        co_yield swim();
    };
    const Machine machine =
        spawn([&]() -> State { co_await race(slow(), on(input.pressed(Key::jump), walk())); });
    run(2, 100ms);
    tap(Key::jump);
    run(18, 100ms);
    CHECK(notes() == "200: enter walk");
    CHECK(machine.state() == "walk");
}

TEST_CASE_METHOD(Scene, "cancelling a state cancels what it waits on, innermost first") {
    const auto around = [&](const char* name, State inner) -> State {
        auto guard = on_exit([&] { note(name); });
        co_await std::move(inner);
        note("after a wait");
    };
    Machine machine = spawn(around, "state", around("child", brief(1000ms)));
    run(3, 100ms);
    machine.stop();
    run(27, 100ms);
    CHECK(notes() == "0: enter brief; 300: exit brief, child, state");
}

namespace {
namespace moth {
State circling(int) {
    co_await never();
}
} // namespace moth

State circling(Scene& scene) {
    co_await scene.idle();
}

State hovering(const int) {
    co_await never();
}

State hovering(float) {
    co_await never();
}

State hovering(int&) {
    co_await never();
}

struct Owl {
    State perching() { co_await never(); }
    State perching() const { co_await never(); }
};

template <class Prey>
struct Hunter {
    State hunting() const { co_await never(); }
    static State lurking() { co_await never(); }
    template <int Reach>
    State pouncing() const {
        co_await never();
    }
};

template <int Heat>
State burning() {
    co_await never();
}

} // namespace

TEST_CASE_METHOD(Scene, "is_in knows a state by its function") {
    const Machine machine = spawn(circling, *this);
    CHECK(machine.is_in<circling>());
    CHECK(machine.is_in<&Scene::idle>());
    CHECK_FALSE(machine.is_in<&Scene::walk>());
    CHECK_FALSE(machine.is_in<moth::circling>());
    CHECK(spawn(moth::circling, 1).is_in<moth::circling>());
    CHECK_FALSE(spawn(moth::circling, 1).is_in<circling>());
}

TEST_CASE_METHOD(Scene, "is_in does not take one function for another of the same name") {
    constexpr State (*at_height)(int) = hovering;
    constexpr State (*at_speed)(float) = hovering;
    const Machine high = spawn(at_height, 1);
    CHECK(high.is_in<at_height>());
    CHECK_FALSE(high.is_in<at_speed>());
    constexpr State (*at_target)(int&) = hovering;
    CHECK_FALSE(high.is_in<at_target>());

    constexpr State (Owl::*restless)() = &Owl::perching;
    constexpr State (Owl::*still)() const = &Owl::perching;
    Owl owl;
    const Machine perched = spawn(restless, owl);
    CHECK(perched.is_in<restless>());
    CHECK_FALSE(perched.is_in<still>());

    const Hunter<int> hunter;
    const Machine hunting = spawn(&Hunter<int>::hunting, hunter);
    CHECK(hunting.is_in<&Hunter<int>::hunting>());
    CHECK_FALSE(hunting.is_in<&Hunter<float>::hunting>());
    CHECK_THROWS_AS(spawn(Hunter<int>::lurking).is_in<Hunter<float>::lurking>(), Error);
    CHECK_THROWS_AS(spawn(&Hunter<int>::pouncing<1>, hunter).is_in<&Hunter<int>::pouncing<2>>(),
                    Error);

    const Machine fire = spawn(burning<1>);
    CHECK(fire.is_in("burning"));
    CHECK_THROWS_WITH(fire.is_in<burning<2>>(),
                      "costate: is_in<burning>() cannot tell the instances of a template "
                      "apart. Ask is_in(\"burning\") for any of them, or give each a state "
                      "function of its own");
}
