#include "desk.hpp"

#include <costate/costate.hpp>
#include <costate/saves.hpp>

namespace loading {

using namespace costate;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;

struct Track {
    void fields(auto& f) {
        f("runner", runner);
        f("metres", metres);
    }

    Scheduler scheduler;
    int metres = 0;
    Machine runner{scheduler, "runner"};
};

State panting() {
    co_await never();
}

State lapping(Track& track) {
    const auto far = show("metres", track.metres);
    int laps = 0;
    const auto shown = show("laps", laps);
    for (; laps < 3; ++laps) {
        co_await 1s;
        track.metres += 400;
    }
    co_yield panting();
}

TEST_CASE("the debugger follows a load, into the same game or another") {
    Track track;
    Track second;
    Saves saves{track.scheduler, track};
    Saves second_saves{second.scheduler, second};
    saves.states<lapping, panting>();
    second_saves.states<lapping, panting>();
    imgui::Debugger debugger{track.scheduler};
    Desk desk{debugger};
    track.runner.go(lapping, track);
    track.scheduler.tick(1500ms);
    const nlohmann::json doc = saves.save().doc;
    track.scheduler.tick(2s);
    CHECK_THAT(desk.look(), ContainsSubstring("lapping > panting"));

    debugger.break_on("lapping");
    const bool is_in_place = GENERATE(true, false);
    (is_in_place ? saves : second_saves).load(doc);
    Track& loaded = is_in_place ? track : second;
    if (!is_in_place)
        debugger.watch(second.scheduler);
    CHECK(debugger.may_tick());
    CHECK(debugger.picked() == loaded.runner.id());
    CHECK_THAT(desk.look(), ContainsSubstring("|metres = 400|laps = 1|after 1 s|0.50 s left|") &&
                                !ContainsSubstring("lapping > panting") &&
                                !ContainsSubstring("ends") && !ContainsSubstring("stopped"));
    loaded.scheduler.tick(2s);
    desk.click("Earlier");
    desk.click({desk.find("|3.000 s|").x - 300, desk.find("|3.000 s|").y});
    CHECK_THAT(desk.look(), ContainsSubstring("lapping left at 3.000 s for panting: after 1 s"));
}

} // namespace loading
