#include "support/catch.hpp"
#include "support/scene.hpp"

#include <costate/guards.hpp>
#include <costate/rewind.hpp>

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

namespace {

struct Guarded : Scene {
    auto box(const char* name) {
        return while_active([this, name] { note(std::string{"on "} + name); },
                            [this, name] { note(std::string{"off "} + name); });
    }

    auto undo(const char* name) {
        return on_cancel([this, name] { note(std::string{"undo "} + name); });
    }

    State boxed(const char* name, Duration length) {
        const auto guard = box(name);
        co_await length;
    }

    Task<> checking() {
        const auto guard = box("task");
        co_await until([this] { return note("check"), false; });
    }

    State layered() {
        const auto first = box("first");
        const auto second = box("second");
        co_await all(checking(), boxed("child", 1h));
    }

    template <class Wait>
    State undoing(Wait wait) {
        const auto guard = undo("it");
        co_await std::move(wait);
    }

    Task<> yielding() {
        const auto guard = undo("task");
        co_await 10ms;
        co_yield idle();
    }
};

struct CallsWhenDestroyed {
    ~CallsWhenDestroyed() { call(); }
    std::function<void()> call;
};

} // namespace

TEST_CASE_METHOD(Guarded, "while_active is on from where it is made to the end of its scope") {
    const Machine machine = spawn([&]() -> State {
        {
            const auto guard = box("a");
            co_await 10ms;
        }
        const auto guard = box("b");
        co_await 10ms;
        co_yield idle();
    });
    run(1, 1s);
    CHECK(notes() == "0: on a; 10: off a, on b; 20: off b, enter idle");
}

TEST_CASE_METHOD(Guarded, "a push switches guards off innermost first, and on before any wait") {
    Machine machine = spawn(layered());
    CHECK(notes() == "0: on first, on second, on task, check, on child");
    machine.push(brief(10ms));
    machine.push(brief(5ms));
    CHECK(notes() == "0: off child, off task, off second, off first, enter brief, enter brief");
    run(1, 1s);
    CHECK(notes() ==
          "5: exit brief; 15: exit brief, on first, on second, on task, on child, check");
}

TEST_CASE_METHOD(Guarded, "a Resumable switches its child's guards, and not its owner's") {
    const Machine machine = spawn([&]() -> State {
        const auto guard = box("owner");
        Resumable attack{boxed("attack", 100ms)};
        co_await race(attack, 40ms);
        co_await brief(30ms);
        co_await attack;
    });
    run(1, 1s);
    CHECK(notes() == "0: on owner, on attack; 40: off attack, enter brief; "
                     "70: exit brief, on attack; 130: off attack, off owner");
}

TEST_CASE_METHOD(Guarded, "a state that ends while frozen calls nothing more") {
    Machine machine = spawn(boxed("a", 1h));
    machine.push(idle());
    machine.stop();
    CHECK(notes() == "0: on a, off a, enter idle, exit idle");
}

TEST_CASE_METHOD(Guarded, "a pause or a hold is no freeze, but a push during one is") {
    Machine machine = spawn(boxed("a", 1h));
    static_cast<void>(machine.hold());
    machine.pause();
    CHECK(notes() == "0: on a");
    machine.push(brief(10ms));
    CHECK(notes() == "0: off a");
    machine.resume();
    run(1, 10ms);
    CHECK(notes() == "0: enter brief; 10: exit brief, on a");
}

TEST_CASE_METHOD(Guarded, "a guard's functions may do what exit actions may") {
    Machine machine{scheduler};
    std::optional<Resumable> child;
    std::function<void()> when_on = [] {};
    std::function<void()> when_off = [] {};
    const auto meddling = [&]() -> State {
        const auto exit = scope("meddling");
        const auto guard =
            while_active([&] { note("on"), when_on(); }, [&] { note("off"), when_off(); });
        co_await until([this] { return note("check"), false; });
    };

    SECTION("stop the machine as it freezes") {
        machine.go(meddling);
        when_off = [&] { machine.stop(); };
        machine.push(idle());
        CHECK(notes() == "0: enter meddling, on, check, off, exit meddling");
    }
    SECTION("destroy the machine as it thaws") {
        machine.go(meddling);
        machine.push(brief(10ms));
        when_on = [&] { machine = {}; };
        notes();
        run(1, 10ms);
        CHECK(notes() == "10: exit brief, on, off, exit meddling");
    }
    SECTION("destroy the Resumable that is freezing") {
        child.emplace(meddling());
        when_off = [&] { child.reset(); };
        machine.go(then(race(*child, 0s), "lost"));
        CHECK(notes() == "0: enter meddling, on, check, off, exit meddling, lost");
    }
}

