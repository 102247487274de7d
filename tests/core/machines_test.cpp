#include "support/catch.hpp"
#include "support/scene.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace {

constexpr int line_of_doze = __LINE__ + 1;
State doze(Scene& scene) {
    co_await 100ms;
    co_yield scene.brief(50ms);
}

State house(Scene& scene) {
    co_await doze(scene);
    co_await never();
}

State guard_duty(Scene& scene, Signal<>& alarm) {
    auto guard = scene.scope("duty");
    co_await race(alarm, 1h);
}

using Log = std::vector<std::string>;

State visit(Log& log) {
    log.emplace_back("visit");
    co_return;
}

State stop_then_push(Machine& self, Log& log) {
    const auto guard = on_exit([&] { log.emplace_back("exit"); });
    co_await 1ms;
    self.stop();
    self.push(visit(log));
    co_await 0s;
    log.emplace_back("went on");
}

State await_flag(const bool& flag) {
    co_await until([&] { return flag; });
}

State spawn_then_raise(Scheduler& scheduler, Machine& spawned, bool& flag) {
    co_await next_frame();
    spawned = scheduler.spawn(await_flag(flag));
    flag = true;
}

State stage(Scene& scene, int number) {
    int visits = 0;
    scene.note("stage", number * 10 + ++visits);
    co_await 500ms;
    if (number < 3)
        co_yield stage(scene, number + 1);
}

State play(Scene& scene) {
    co_await stage(scene, 1);
}

} // namespace

TEST_CASE_METHOD(Scene, "a machine is named by spawn, or after its first state") {
    Machine unnamed = spawn(doze(*this));
    const Machine named = spawn(std::string{"a name that is too long to be stored inline"}, idle());
    const Machine called = spawn("cat", doze, *this);
    run(1, 120ms);
    unnamed.go(walk());
    CHECK(unnamed.name() == "doze");
    CHECK(named.name() == "a name that is too long to be stored inline");
    CHECK(called.name() == "cat");
}

TEST_CASE("a default machine is empty and not running") {
    Machine machine;
    machine.stop();
    machine.detach();
    CHECK_FALSE(machine.running());
    CHECK_FALSE(machine.paused());
    CHECK_FALSE(machine.is_in(""));
    CHECK(machine.state().empty());
    CHECK(machine.name().empty());
    CHECK(machine.time_in_state() == 0s);
    CHECK(machine.speed() == 1);
}

TEST_CASE_METHOD(Scene, "a machine stops with its owner, and not when it is moved") {
    Machine outer;
    {
        Machine inner = spawn(idle());
        const Machine other = spawn(walk());
        outer = std::move(inner);
    }
    CHECK(notes() == "0: enter idle, enter walk, exit walk");
    Machine& same = outer;
    outer = std::move(same);
    CHECK(outer.state() == "idle");
    outer = spawn(swim());
    CHECK(notes() == "0: enter swim, exit idle");
}

TEST_CASE_METHOD(Scene, "state() is the innermost state on the first branch that has one") {
    const Machine machine = spawn(then(all(busy("task"), house(*this), walk()), ""));
    run(1, 30ms);
    CHECK(machine.state() == "doze");
    CHECK(machine.time_in_state() == 30ms);
    for (const char* state : {"then", "house", "doze", "walk"})
        CHECK(machine.is_in(state));
    for (const char* other : {"busy", "brief", "doz", "dozed", ""})
        CHECK_FALSE(machine.is_in(other));
    run(1, 90ms);
    CHECK(machine.state() == "brief");
    CHECK(machine.time_in_state() == 20ms);
    run(1, 80ms);
    CHECK(machine.state() == "house");
    CHECK(machine.time_in_state() == 200ms);
}

TEST_CASE_METHOD(Scene, "a state can ask its own machine where it is") {
    Machine machine;
    machine = spawn([&]() -> State {
        co_await brief(100ms);
        note(machine.state(), Seconds{machine.time_in_state()}.count());
    });
    run(1, 1s);
    CHECK(notes() == "0: enter brief; 100: exit brief, lambda 0.1");
    CHECK(machine.state().empty());
}

