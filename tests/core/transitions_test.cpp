#include "support/catch.hpp"
#include "support/scene.hpp"

#include <functional>
#include <optional>

namespace {

/// Passed by value, so that a state has no reference for the lifetime checks to remember.
struct Script {
    Scene* scene;
    Machine* machine;
    std::function<void()>* on_leaving;
    std::function<void()>* on_arriving;
};

State second(Script script) {
    auto guard = script.scene->scope("second");
    (*script.on_arriving)();
    for (;;) {
        co_await next_update();
        script.scene->note("in second for", Seconds{script.machine->time_in_state()}.count());
    }
}

State first(Script script) {
    auto guard = on_exit([&] {
        script.scene->note("exit first");
        (*script.on_leaving)();
    });
    co_await next_update();
    co_await next_update();
    co_yield second(script);
}

State reentering(std::reference_wrapper<int> entered) {
    ++entered.get();
    co_await next_update();
    if (entered < 1'000'000)
        co_yield reentering(entered);
}

State timed_first(Script script) {
    auto guard = on_exit([&] { (*script.on_leaving)(); });
    co_await 50ms;
    co_yield second(script);
}

State first_with_reference(const Script& script) {
    auto guard = on_exit([&] { (*script.on_leaving)(); });
    co_await 50ms;
    co_yield second(script);
}

State options(Scene& scene);

State title(Scene& scene) {
    co_await scene.input.pressed(Key::confirm);
    co_yield options(scene);
}

State options(Scene& scene) {
    co_await scene.input.pressed(Key::confirm);
    co_yield title(scene);
}

State air(Scene& scene);

State ground(Scene& scene) {
    co_await scene.input.pressed(Key::jump);
    co_yield air(scene);
}

State air(Scene& scene) {
    auto guard = scene.scope("air");
    co_yield ground(scene);
}

State level(Scene& scene) {
    co_await title(scene);
}

State world(Scene& scene) {
    co_await level(scene);
}

} // namespace

// A frame that awaits a leaf directly is woken by `resume_plainly`, which leaves the rest to the
// runner's loop once anything else has happened. Neither that nor an observer may show.
TEST_CASE_METHOD(Scene, "a transition in the update step is the same, observed or not") {
    const bool observed = GENERATE(false, true);
    CAPTURE(observed);
    std::optional<Watch> watch;
    if (observed)
        watch = scheduler.observe([](const Transition&) {});
    std::function<void()> on_leaving = [] {};
    std::function<void()> on_arriving = [] {};
    Machine machine;
    const auto play = [&] {
        machine = spawn(first(Script{this, &machine, &on_leaving, &on_arriving}));
        run(4, 100ms);
        return notes();
    };
    const std::string undisturbed =
        "100: exit first, enter second; 200: in second for 0.1; 300: in second for 0.2";

    SECTION("undisturbed") {
        CHECK(play() == undisturbed);
    }
    SECTION("stopped by the exit action") {
        on_leaving = [&] { machine.stop(); };
        CHECK(play() == "100: exit first");
        CHECK_FALSE(machine.running());
    }
    SECTION("destroyed by the exit action") {
        on_leaving = [&] { machine = {}; };
        CHECK(play() == "100: exit first");
    }
    SECTION("sent elsewhere by the exit action") {
        on_leaving = [&] { machine.go(move("dt")); };
        CHECK(play() == "100: exit first; 200: dt 0.1; 300: dt 0.1");
    }
    SECTION("paused by the exit action") {
        on_leaving = [&] { machine.pause(); };
        CHECK(play() == "100: exit first");
        machine.resume();
        run(2, 100ms);
        CHECK(notes() == "400: enter second, in second for 0; 500: in second for 0.1");
    }
    SECTION("paused and resumed by the exit action") {
        on_leaving = [&] { const Hold hold = machine.hold(); };
        CHECK(play() == undisturbed);
    }
    SECTION("stopped by the successor") {
        on_arriving = [&] { machine.stop(); };
        CHECK(play() == "100: exit first, enter second, exit second");
    }
    SECTION("pushed over by the successor") {
        on_arriving = [&] { machine.push(then(150ms, "popped")); };
        CHECK(play() == "100: exit first, enter second; 250: popped; 300: in second for 0.05");
    }
    SECTION("failed by the successor") {
        catch_faults();
        on_arriving = [] { throw Error{"oops"}; };
        CHECK(play() == "100: exit first, enter second, exit second, fault in second");
    }
    SECTION("observed from the successor on") {
        on_arriving = [&] {
            watch = note_transitions();
            machine.go(brief(1h));
        };
        CHECK(play() == "100: exit first, enter second, exit second, second>brief, enter brief");
    }
}

