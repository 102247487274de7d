// The checks for references that would dangle, which are on in every build.

#include "support/catch.hpp"
#include "support/scene.hpp"

#include <string>
#include <string_view>

namespace {

State saying(Scene& scene, const std::string& line) {
    scene.note(line);
    co_return;
}

State viewing(Scene& scene, std::string_view line) {
    scene.note(line);
    co_return;
}

State fleeing(Scene& scene, int from) {
    scene.note("fled", from);
    co_return;
}

// Through a function, so that clang does not see the mistake first.
auto scared_by(Scene& scene, int& from) {
    return on(1s, fleeing, scene, from);
}

auto scared(Scene& scene, int from) {
    return scared_by(scene, from);
}

} // namespace

TEST_CASE_METHOD(Scene, "a successor that borrows from its predecessor is refused") {
    const int kind = GENERATE(0, 1, 2);
    catch_faults();
    const Machine machine = spawn([&]() -> State {
        const std::string line = "short";
        co_await 1s;
        if (kind == 0)
            co_yield saying(*this, line);
        if (kind == 1)
            co_yield viewing(*this, line);
        co_yield saying(*this, "a temporary");
    });
    run(1, 1s);
    CHECK(notes() == "1000: fault in lambda");
    CHECK(faults() == Mentioning{"dangle"});
}

TEST_CASE_METHOD(Scene, "a successor may be a lambda with no captures that is a local") {
    const Machine machine = spawn([&]() -> State {
        const auto next = [](Scene& scene) -> State {
            scene.note("next");
            co_return;
        };
        co_yield next(*this);
    });
    CHECK(notes() == "0: next");
}

TEST_CASE_METHOD(Scene, "spawn, go and push refuse a lambda with captures that has been called") {
    const auto open = [this]() -> State {
        note("opened");
        co_return;
    };
    Machine machine = spawn(idle());
    CHECK(error_of([&] { return spawn(open()); }) == Mentioning{"spawn(lambda, args...)"});
    CHECK(error_of([&] { machine.go(open()); }) == Mentioning{"go(lambda, args...)"});
    CHECK(error_of([&] { machine.push(open()); }) == Mentioning{"Pass the lambda uncalled"});
    machine.push(open);
    CHECK(notes() == "0: enter idle, opened");
}

TEST_CASE_METHOD(Scene, "an on that refers to a function's parameter is refused") {
    CHECK(error_of([&] { return spawn([&]() -> State { co_await scared(*this, 42); }); }) ==
          Mentioning{"copy"});
}

TEST_CASE_METHOD(Scene, "an on reads a state's local, or the game loop's, as it fires") {
    int outer = 1;
    const Machine first = spawn([&]() -> State { co_await scared_by(*this, outer); });
    const Machine second = spawn([&]() -> State {
        int local = 1;
        co_await race(scared_by(*this, local), each_frame([&](float) { local = 3; }));
    });
    outer = 2;
    run(1, 1s);
    CHECK(notes() == "1000: fled 2, fled 3");
}