TEST_CASE_METHOD(Scene, "an observer sees each state entered and each machine that ends") {
    Watch watch = note_transitions();
    const auto tidy = [&]() -> State { co_await within(100ms, hear("bell")); };
    Machine machine = spawn(house(*this));
    run(1, 1s);
    CHECK(notes() == "0: >house, house/>doze; 100: house/doze>brief, enter brief; "
                     "150: exit brief, house/brief>");
    machine.go(tidy);
    run(1, 1s);
    CHECK(notes() == "1000: house>lambda, lambda/>hear; 1100: lambda/hear>, lambda>");
    machine.go(hear("bell"));
    machine.stop();
    CHECK(notes() == "2000: >hear, hear>");
    watch = {};
    machine.go(hear("bell"));
    CHECK(notes().empty());
}

TEST_CASE_METHOD(Scene, "a transition says when, where and why") {
    std::vector<Transition> seen;
    const Machine cat = spawn("cat", house(*this));
    const Machine twin = spawn("cat", house(*this));
    const Watch watch = scheduler.observe([&](const Transition& transition) {
        note(transition.machine);
        seen.push_back(transition);
    });
    run(1, 120ms);
    CHECK(notes() == "100: cat, enter brief, cat, enter brief");
    REQUIRE(seen.size() == 2);
    CHECK(seen[0].at == 100ms);
    CHECK(seen[0].id == cat.id());
    CHECK(seen[1].id == twin.id());
    CHECK(cat.id() != twin.id());
    CHECK(seen[0].parent == "house");
    CHECK(seen[0].from == "doze");
    CHECK(seen[0].to == "brief");
    CHECK(seen[0].cause == "after");
    CHECK(seen[0].file == __FILE__);
    CHECK(seen[0].line == line_of_doze + 2);
}

TEST_CASE_METHOD(Scene, "a transition's cause is the kind of wait that ended") {
    bool open = false;
    const auto leave_on = [&](auto wait) -> State { co_await on(std::move(wait), hear("bell")); };
    const std::array machines{spawn(leave_on, until([&] { return open; })),
                              spawn(leave_on, next_frame()), spawn(leave_on, race(1h, hit)),
                              spawn(leave_on, input.pressed(Key::jump)),
                              spawn(leave_on, within(10ms, never()))};
    const Watch watch = scheduler.observe([&](const Transition& seen) { note(seen.cause); });
    open = true;
    hit.send(1);
    tap(Key::jump);
    run(1, 10ms);
    CHECK(notes() == "0: until, next_frame, signal, pressed; 10: after");
}

TEST_CASE_METHOD(Scene, "an observer may remove itself or another while it is being called") {
    Watch first;
    Watch second;
    first = scheduler.observe([&, name = std::string(40, 'x')](const Transition&) {
        first = {};
        second = {};
        note("first", static_cast<double>(name.size()));
    });
    second = scheduler.observe([&](const Transition&) { note("second"); });
    const Watch third = scheduler.observe([&](const Transition&) { note("third"); });
    const Machine machine = spawn(brief(0s));
    CHECK(notes() == "0: first 40, third, enter brief, exit brief, third");
}

TEST_CASE_METHOD(Scene, "deferred calls run in order as the outermost call returns") {
    const auto deferring = [&]() -> State {
        scheduler.defer([&] {
            note("first");
            scheduler.defer([&] { note("third"); });
        });
        scheduler.defer([&] { note("second"); });
        note("deferred");
        co_return;
    };
    Machine machine = spawn(deferring);
    CHECK(notes() == "0: deferred, first, second, third");

    machine.go([&]() -> State {
        co_await 10ms;
        spawn(deferring).detach();
        co_await 10ms;
        note("later");
    });
    run(1, 100ms);
    CHECK(notes() == "10: deferred; 20: later; 100: first, second, third");

    scheduler.defer([&] { note("no call to wait for"); });
    CHECK(notes() == "100: no call to wait for");
}

TEST_CASE_METHOD(Scene, "a state removes its own owner through defer") {
    struct Coin {
        State glitter(Scene& scene, std::unique_ptr<Coin>& owner) {
            auto guard = on_exit([&] { scene.note("worth", worth); });
            co_await 100ms;
            scene.scheduler.defer([&owner] { owner.reset(); });
            co_await 10ms;
            worth = 5;
            co_await never();
        }

        int worth = 1;
        Machine machine;
    };
    auto coin = std::make_unique<Coin>();
    coin->machine = spawn(coin->glitter(*this, coin));
    run(1, 200ms);
    CHECK(notes() == "200: worth 5");
    CHECK_FALSE(coin);
}

