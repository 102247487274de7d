#include "support/catch.hpp"
#include "support/scene.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace {

/// Feeds frames whose timestamps are off by up to 0.1 ms.
struct Display : Scene {
    /// Returns how many steps each frame had.
    std::vector<int> show(double rate, int count) {
        std::vector<int> steps;
        for (int frame = 0; frame < count; ++frame) {
            true_time += Seconds{1 / rate};
            const auto wobble = std::chrono::microseconds{static_cast<int>(random() % 201) - 100};
            const Seconds stamp = true_time + wobble;
            steps.push_back(step.advance(stamp - std::exchange(last_stamp, stamp)));
            const Seconds shown = scheduler.now() + Seconds{step.alpha() / 60};
            worst_lag = std::max(worst_lag, std::chrono::abs(shown - stamp));
            has_bad_alpha = has_bad_alpha || step.alpha() < 0 || step.alpha() > 1;
        }
        return steps;
    }

    FixedStep step{scheduler, 60};
    std::mt19937 random;
    Seconds true_time{};
    Seconds last_stamp{};
    Seconds worst_lag{};
    bool has_bad_alpha = false;
};

} // namespace

TEST_CASE_METHOD(Display, "a step of the display's rate runs once in each frame") {
    CHECK(show(60, 3600) == std::vector<int>(3600, 1));
    CHECK(scheduler.now() == 60s);
}

TEST_CASE_METHOD(Display, "with no jitter, the same frames are uneven") {
    step.set_jitter(0s);
    CHECK(std::ranges::count(show(60, 3600), 0) > 500);
}

TEST_CASE_METHOD(Display, "with jitter, steps are even at a multiple or a fraction of the rate") {
    step.set_jitter(1ms);
    CHECK(show(30, 100) == std::vector<int>(100, 2));
    const std::vector<int> steps = show(120, 1000);
    for (std::size_t frame = 0; frame < steps.size(); ++frame)
        REQUIRE(steps[frame] == static_cast<int>(frame % 2));
}

TEST_CASE_METHOD(Display, "jitter gains and loses no time, at any rate") {
    const double rate = GENERATE(59.94, 60.05, 47.0, 75.0, 144.0);
    CAPTURE(rate);
    step.set_jitter(1ms);
    const std::vector<int> steps = show(rate, 3600);
    CHECK(worst_lag < 1002us);
    CHECK_FALSE(has_bad_alpha);
    // A display that drifts has a frame of another length only for each step that it is off by.
    if (std::abs(rate - 60) < 1) {
        const auto uneven = static_cast<double>(3600 - std::ranges::count(steps, 1));
        CHECK(uneven <= std::ceil(std::abs(3600 * 60 / rate - 3600)));
    }
}

TEST_CASE_METHOD(Display, "a jitter that is no length of time is refused") {
    CHECK(error_of([&] { step.set_jitter(-1ms); }) == Mentioning{"set_jitter", "zero or more"});
    CHECK(error_of([&] { step.set_jitter(Seconds{std::nan("")}); }) == Mentioning{"NaN"});
}

TEST_CASE_METHOD(Scene, "a short step has a jitter of a quarter of itself") {
    FixedStep step{scheduler, 1000};
    CHECK(step.advance(1300us) == 1);
    CHECK(step.alpha() == 0.05F);
}

TEST_CASE_METHOD(Scene, "advance calls one function before each tick, and another after it") {
    FixedStep step{scheduler, 100};
    const Machine machine = spawn(move("update"));
    CHECK(step.advance(20ms, [&] { note("before"); }, [&] { note("after"); }) == 2);
    CHECK(notes() == "0: before, update 0.01; 10: after, before, update 0.01; 20: after");
}
