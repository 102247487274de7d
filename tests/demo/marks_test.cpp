// Checks that the scenes' states have all the marks that saving needs.

#include "common/saving.hpp"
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

/// Its effects are the lines of its transcript.
class TouredGame final : public testkit::SavedGame {
public:
    TouredGame(const SceneEntry& entry, const Round& round)
        : saving_(*entry.saving), round_(round) {
        saving_.list(saves_);
        scene_ = entry.make({scheduler_, transcript_, tour_fps});
    }

    Scheduler& scheduler() override { return scheduler_; }
    Saves& saves() override { return saves_; }
    Names names() override { return saving_.names(*scene_); }
    Json data() override { return {{"held", held_}, {"scene", saving_.data(*scene_)}}; }
    void restore(const Json& data) override { saving_.restore(*scene_, data.at("scene")); }

    void make_objects(const Json& data) override {
        for (const Json& action : data.at("held"))
            feed(action.get<Action>(), true);
        saving_.make_objects(*scene_, data.at("scene"));
    }

    void step(int tick) override {
        for (const Command& command :
             std::ranges::equal_range(round_.script, tick - 1, {}, tick_of))
            feed(command.action, command.down);
        scene_->tick();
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

    const SceneSaving& saving_;
    const Round& round_;
    std::set<Action> held_;
    std::size_t effects_ = 0;
    Scheduler scheduler_;
    Transcript transcript_{scheduler_};
    Saves saves_{scheduler_, Saves::by_hand};
    std::unique_ptr<Scene> scene_;
};

void check_tours(const testkit::SaveTestOptions& options) {
    const std::string name = GENERATE("garden", "knight", "arena", "heroine", "keep");
    CAPTURE(name);
    const SceneEntry& entry = *parse({name}).scene;
    std::string printed;
    for (const Round& round : rounds_of(entry)) {
        const auto failure = testkit::save_test(
            [&] { return std::make_unique<TouredGame>(entry, round); }, round.ticks, options);
        CHECK((failure ? to_string(*failure) : "passed") == "passed");

        TouredGame game{entry, round};
        for (int tick = 1; tick <= round.ticks; ++tick)
            game.step(tick);
        game.effects();
        printed += game.printed;
    }
    CHECK(printed == run({name})); // so it was the tour that was tested
}

} // namespace

TEST_CASE("every tour but the swarm's passes save_test") {
    // An unoptimised build takes too long to save and load at every tick.
    check_tours({.run_on = 3, .every = OPTIMISED ? 1 : 59});
}

// It takes minutes, so it runs only when it is named: demo_marks_test "[long]".
TEST_CASE("every tour goes on alike for two seconds from a save at every tick", "[.long]") {
    check_tours({.run_on = 2 * tour_fps});
}
