// Each kind of missing mark makes `save_test` fail, at its state and line.

#include "world.hpp"

namespace saving {
namespace {

using Kind = testkit::SaveFailure::Kind;

State counter(World& world) {
    for (;;) {
        checkpoint();
        co_await 100ms;
        ++world.number;
    }
}

constexpr int noisy_line = __LINE__ + 4;
State noisy(World& world) {
    co_await 100ms;
    ++world.sounds;
    co_await 1s;
}

constexpr int copying_line = __LINE__ + 3;
State copying(World& world) {
    const int from = world.number;
    co_await 900ms;
    world.note("{}", from);
}

constexpr int sliding_line = __LINE__ + 4;
Task<> sliding(World& world) {
    const int from = world.number;
    const auto move = [&](float progress) { world.number = from + int(progress * 10); };
    co_await over(1s, move);
}

State dashing(World& world) {
    co_await sliding(world);
}

constexpr int carrying_line = __LINE__ + 4;
State carrying(World& world) {
    for (int lap = 0;; ++lap) {
        checkpoint();
        co_await 200ms;
        world.note("{}", lap);
    }
}

constexpr int summing_line = __LINE__ + 3;
State summing(World& world) {
    float sum = 0;
    co_await race(each_frame([&](float dt) { sum += dt; }), 1h);
    world.note("{}", sum);
}

constexpr int capturing_line = __LINE__ + 2;
State capturing(World& /*world*/) {
    co_await until([calls = 0]() mutable { return ++calls > 1'000; });
}

constexpr int looping_line = __LINE__ + 3;
State looping(World& world) {
    for (int lap = 0;; ++lap) {
        co_await next_frame();
        world.number = lap;
    }
}

constexpr int branching_line = __LINE__ + 5;
State branching(World& world) {
    if (world.number == 0)
        co_await 1s;
    else
        co_await world.bell;
}

Task<> sleep_for(Duration length) {
    co_await length;
}

constexpr int passing_line = __LINE__ + 2;
State passing(World& world) {
    co_await sleep_for((world.number + 5) * 100ms);
}

/// Runs `Function` beside a machine that keeps changing the world.
template <auto Function>
testkit::SaveFailure failure_of(int run_on = 30) {
    const auto make = [] {
        return make_world([](World& w) {
            w.saver.states<counter, Function>();
            w.a.go(counter, w);
            w.b.go(Function, w);
        });
    };
    const auto failure = testkit::save_test(make, 25, {.run_on = run_on});
    REQUIRE(failure);
    return *failure;
}

std::string place_of(const testkit::SaveFailure& failure) {
    return fmt::format("{} {} {}", failure.machine, failure.state, failure.line);
}

TEST_CASE("save_test finds an effect that a replay repeats") {
    const auto failure = failure_of<noisy>();
    CHECK(failure.kind == Kind::repeated_effect);
    CHECK(failure.tick == 1);
    CHECK(place_of(failure) == fmt::format("b noisy {}", noisy_line));
    CHECK(to_string(failure) ==
          fmt::format(
              "at tick 1, in 'noisy' ({}:{}) of machine 'b': the replay of 'noisy' has had an "
              "effect again, before this wait. Skip it while replaying()",
              __FILE__, noisy_line));
}

TEST_CASE("save_test finds a plain local that is copied from the world") {
    const int run_on = GENERATE(30, 1);
    const auto failure = failure_of<copying>(run_on);
    CHECK(failure.kind == Kind::difference);
    CHECK(place_of(failure) == fmt::format("b copying {}", copying_line));
    CHECK(contains(failure.text, "after tick 9 of the loaded game, the data have"));
}

TEST_CASE("save_test finds such a local in a task, where only a callback uses it") {
    const auto failure = failure_of<dashing>();
    CHECK(failure.kind == Kind::difference);
    CHECK(place_of(failure) == fmt::format("b dashing {}", sliding_line));
}

TEST_CASE("save_test finds a counter that is carried over a checkpoint") {
    const auto failure = failure_of<carrying>();
    CHECK(failure.kind == Kind::difference);
    CHECK(failure.tick == 2);
    CHECK(place_of(failure) == fmt::format("b carrying {}", carrying_line));
}

TEST_CASE("save_test finds a local or a capture that changes during a wait, before it matters") {
    const auto local = failure_of<summing>();
    CHECK(local.kind == Kind::changed_local);
    CHECK(place_of(local) == fmt::format("b summing {}", summing_line));
    const auto capture = failure_of<capturing>();
    CHECK(capture.kind == Kind::changed_local);
    CHECK(place_of(capture) == fmt::format("b capturing {}", capturing_line));
}

TEST_CASE("save_test finds an endless loop whose laps all differ") {
    const auto failure = failure_of<looping>();
    CHECK(failure.kind == Kind::endless_loop);
    CHECK(failure.tick == 21);
    CHECK(place_of(failure) == fmt::format("b looping {}", looping_line));
}

TEST_CASE("save_test passes on the problems of a load") {
    const auto branch = failure_of<branching>();
    CHECK(branch.kind == Kind::problem);
    CHECK(place_of(branch) == fmt::format("b branching {}", branching_line));
    CHECK(branch.text.starts_with("diverged: "));
    const auto argument = failure_of<passing>();
    CHECK(place_of(argument) == fmt::format("b passing {}", passing_line));
    CHECK(argument.text.starts_with("other_arguments: "));
}

State steering(World& world) {
    const auto steer = [&](float) { world.number += world.input.down(Key::down) ? 1 : 0; };
    co_await race(each_frame(steer), world.bell, world.input.pressed(Key::jump));
}

TEST_CASE("save_test finds an input that has no name") {
    struct Forgetful final : World {
        Forgetful() {
            saver.states<steering>();
            c = clock.spawn("c", steering(*this));
            script[2] = [this] { input.press(Key::down); };
        }

        Names names() override {
            Names all;
            all.add<World>("world", *this);
            all.add("a", a);
            all.add("b", b);
            all.add("c", c);
            all.add("letters", letters);
            all.add("tokens", tokens);
            all.add("health", health);
            all.add("enemies", enemies);
            return all;
        }
    };
    const auto failure = testkit::save_test([] { return std::make_unique<Forgetful>(); }, 3);
    REQUIRE(failure);
    CHECK(failure->kind == Kind::refused);
    CHECK(contains(failure->text, "an Input is not in the save"));
}

State breed(World& world) {
    ++world.number; // it stands for the number of objects, which restore leaves
    co_await never();
}

TEST_CASE("save_test names the fix for an object that a replay makes again") {
    struct Breeding final : World {
        Breeding() {
            saver.states<breed>();
            a.go(breed, static_cast<World&>(*this));
        }

        void make_objects(const Json& saved) override { World::restore(saved); }
        void restore(const Json& /*saved*/) override {}
    };
    const auto failure = testkit::save_test([] { return std::make_unique<Breeding>(); }, 1);
    REQUIRE(failure);
    CHECK(contains(failure->text, "skip code that makes or destroys the game's objects"));
}

TEST_CASE("a restore_data that assigns to a named Machine changes nothing") {
    World world;
    world.saver.states<counter>();
    world.a.go(counter, world);
    CHECK(world.saver.load(world.save().at("machines"), world.names(), [&] { world.a = Machine{}; })
              .empty());
    world.run(3);
    CHECK(world.number == 3);
}

TEST_CASE("listing a task saves its arguments, which then need no mark") {
    const auto setup = [](World& w) {
        w.saver.states<counter, passing, sleep_for>();
        w.a.go(counter, w);
        w.b.go(passing, w);
    };
    CHECK_FALSE(save_test(setup, 7));
}

TEST_CASE("save_test passes on a refusal, and refuses bad options") {
    const auto unlisted = [](World& w) { w.a.go(counter, w); };
    const auto failure = save_test(unlisted, 1);
    REQUIRE(failure);
    CHECK(failure->kind == Kind::refused);
    CHECK(contains(failure->text, "Add saves.states<saving::counter>()"));
    CHECK(contains(error_of([&] { static_cast<void>(save_test(unlisted, -1)); }), "negative"));
}

} // namespace
} // namespace saving
