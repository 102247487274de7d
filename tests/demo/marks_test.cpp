// Checks that the scenes list all their fields, and have all the marks that saving needs.

#include "play/saved_types.hpp"
#include "play/time.hpp"
#include "sessions.hpp"
#include "support/catch.hpp"

#include <costate/save_test.hpp>

#include <algorithm>
#include <set>

using namespace demo;

namespace {

constexpr int tour_fps = 60;

/// A tour from its start or a restart, to the next restart or its end.
struct Round {
    Script script;
    int ticks = 0;
};

int tick_of(const Command& command) {
    return static_cast<int>(first_tick_from(command.at, tour_fps));
}

std::vector<Round> rounds_of(const SceneEntry& entry) {
    std::vector<Round> rounds(1);
    std::chrono::nanoseconds start{};
    for (Command command : parse_script(entry.tour, "tour")) {
        command.at -= start;
        rounds.back().ticks = tick_of(command);
        if (command.action == Action::restart) {
            start += command.at;
            rounds.emplace_back();
        } else {
            rounds.back().script.push_back(command);
        }
    }
    rounds.back().ticks += 10 * tour_fps;
    return rounds;
}

/// Each of its steps is `stride` ticks. Its effects are the lines of its transcript.
class TouredGame final : public testkit::SavedGame {
public:
    TouredGame(const SceneEntry& entry, const Round& round, int stride)
        : round_(round), stride_(stride), scene_(entry.make({scheduler_, transcript_, tour_fps})),
          saves_(entry.saving(scheduler_, *scene_)) {
        scene_->start();
    }

    Saves& saves() override { return *saves_; }
    Json data() override { return {{"held", held_}, {"scene", SavedGame::data()}}; }

    // The garden keeps track of keys itself.
    void make_objects(const Json& data) override {
        for (const Json& action : data.at("held"))
            feed(action.get<Action>(), true);
    }

    void step(int step) override {
        for (int tick = (step - 1) * stride_; tick < std::min(step * stride_, round_.ticks);
             ++tick) {
            for (const Command& command :
                 std::ranges::equal_range(round_.script, tick, {}, tick_of))
                feed(command.action, command.down);
            scene_->tick();
        }
    }

    std::size_t effects() override {
        const std::string lines = transcript_.take();
        printed += lines;
        return effects_ += static_cast<std::size_t>(std::ranges::count(lines, '\n'));
    }

    std::string printed;

private:
    void feed(Action action, bool down) {
        if (down ? held_.insert(action).second : held_.erase(action) != 0)
            scene_->feed(action, down);
    }

    const Round& round_;
    int stride_;
    std::set<Action> held_;
    std::size_t effects_ = 0;
    Scheduler scheduler_;
    Transcript transcript_{scheduler_};
    std::unique_ptr<Scene> scene_;
    std::unique_ptr<Saves> saves_;
};

void check_tours(int stride, int run_on) {
    const std::string name = GENERATE("garden", "knight", "arena", "heroine", "keep");
    CAPTURE(name);
    const SceneEntry& entry = *parse({name}).scene;
    std::string printed;
    for (const Round& round : rounds_of(entry)) {
        const int steps = (round.ticks + stride - 1) / stride;
        const auto failure =
            testkit::save_test([&] { return std::make_unique<TouredGame>(entry, round, stride); },
                               steps, {.run_on = run_on});
        CHECK((failure ? to_string(*failure) : "passed") == "passed");

        TouredGame game{entry, round, round.ticks};
        game.step(1);
        game.effects();
        printed += game.printed;
    }
    CHECK(printed == run({name})); // so it was the tour that was tested
}

} // namespace

TEST_CASE("every tour but the swarm's passes save_test") {
    check_tours(OPTIMISED ? 11 : 97, 1);
}

// It takes minutes, so it runs only when it is named: demo_marks_test "[long]".
TEST_CASE("every tour goes on alike for two seconds from a save at every tick", "[.long]") {
    check_tours(1, 2 * tour_fps);
}