TEST_CASE_METHOD(Scene, "an observer that an exit action attaches sees the successor enter") {
    std::optional<Watch> watch;
    std::function<void()> on_leaving = [&] { watch = note_transitions(); };
    std::function<void()> on_arriving = [] {};
    Machine machine;
    const Script script{this, &machine, &on_leaving, &on_arriving};

    SECTION("in the update step") {
        machine = spawn(first(script));
        run(2, 100ms);
        CHECK(notes() == "100: exit first, >second, enter second");
    }
    SECTION("at a timer") {
        machine = spawn(GENERATE(false, true) ? timed_first(script) : first_with_reference(script));
        run(1, 100ms);
        CHECK(notes() == "50: >second, enter second");
    }
}

TEST_CASE_METHOD(Scene, "machines that change state in every update do so once a tick") {
    int entered = 0;
    std::vector<Machine> machines(200);
    for (Machine& machine : machines)
        machine = spawn(reentering(entered));
    run(10, 10ms);
    CHECK(entered == 200 * 11);
}

TEST_CASE_METHOD(Scene, "a next_update begun in the update step waits for the next tick") {
    Machine earlier = spawn(idle());
    Machine later;
    const Machine starter = spawn([&]() -> State {
        co_await next_update();
        earlier.go(then(next_update(), "earlier"));
        later.go(then(next_update(), "later"));
    });
    later = spawn(then(next_update(), "replaced"));
    notes();
    run(3, 100ms);
    CHECK(notes() == "0: exit idle; 100: earlier, later");
}

TEST_CASE_METHOD(Scene, "one press makes one transition between screens that both wait for it") {
    const Machine machine = spawn(title(*this));
    const Watch watch = note_transitions();
    run(2, 10ms);
    tap(Key::confirm);
    run(8, 10ms);
    CHECK(machine.state() == "options");
    tap(Key::confirm);
    run(1, 10ms);
    CHECK(notes() == "20: title>options; 100: options>title");
}

TEST_CASE_METHOD(Scene, "a nested state that leaves as it enters is reported in order, each time") {
    const Machine machine = spawn(then(ground(*this), "finished"));
    const Watch watch = note_transitions();
    run(1, 10ms);
    tap(Key::jump);
    run(4, 10ms);
    tap(Key::jump);
    run(4, 10ms);
    CHECK(notes() == "10: then/ground>air, enter air, exit air, then/air>ground; "
                     "50: then/ground>air, enter air, exit air, then/air>ground");
    CHECK(machine.state() == "ground");
}

TEST_CASE_METHOD(Scene, "the outgoing state does not run again after its parent has decided") {
    int angle = 0;
    const auto turn = [&]() -> State { co_await each_frame([&](float) { angle += 5; }); };
    const auto drive = [&]() -> State {
        note("drive reads", angle);
        co_await never();
    };
    const Machine machine = spawn([&]() -> State {
        co_await race(turn(), frames(10));
        note("parent zeroes", std::exchange(angle, 0));
        co_yield drive();
    });
    run(20, 10ms);
    CHECK(notes() == "90: parent zeroes 45, drive reads 0");
    CHECK(angle == 0);
}

TEST_CASE_METHOD(Scene, "one observer sees changes three levels down, with their place") {
    const Machine machine = spawn(world(*this));
    const Watch watch = note_transitions();
    for (int tick = 1; tick <= 6; ++tick) {
        if (tick == 2 || tick == 4)
            tap(Key::confirm);
        run(1, 10ms);
    }
    CHECK(notes() == "10: level/title>options; 30: level/options>title");
}