TEST_CASE_METHOD(Scene, "go ends whatever runs, pushed states too, and restarts a finished one") {
    Machine machine = spawn(idle());
    machine.push(walk());
    machine.push(swim());
    CHECK(notes() == "0: enter idle, enter walk, enter swim");
    machine.go(brief(100ms));
    run(1, 1s);
    CHECK(notes() == "0: exit swim, exit walk, exit idle, enter brief; 100: exit brief");
    CHECK_FALSE(machine.running());
    machine.go(brief(100ms));
    run(1, 1s);
    CHECK(notes() == "1000: enter brief; 1100: exit brief");
}

TEST_CASE_METHOD(Scene, "push freezes what runs until the pushed state and its successors finish") {
    Machine machine = spawn(then(all(beat(100ms, "beat"), hear("bell")), ""));
    run(1, 60ms);
    machine.push(doze(*this));
    bell.send();
    CHECK(machine.state() == "doze");
    CHECK_FALSE(machine.is_in("beat"));
    run(1, 120ms);
    machine.push(then(1s, "popped"));
    run(1, 1080ms);
    CHECK(notes() == "160: enter brief; 1180: popped; 1210: exit brief; 1250: beat");
    CHECK(machine.state() == "beat");
    CHECK(machine.time_in_state() == 110ms);
}

TEST_CASE_METHOD(Scene, "push starts a machine that has finished") {
    Machine machine = spawn(then(0s, "finished"));
    machine.push(brief(100ms));
    run(1, 1s);
    CHECK(notes() == "0: finished, enter brief; 100: exit brief");
    CHECK_FALSE(machine.running());
}

TEST_CASE_METHOD(Scene, "stop ends a machine now, and detach lets it run on") {
    Machine stopped = spawn(brief(100ms));
    Machine detached = spawn(then(200ms, "ran on"));
    stopped.stop();
    stopped.stop();
    detached.detach();
    CHECK_FALSE(stopped.running());
    CHECK_FALSE(detached.running());
    run(1, 1s);
    CHECK(notes() == "0: enter brief, exit brief; 200: ran on");
}

TEST_CASE_METHOD(Scene, "nothing of a paused machine runs, and its time stands still") {
    bool open = false;
    Machine machine = spawn([&]() -> State {
        co_await all(move("move"), hear("bell"), then(frames(3), "frames"), then(250ms, "timer"),
                     then(until([&] { return open; }), "open"),
                     over(400ms, [&](float t) { note("at", t); }));
    });
    run(1, 100ms);
    CHECK(notes() == "0: at 0, move 0.1; 100: at 0.25");
    machine.pause();
    machine.pause();
    open = true;
    bell.send();
    run(9, 100ms);
    CHECK(notes().empty());
    CHECK(machine.paused());
    CHECK(machine.running());
    CHECK(machine.state() == "move");
    CHECK(machine.time_in_state() == 100ms);
    machine.resume();
    CHECK_FALSE(machine.paused());
    run(2, 100ms);
    CHECK(notes() == "1000: open, move 0.1; 1100: at 0.5, frames, move 0.1; 1150: at 0.625, timer; "
                     "1200: at 0.75");
}

TEST_CASE_METHOD(Scene, "a machine is paused while any hold lives, whatever resume says") {
    Machine machine = spawn(beat(100ms, "beat"));
    Hold menu = machine.hold();
    Hold hit_stop = machine.hold();
    machine.resume();
    hit_stop = {};
    run(1, 1s);
    CHECK(machine.paused());
    menu = {};
    run(1, 100ms);
    CHECK(notes() == "1100: beat");

    menu = machine.hold();
    machine.pause();
    menu = {};
    CHECK(machine.paused());

    menu = machine.hold();
    machine = {};
    menu = {};
    run(1, 1s);
    CHECK(notes().empty());
}