TEST_CASE_METHOD(Guarded, "on_cancel is called when its coroutine is ended at a co_await") {
    Machine machine;
    SECTION("by a lost race") {
        machine = spawn(then(race(undoing(1h), 10ms), "after"));
        run(1, 10ms);
        CHECK(notes() == "10: undo it, after");
    }
    SECTION("by an on") {
        machine = spawn(undoing(on(10ms, idle())));
        run(1, 10ms);
        CHECK(notes() == "10: undo it, enter idle");
    }
    SECTION("by a task's co_yield, which does not cancel the task") {
        machine = spawn(undoing(yielding()));
        run(1, 10ms);
        CHECK(notes() == "10: undo it, enter idle");
    }
    SECTION("by go, while frozen") {
        machine = spawn(undoing(1h));
        machine.push(walk());
        machine.go(idle());
        CHECK(notes() == "0: enter walk, exit walk, undo it, enter idle");
    }
    SECTION("by stop") {
        machine = spawn(undoing(1h));
        machine.stop();
        CHECK(notes() == "0: undo it");
    }
    SECTION("by an exception") {
        catch_faults();
        machine = spawn(undoing(fail("oops", 10ms)));
        run(1, 10ms);
        CHECK(notes() == "10: undo it, fault in undoing");
    }
}

TEST_CASE_METHOD(Guarded, "on_cancel is not called by a block's end, a co_yield or a co_return") {
    const Machine machine = spawn([&]() -> State {
        {
            const auto guard = undo("block");
            co_await 10ms;
        }
        const auto guard = undo("state");
        co_await undoing(10ms);
        co_yield idle();
    });
    run(1, 1s);
    CHECK(notes() == "20: enter idle");
}

TEST_CASE_METHOD(Guarded, "on_cancel tells its own exception from one that is passing by") {
    catch_faults();
    Machine machine;
    const auto while_unwinding = [](std::function<void()> call) {
        CHECK(error_of([&] {
                  const CallsWhenDestroyed destructor{call};
                  throw Error{"passing by"};
              }) == "passing by");
    };
    SECTION("as it ends") {
        machine = spawn(undoing(10ms));
        while_unwinding([&] { run(1, 10ms); });
        CHECK(notes().empty());
        CHECK_FALSE(machine.running());
    }
    SECTION("as it was made") {
        while_unwinding([&] { machine = spawn(undoing(fail("oops", 10ms))); });
        run(1, 10ms);
        CHECK(notes() == "10: undo it, fault in undoing");
    }
}

TEST_CASE_METHOD(Guarded, "a guard outside the body of a state or task is refused") {
    CHECK(error_of([&] { static_cast<void>(box("a")); }) ==
          Mentioning{"while_active was called outside", "use on_exit"});
    catch_faults();
    const Machine machine =
        spawn(then(until([&] { return static_cast<void>(undo("a")), true; }), ""));
    CHECK(faults() == Mentioning{"on_cancel was called outside"});
    CHECK(notes() == "0: fault in then");
}

TEST_CASE("a restore calls no guard, and brings back which are on") {
    Scheduler scheduler;
    Rewind rewind{scheduler, Rewind::unchecked};
    std::string log;
    auto& machine = rewind.make<Machine>(scheduler);
    machine.go([&]() -> State {
        const auto guard = while_active([&] { log += '+'; }, [&] { log += '-'; });
        co_await never();
    });
    machine.push([]() -> State { co_await 10ms; });
    const Snapshot frozen = rewind.snapshot();
    scheduler.tick(10ms);
    rewind.restore(frozen);
    CHECK(log == "+-+");
    scheduler.tick(10ms);
    machine.stop();
    CHECK(log == "+-++-");
}
