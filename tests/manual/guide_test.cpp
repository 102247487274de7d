// The listings of the pages on time, events, lifetimes and errors, and what those pages claim.

#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/testing.hpp>

#ifdef COSTATE_MANUAL_HAS_SFML
#include "sfml/events.hpp"

#include <costate/sfml.hpp>
#endif

#include <stdexcept>
#include <string>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;
using testkit::Simulation;
using testkit::Timeline;

namespace {

// listing: actions
enum class Action { left, right, down, jump, attack };
// end listing

struct Scene {
    Scheduler scheduler;
    Simulation simulation{scheduler, 100};
    Input<Action> input{scheduler};
};

State metronome(const Scheduler& scheduler, std::vector<Duration>& beats) {
    for (;;) {
        co_await 300ms;
        beats.push_back(scheduler.now());
    }
}

TEST_CASE_METHOD(Scene, "time: a long tick catches up") {
    std::vector<Duration> beats;
    const Machine machine = scheduler.spawn(metronome, scheduler, beats);
    scheduler.tick(1s);
    CHECK(beats == std::vector<Duration>{300ms, 600ms, 900ms});
}

TEST_CASE_METHOD(Scene, "time: 2 s is twice the rate in ticks") {
    const int rate = GENERATE(60, 144);
    const Machine machine = scheduler.spawn([]() -> State { co_await 2s; });
    Simulation at_rate{scheduler, static_cast<double>(rate)};
    CHECK(at_rate.run_until([&] { return !machine.running(); }) == 2 * rate);
}

TEST_CASE_METHOD(Scene, "time: within misses a press at its deadline, and a window includes it") {
    bool in_time = true;
    bool combo = false;
    const Machine first = scheduler.spawn(
        [&]() -> State { in_time = co_await within(100ms, input.pressed(Action::attack)); });
    const Machine second = scheduler.spawn([&]() -> State {
        co_await input.sequence({Action::down, Action::attack}, 100ms);
        combo = true;
    });
    simulation.tap(0ms, input, Action::down);
    simulation.tap(100ms, input, Action::attack);
    simulation.run_for(1s);
    CHECK_FALSE(in_time);
    CHECK(combo);
}

// listing: slide
State by_frames(float& x) {
    co_await race(250ms, each_frame([&](float dt) { x += 4 * dt; }));
}

State by_tween(float& x) {
    co_await over(250ms, [&](float progress) { x = progress; });
}
// end listing

TEST_CASE_METHOD(Scene, "time: each_frame moves in whole ticks, and over is exact") {
    float stepped = 0;
    float tweened = 0;
    const Machine first = scheduler.spawn(by_frames, stepped);
    const Machine second = scheduler.spawn(by_tween, tweened);
    for (int i = 0; i < 5; ++i)
        scheduler.tick(100ms);
    CHECK(stepped == Catch::Approx(1.2));
    CHECK(tweened == 1);
}

TEST_CASE_METHOD(Scene, "time: FixedStep") {
    // listing: fixed_step
    FixedStep step{scheduler, 60};
    CHECK(step.advance(16'600us) == 1); // a little short of 1/60 s
    CHECK(step.advance(40ms) == 2);
    CHECK(step.advance(5s) == 15); // a hitch: all but 250 ms is dropped
    // end listing
}

TEST_CASE_METHOD(Scene, "time: a thawed until is checked at once") {
    bool open = false;
    Machine machine = scheduler.spawn([&]() -> State { co_await until([&] { return open; }); });
    machine.pause();
    open = true;
    scheduler.tick(1s);
    CHECK(machine.running());
    machine.resume();
    CHECK_FALSE(machine.running());
}

// listing: signal
State armour(Signal<int>& hit, int& absorbed) {
    for (;;) {
        const int damage = co_await hit;
        absorbed += damage;
    }
}
// end listing

TEST_CASE_METHOD(Scene, "events: a signal") {
    // listing: send
    Signal<int> hit{scheduler};
    int absorbed = 0;
    const Machine machine = scheduler.spawn(armour, hit, absorbed);

    hit.send(3);
    hit.send(4);
    CHECK(absorbed == 0); // queued
    scheduler.tick(0s);
    CHECK(absorbed == 7);
    // end listing
}

State jump() {
    co_await never();
}

State wall_jump() {
    co_await never();
}

// listing: priority
State on_wall(Input<Action>& input) {
    co_await input.pressed(Action::jump);
    co_yield wall_jump();
}

State child_first(Input<Action>& input) { // a press leads to wall_jump
    co_await race(on_wall(input), on(input.pressed(Action::jump), jump));
}

State parent_first(Input<Action>& input) { // a press leads to jump
    co_await race(on(input.pressed(Action::jump), jump), on_wall(input));
}
// end listing

TEST_CASE_METHOD(Scene, "events: argument order is priority") {
    const Machine first = scheduler.spawn(child_first, input);
    const Machine second = scheduler.spawn(parent_first, input);
    input.press(Action::jump);
    scheduler.tick(0s);
    CHECK(first.state() == "wall_jump");
    CHECK(second.state() == "jump");
}

// listing: landing
State landing(Input<Action>& input) {
    co_await 200ms;
    co_await input.pressed(Action::jump, 100ms);
    co_yield jump();
}
// end listing

TEST_CASE_METHOD(Scene, "events: a buffered press waits for its when") {
    const auto pressed_at = GENERATE(90ms, 100ms);
    const auto grounded = [&] { return scheduler.now() >= 200ms; };
    const Machine machine = scheduler.spawn(
        [&]() -> State { co_await on(input.pressed(Action::jump, 100ms).when(grounded), jump); });
    simulation.tap(pressed_at, input, Action::jump);
    simulation.run_for(1s);
    CHECK(machine.is_in<jump>() == (pressed_at == 100ms));
}

TEST_CASE_METHOD(Scene, "time: a hold keeps signals, and a pause or a push misses them") {
    Signal<int> hit{scheduler};
    int absorbed = 0;
    Machine machine = scheduler.spawn(armour, hit, absorbed);
    const auto send_and_tick = [&](int damage) {
        hit.send(damage);
        scheduler.tick(1s);
    };
    machine.pause();
    send_and_tick(1);
    machine.resume();
    machine.push([]() -> State { co_await 1s; });
    send_and_tick(2);
    Hold hold = machine.hold();
    send_and_tick(4);
    send_and_tick(8);
    CHECK(absorbed == 0);
    hold = {};
    CHECK(absorbed == 12);
}

TEST_CASE_METHOD(Scene, "events: a press is buffered for its window") {
    const auto pressed_at = GENERATE(90ms, 100ms);
    const Machine machine = scheduler.spawn(landing, input);
    simulation.tap(pressed_at, input, Action::jump);
    simulation.run_for(1s);
    CHECK(machine.state() == (pressed_at == 100ms ? "jump" : "landing"));
}

// listing: mute
State heavy_swing(Input<Action>& input) {
    co_await race(200ms, input.mute()); // committed
    co_await 300ms;                     // the parent's jump can cancel this part
}

State on_ground(Input<Action>& input) {
    co_await race(heavy_swing(input), on(input.pressed(Action::jump), jump));
}
// end listing

TEST_CASE_METHOD(Scene, "events: mute keeps presses from the parent") {
    const Machine machine = scheduler.spawn(on_ground, input);
    simulation.tap(190ms, input, Action::jump);
    simulation.tap(300ms, input, Action::jump);
    simulation.run_for(1s);
    CHECK(simulation.entered() ==
          Timeline{{0s, "on_ground"}, {0s, "heavy_swing"}, {300ms, "jump"}});
}

#ifdef COSTATE_MANUAL_HAS_SFML
TEST_CASE_METHOD(Scene, "events: SFML bindings") {
    const sf::Event event = events::key(sf::Keyboard::Key::Space, true);
    // listing: bindings
    sfml::Bindings<Action> keys{input};
    keys.bind(sf::Keyboard::Key::Space, Action::jump);
    keys.bind(sfml::JoystickButton{0}, Action::jump);
    keys.bind(sf::Mouse::Button::Left, Action::attack);
    keys.bind(sfml::JoystickAxis{sf::Joystick::Axis::X, sfml::Direction::minus}, Action::left);

    keys.handle(event); // for each event of the window, before the tick
    // end listing
    scheduler.tick(0s);
    CHECK(input.down(Action::jump));
}

TEST_CASE_METHOD(Scene, "events: a stick, a trigger and the wheel") {
    sfml::Bindings<Action> keys{input};
    // listing: stick
    keys.bind(sfml::JoystickStick{}, Action::left, Action::right, Action::jump, Action::down);
    keys.bind(sfml::JoystickAxis{sf::Joystick::Axis::Z, sfml::Direction::plus}, Action::attack);
    keys.bind(sfml::MouseWheel::up, Action::jump);
    // end listing
    keys.handle(events::stick(0, sf::Joystick::Axis::X, -75));
    keys.handle(events::wheel(1));
    scheduler.tick(0s);
    CHECK(input.axis(Action::left, Action::right) == -0.75F);
    CHECK(input.take(Action::jump));
    // A trigger rests at 0 on Windows, and at -100 on Linux.
    for (const float position : {0.0F, 100.0F, -100.0F, 100.0F, 0.0F}) {
        keys.handle(events::stick(0, sf::Joystick::Axis::Z, position));
        scheduler.tick(0s);
        CHECK(input.down(Action::attack) == (position == 100));
    }
}
#endif

// listing: owner
struct Spark {
    Scheduler& scheduler;
    float brightness = 1;
    Machine machine{scheduler};
};

State fading(Roster<Spark>& sparks, Spark& spark) {
    co_await over(1s, [&](float progress) { spark.brightness = 1 - ease::in_quad(progress); });
    sparks.erase(spark);
}

Id add_spark(Roster<Spark>& sparks) {
    Spark& spark = sparks.add();
    const Id id = sparks.id_of(spark);
    spark.machine.go(fading, sparks, spark);
    return id;
}
// end listing

TEST_CASE_METHOD(Scene, "lifetimes: a state removes its own owner") {
    Roster<Spark> sparks{scheduler};
    const Id first = add_spark(sparks);
    scheduler.tick(500ms);
    const Id second = add_spark(sparks);
    scheduler.tick(500ms);
    CHECK(sparks.size() == 1);
    CHECK(sparks.find(first) == nullptr);
    CHECK(sparks.at(second).brightness == 0.75F);
}

// listing: dangling
State shoot(const float& angle) {
    co_await until([&] { return angle > 0; });
}

State aim() {
    const float angle = 45;
    co_yield shoot(angle); // wrong: angle is destroyed before shoot starts
}
// end listing

TEST_CASE_METHOD(Scene, "lifetimes: a successor that would dangle is refused") {
    CHECK_THROWS_WITH(scheduler.spawn(aim),
                      ContainsSubstring("its successor 'shoot' takes a reference or pointer to a "
                                        "local of 'aim', which would dangle once 'aim' has ended"));
}

TEST_CASE_METHOD(Scene, "lifetimes: a lambda with captures") {
    // listing: lambda
    bool open = false;
    const Machine door = scheduler.spawn([&]() -> State { // no () after the lambda
        co_await 1s;
        open = true;
    });
    // end listing
    scheduler.tick(1s);
    CHECK(open);
}

TEST_CASE_METHOD(Scene, "lifetimes: destroying a machine from its own code drops a queued go") {
    Machine machine;
    machine = scheduler.spawn("doomed", [&]() -> State {
        co_await 1s;
        machine.go(jump());
        machine = Machine{};
        co_await 1s;
    });
    simulation.run_for(3s);
    CHECK(simulation.entered() == Timeline{{0s, "lambda"}});
}

// listing: catching
Task<int> find_path() {
    co_await 100ms;
    throw std::runtime_error{"no path"};
}

State travelling(int& steps) {
    try {
        steps = co_await find_path();
    } catch (const std::runtime_error&) {
        steps = 0; // C++ allows no co_await or co_yield inside a handler
    }
}
// end listing

TEST_CASE_METHOD(Scene, "errors: an exception arrives at the co_await") {
    int steps = -1;
    const Machine machine = scheduler.spawn(travelling, steps);
    scheduler.tick(100ms);
    CHECK(steps == 0);
}

State lost() {
    co_await find_path();
}

TEST_CASE_METHOD(Scene, "errors: a fault stops its machine alone") {
    const Machine faulty = scheduler.spawn("scout", lost);
    const Machine other = scheduler.spawn(jump);

    SECTION("and tick throws it") {
        CHECK_THROWS_WITH(scheduler.tick(1s), "no path");
    }
    SECTION("and on_error gets it") {
        // listing: on_error
        std::vector<std::string> log;
        scheduler.on_error([&](const Fault& fault) {
            try {
                std::rethrow_exception(fault.error);
            } catch (const std::exception& error) {
                log.push_back(std::string{fault.machine} + ": " + error.what());
            }
        });
        // end listing
        scheduler.tick(1s);
        CHECK(log == std::vector<std::string>{"scout: no path"});
    }
    CHECK(scheduler.now() == 1s);
    CHECK_FALSE(faulty.running());
    CHECK(other.running());
}

State pong();

State ping() {
    co_yield pong();
}

State pong() {
    co_yield ping();
}

TEST_CASE("errors: a cycle with no wait is stopped") {
    Scheduler scheduler{Scheduler::Limits{.instant_steps = 100}};
    CHECK_THROWS_WITH(scheduler.spawn(ping),
                      ContainsSubstring("it took more than 100 steps without waiting") &&
                          ContainsSubstring("'ping'") && ContainsSubstring("'pong'"));
}

} // namespace