TEST_CASE_METHOD(Scene, "a pause outlasts go and stop, and a new state starts as it ends") {
    Machine machine = spawn(idle());
    machine.pause();
    CHECK(notes() == "0: enter idle");
    const auto play_out = [&](const std::string& expected) {
        run(1, 1s);
        CHECK(machine.paused());
        CHECK(machine.running());
        machine.resume();
        run(1, 1s);
        CHECK(notes() == expected);
    };
    SECTION("go") {
        machine.go(swim());
        machine.go(brief(100ms));
        play_out("0: exit idle; 1000: enter brief; 1100: exit brief");
    }
    SECTION("stop") {
        machine.stop();
        machine.go(brief(100ms));
        play_out("0: exit idle; 1000: enter brief; 1100: exit brief");
    }
    SECTION("push") {
        machine.push(then(0s, "below"));
        machine.push(brief(100ms));
        play_out("1000: enter brief; 1100: exit brief, below");
    }
}

TEST_CASE_METHOD(Scene, "speed scales a machine's time, what is left of its waits, and its dt") {
    Machine machine = spawn(then(all(beat(400ms, "beat"), move("dt")), ""));
    const Machine other = spawn(then(700ms, "other"));
    run(1, 200ms);
    machine.set_speed(2);
    CHECK(machine.speed() == 2);
    run(1, 300ms);
    machine.set_speed(0.25);
    run(1, 2s);
    CHECK(notes() ==
          "0: dt 0.2; 200: dt 0.6; 300: beat; 500: beat, dt 0.5; 700: other; 2100: beat");
    CHECK(machine.time_in_state() == 1300ms);
}

TEST_CASE_METHOD(Scene, "at speed zero time stands still, but events and updates go on") {
    Machine machine = spawn(then(all(beat(100ms, "beat"), hear("bell"), move("dt")), ""));
    machine.set_speed(0);
    bell.send();
    run(1, 1s);
    machine.set_speed(1);
    run(1, 100ms);
    CHECK(notes() == "0: bell, dt 0; 1000: dt 0.1; 1100: beat");
}

