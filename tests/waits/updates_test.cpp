// An `each_frame` that ends.

#include "support/catch.hpp"
#include "support/scene.hpp"

#include <memory>
#include <optional>

TEST_CASE_METHOD(Scene, "an update that returns true ends its wait") {
    float x = 0;
    const Machine machine =
        spawn(then(each_frame([&](float dt) { return (x += 10 * dt) >= 5; }), "there"));
    run(4, 250ms);
    CHECK(notes() == "250: there");
    CHECK(x == 5);
}

TEST_CASE_METHOD(Scene, "an update that returns a value gives it, after a pause and in a race") {
    Machine machine = spawn([&]() -> State {
        auto count = [calls = 0](float) mutable -> std::optional<std::unique_ptr<int>> {
            if (++calls < 3)
                return {};
            return std::make_unique<int>(calls);
        };
        const auto first = co_await race(1s, each_frame("counting", count));
        note("calls", *std::get<1>(first));
    });
    run(1, 10ms);
    machine.pause();
    run(1, 10ms);
    machine.resume();
    run(3, 10ms);
    CHECK(notes() == "30: calls 3");
}

TEST_CASE_METHOD(Scene, "an update may return the next state, and an empty one goes on") {
    std::string cause;
    const Watch watch = scheduler.observe([&](const Transition& change) { cause = change.label; });
    const Machine machine = spawn([&]() -> State {
        const auto update = [&](float) -> std::optional<State> {
            if (input.take(Key::jump))
                return swim();
            if (scheduler.now() > 0s)
                return State{};
            return {};
        };
        co_yield co_await each_frame("steering", update);
    });
    run(2, 10ms);
    tap(Key::jump);
    run(1, 10ms);
    CHECK(notes() == "20: enter swim");
    CHECK(cause == "steering");
}