TEST_CASE_METHOD(Scene, "timers do not drift at a speed that does not divide them") {
    int laps = 0;
    Machine machine = spawn([&]() -> State {
        for (;; ++laps)
            co_await 1ms;
    });
    machine.set_speed(3);
    run(1000, 10ms);
    CHECK(laps == 30'000);
}

TEST_CASE_METHOD(Scene, "calls on another machine act at once inside a tick") {
    Machine target = spawn(beat(100ms, "beat"));
    const Machine director = spawn([&]() -> State {
        co_await 150ms;
        target.pause();
        co_await 100ms;
        target.resume();
        co_await 100ms;
        target.set_speed(0.5);
        co_await 150ms;
        target.push(brief(50ms));
        note("pushed");
        co_await 300ms;
        target.go(idle());
        note("went");
        target.stop();
        note("stopped");
    });
    run(1, 1s);
    CHECK(notes() == "100: beat; 300: beat; 450: beat; 500: enter brief, pushed; 600: exit brief; "
                     "750: beat; 800: enter idle, went, exit idle, stopped");
}

TEST_CASE_METHOD(Scene, "a machine's calls on itself take effect when it next waits") {
    Machine machine;
    const auto after = [&](auto act) {
        machine = spawn([this, act]() -> State {
            auto guard = on_exit([&] { note("exit"); });
            co_await 100ms;
            act();
            note("called");
            co_await 0s;
            note("went on");
            co_await never();
        });
        run(2, 100ms);
        return notes();
    };
    SECTION("go") {
        CHECK(after([&] { machine.go(idle()); }) == "100: called, exit, enter idle");
    }
    SECTION("push") {
        CHECK(after([&] { machine.push(brief(50ms)); }) ==
              "100: called, enter brief; 150: exit brief, went on");
    }
    SECTION("stop") {
        CHECK(after([&] { machine.stop(); }) == "100: called, exit");
    }
    SECTION("destruction") {
        CHECK(after([&] { machine = {}; }) == "100: called, exit");
    }
    SECTION("pause") {
        CHECK(after([&] { machine.pause(); }) == "100: called");
        machine.resume();
        CHECK(notes() == "200: went on");
    }
    SECTION("several, in order") {
        const auto several = [&] {
            machine.go(idle());
            machine.push(walk());
            machine.stop();
            machine.go(swim());
        };
        CHECK(after(several) ==
              "100: called, exit, enter idle, enter walk, exit walk, exit idle, enter swim");
    }
    SECTION("through a machine that it spawns") {
        const auto meddle = [&]() -> State {
            machine.stop();
            co_return;
        };
        CHECK(after([&] { spawn(meddle).detach(); }) == "100: called, exit");
    }
}

TEST_CASE_METHOD(Scene, "a machine's call on itself comes before the successor that it yields") {
    Machine machine;
    bool pushing = false;
    const auto state = [&]() -> State {
        co_await 100ms;
        if (pushing)
            machine.push(brief(50ms));
        else
            machine.go(brief(50ms));
        co_yield walk();
    };
    machine = spawn(state);
    run(1, 1s);
    CHECK(notes() == "100: enter brief; 150: exit brief");
    pushing = true;
    machine.go(state);
    run(1, 1s);
    CHECK(notes() == "1100: enter brief; 1150: exit brief, enter walk");
}

TEST_CASE_METHOD(Scene, "a machine can be destroyed from its own callbacks") {
    auto machine = std::make_unique<Machine>();
    bool armed = false;
    const auto destroy = [&](auto...) {
        if (armed) {
            machine.reset();
            note("destroyed");
        }
        return armed;
    };
    const auto start = [&](auto wait) {
        *machine = spawn(then(race(busy("task"), std::move(wait)), "went on"));
    };
    const auto play_out = [&](const std::string& expected) {
        CHECK(notes() == "0: enter task");
        armed = true;
        bell.send();
        run(2, 100ms);
        CHECK(notes() == expected + ": destroyed, exit task");
    };
    SECTION("a predicate") {
        start(until(destroy));
        play_out("0");
    }
    SECTION("a filter") {
        start(bell.when(destroy));
        play_out("0");
    }
    SECTION("an update") {
        start(each_frame(destroy));
        play_out("0");
    }
    SECTION("a tween") {
        start(over(1s, [&](float) { destroy(); }));
        play_out("100");
    }
    SECTION("a tween's last call") {
        start(over(50ms, [&](float) { destroy(); }));
        play_out("50");
    }
}

TEST_CASE_METHOD(Scene, "go and push from an exit action that go or stop set off") {
    Machine machine;
    machine = spawn([&]() -> State {
        auto guard = on_exit([&] {
            machine.go(walk());
            machine.push(swim());
            note("exit");
        });
        co_await never();
    });
    SECTION("come after that go, whose state never starts") {
        machine.go(idle());
        CHECK(notes() == "0: exit, enter walk, enter swim");
    }
    SECTION("come after that stop") {
        machine.stop();
        CHECK(notes() == "0: exit, enter walk, enter swim");
        CHECK(machine.running());
    }
    SECTION("do not outlast the end of a group") {
        TimeGroup level{scheduler};
        level.add(machine);
        level.stop();
        CHECK(notes() == "0: exit");
        CHECK_FALSE(machine.running());
    }
}

TEST_CASE_METHOD(Scene,
                 "go and push from the exit actions of a machine being destroyed do nothing") {
    {
        Machine machine;
        machine = spawn([&]() -> State {
            auto guard = on_exit([&] {
                machine.go(walk());
                machine.push(swim());
                note("exit");
            });
            co_await never();
        });
    }
    run(1, 1s);
    CHECK(notes() == "0: exit");
}

TEST_CASE_METHOD(Scene, "an exit action may destroy a Machine that is being assigned to") {
    auto owner = std::make_unique<Machine>();
    const bool empties_it_first = GENERATE(false, true);
    *owner = spawn([&]() -> State {
        auto guard = on_exit([&] {
            if (empties_it_first)
                *owner = {};
            owner.reset();
            note("owner gone");
        });
        co_await never();
    });
    *owner = spawn(walk());
    CHECK(notes() == "0: enter walk, owner gone, exit walk");
}

TEST_CASE_METHOD(Scene, "a machine that fails as its owner goes may destroy where it is moved to") {
    struct Enemy {
        Machine brain;
    };
    catch_faults();
    auto target = std::make_unique<Machine>();
    auto enemy = std::make_unique<Enemy>();
    const auto think = [&](Enemy&) -> State {
        auto guard = on_exit([&] {
            target.reset();
            note("target gone");
        });
        co_await never();
    };
    enemy->brain = spawn(think, *enemy);
    *target = std::move(enemy->brain);
    enemy.reset();
    CHECK(notes() == Mentioning{"0: target gone"});
    CHECK(faults() == Mentioning{"moved", "Roster"});
}

TEST_CASE_METHOD(Scene, "go from the exit action of an ordinary transition takes effect") {
    Machine machine;
    machine = spawn([&]() -> State {
        auto guard = on_exit([&] { machine.go(walk()); });
        co_await on(100ms, hear("bell"));
    });
    run(1, 1s);
    CHECK(notes() == "100: enter walk");
    CHECK(machine.state() == "walk");
}

TEST_CASE_METHOD(Scene, "an exit action may destroy its own machine, others, and their signals") {
    auto alarm = std::make_unique<Signal<>>(scheduler);
    Machine machine;
    Machine other;
    machine = spawn([&]() -> State {
        auto guard = on_exit([&] {
            alarm.reset();
            machine = {};
            other = {};
        });
        co_await on(*alarm, walk());
    });
    other = spawn(guard_duty(*this, *alarm));
    const Machine last = spawn(guard_duty(*this, *alarm));
    run(1, 100ms);
    alarm->send();
    run(1, 100ms);
    CHECK(notes() == "0: enter duty, enter duty; 100: exit duty, exit duty");
    CHECK_FALSE(last.running());
}

TEST_CASE_METHOD(Scene, "a scheduler and all on it may be destroyed in any order") {
    std::array order{0, 1, 2, 3, 4, 5};
    int exits = 0;
    int rounds = 0;
    do {
        auto own = std::make_unique<Scheduler>();
        auto signal = std::make_unique<Signal<std::string>>(*own);
        auto keys = std::make_unique<Input<Key>>(*own);
        State unstarted;
        Stopwatch watch;
        std::optional<Resumable> body;
        Machine machine = own->spawn([&]() -> State {
            auto guard = on_exit([&] { ++exits; });
            unstarted = idle();
            watch = co_await stopwatch();
            body.emplace(hear("bell"));
            co_await race(*signal, keys->pressed(Key::jump), 1s, next_update());
        });
        Hold hold = machine.hold();
        Watch observer = own->observe([](const Transition&) {});
        signal->send(std::string(100, 'x'));
        keys->press(Key::jump);

        for (const int next : order) {
            if (next == 0)
                own.reset();
            if (next == 1)
                signal.reset();
            if (next == 2)
                keys.reset();
            if (next == 3)
                machine = {};
            if (next == 4) {
                unstarted = {};
                body.reset();
            }
            if (next == 5) {
                hold = {};
                observer = {};
                watch = {};
            }
        }
        ++rounds;
    } while (std::next_permutation(order.begin(), order.end()));
    CHECK(rounds == 720);
    CHECK(exits == 720);
}

TEST_CASE_METHOD(Scene, "destroying a scheduler stops its machines, newest first") {
    auto own = std::make_unique<Scheduler>();
    Machine oldest = own->spawn("oldest", idle());
    own->spawn(walk()).detach();
    Machine newest = own->spawn(swim());
    newest.pause();
    own.reset();
    CHECK(notes() == "0: enter idle, enter walk, enter swim, exit swim, exit walk, exit idle");
    CHECK_FALSE(oldest.running());
    CHECK(oldest.name() == "oldest");
    newest.resume();
    newest.stop();
    CHECK(error_of([&] { oldest.go(idle()); }) == Mentioning{"Scheduler has been destroyed. Keep"});
}

TEST_CASE_METHOD(Scene, "a state may own, tick and destroy a scheduler of its own") {
    const Machine machine = spawn([&]() -> State {
        Scheduler inner;
        inner.spawn(beat(1s, "inner")).detach();
        inner.spawn(idle()).detach();
        for (int turn = 0; turn < 2; ++turn) {
            co_await 100ms;
            inner.tick(1s);
        }
        co_yield walk();
    });
    run(1, 1s);
    CHECK(notes() == "0: enter idle; 100: inner; 200: inner, exit idle, enter walk");
}

TEST_CASE_METHOD(Scene, "a state may own machines, which stop as it ends") {
    const Machine machine = spawn([&]() -> State {
        const Machine helper = spawn(idle());
        const Machine worker = spawn(brief(100ms));
        co_await worker.finished();
        co_yield walk();
    });
    run(2, 100ms);
    CHECK(notes() == "0: enter idle, enter brief; 100: exit brief, exit idle, enter walk");
}

TEST_CASE_METHOD(Scene,
                 "an exit action may use the Machine that is being destroyed or assigned to") {
    std::optional<Machine> owner;
    Machine& machine = owner.emplace();
    const auto start = [&](auto act) {
        machine = spawn([act]() -> State {
            auto guard = on_exit(act);
            co_await never();
        });
    };
    SECTION("to empty it") {
        start([&] { machine = {}; });
        owner.reset();
        CHECK(notes().empty());
    }
    SECTION("to detach it") {
        start([&] { machine.detach(); });
        owner.reset();
        CHECK(notes().empty());
    }
    SECTION("to fill it again") {
        start([&] { machine = spawn(idle()); });
        owner.reset();
        CHECK(notes() == "0: enter idle, exit idle");
    }
    SECTION("to restart it, which is ignored") {
        start([&] { machine.go(idle()); });
        machine = spawn(walk());
        CHECK(notes() == "0: enter walk");
    }
}

TEST_CASE_METHOD(Scene,
                 "a scheduler can be destroyed by its own state outside a tick, or deferred") {
    auto own = std::make_unique<Scheduler>();
    const Machine other = own->spawn(idle());
    SECTION("by a state") {
        const Machine machine = own->spawn([&]() -> State {
            own.reset();
            note("destroyed");
            co_yield walk();
        });
        CHECK(notes() == "0: enter idle, exit idle, destroyed");
    }
    SECTION("by a deferred call") {
        const Machine machine = own->spawn([&]() -> State {
            co_await 10ms;
            own->defer([&] { own.reset(); });
            co_yield walk();
        });
        own->tick(1s);
        CHECK(notes() == "0: enter idle, enter walk, exit walk, exit idle");
    }
}

TEST_CASE_METHOD(Scene, "an observer may stop, pause or redirect the machine that it is told of") {
    Machine machine = spawn(doze(*this));
    const auto on_entering_brief = [&](auto act) {
        const Watch watch = scheduler.observe([&](const Transition& transition) {
            if (transition.to == "brief")
                act();
        });
        run(1, 1s);
        return notes();
    };
    SECTION("destroy") {
        CHECK(on_entering_brief([&] { machine = {}; }).empty());
    }
    SECTION("go") {
        CHECK(on_entering_brief([&] { machine.go(walk()); }) == "100: enter walk");
    }
    SECTION("pause") {
        CHECK(on_entering_brief([&] { machine.pause(); }).empty());
        machine.resume();
        run(1, 1s);
        CHECK(notes() == "1000: enter brief; 1050: exit brief");
    }
}

TEST_CASE_METHOD(Scene, "a pause from one branch keeps the timers that were due with it") {
    Machine machine;
    const auto pause_at = [&](Duration delay) -> Task<> {
        co_await delay;
        machine.pause();
    };
    machine =
        spawn(then(all(pause_at(100ms), then(100ms, "same instant"), then(150ms, "later")), "all"));
    run(1, 1s);
    CHECK(notes().empty());
    machine.resume();
    run(1, 1s);
    CHECK(notes() == "1000: same instant; 1050: later, all");
}

TEST_CASE("a push that follows a machine's stop of itself has nothing to come back to") {
    Log log;
    Scheduler scheduler;
    Machine machine;
    machine = scheduler.spawn(stop_then_push(machine, log));
    scheduler.tick(1ms);
    CHECK(log == Log{"exit", "visit"});
    CHECK_FALSE(machine.running());
}

TEST_CASE("a machine spawned during the checks has its turn in them") {
    bool flag = false;
    Scheduler scheduler;
    Machine spawned;
    const Machine spawner = scheduler.spawn(spawn_then_raise(scheduler, spawned, flag));
    scheduler.tick(1ms);
    CHECK(spawned.id() == 2);
    CHECK_FALSE(spawned.running());
}

TEST_CASE_METHOD(Scene, "history is a choice: a pop goes on, and a new entry starts afresh") {
    Machine machine = spawn(play(*this));
    run(7, 100ms);
    machine.push(then(1s, "unpaused"));
    run(14, 100ms);
    CHECK(notes() == "0: stage 11; 500: stage 21; 1700: unpaused; 2000: stage 31");
    machine.go([&]() -> State { co_await on(100ms, play, *this); });
    run(1, 100ms);
    CHECK(notes() == "2200: stage 11");
}
