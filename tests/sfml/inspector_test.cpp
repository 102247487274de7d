// What the inspector lays out. Drawing it needs a display, so the demo's window test does that.

#include "history.hpp"
#include "panel.hpp"
#include "support/catch.hpp"
#include "timeline.hpp"

#include <costate/costate.hpp>
#include <costate/rewind.hpp>

#include <algorithm>
#include <string>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;

namespace {

using Rows = std::vector<std::string>;

State resting() {
    co_await never();
}

State aiming() {
    co_await never();
}

State walking() {
    co_await 1s;
    co_yield resting();
}

State passing() {
    co_yield walking();
}

State fighting() {
    co_await race(all(passing(), aiming()), 3s);
    co_yield resting();
}

State napping(Duration length) {
    co_await length;
    co_yield aiming();
}

State twins() {
    co_await all(napping(1s), napping(2s));
}

State startled() {
    co_await next_frame();
    co_yield aiming();
}

/// Each stay of `state` as "lane state begin-end", without the first `lost` transitions.
Rows stays_since(Duration since, std::size_t lost = 0, State state = fighting()) {
    Scheduler scheduler;
    std::vector<Transition> history;
    const Watch watch = scheduler.observe([&](const Transition& each) { history.push_back(each); });
    const Machine machine = scheduler.spawn(std::move(state));
    scheduler.tick(5s);

    Rows rows;
    for (const auto& stay : sfml::detail::lay_out(std::span{history}.subspan(lost), since))
        rows.push_back(std::to_string(stay.lane) + ' ' + std::string(stay.state) + ' ' +
                       std::to_string(stay.begin / 1s) + '-' +
                       (stay.end == Duration::max() ? "" : std::to_string(stay.end / 1s)));
    return rows;
}

} // namespace

TEST_CASE("the timeline puts parents above children, and parallel states in lanes of their own") {
    CHECK(stays_since(0s) ==
          Rows{"0 fighting 0-3", "0 resting 3-", "1 walking 0-1", "1 resting 1-3", "2 aiming 0-3"});
}

TEST_CASE("the timeline leaves out what ended before it begins") {
    CHECK(stays_since(3s) == Rows{"0 resting 3-"});
}

TEST_CASE("a state whose start has left the history fills the timeline up to its end") {
    CHECK(stays_since(2s, 1) ==
          Rows{"0 fighting 2-3", "0 resting 3-", "1 resting 1-3", "2 aiming 0-3"});
}

TEST_CASE("each region keeps its lane, though another is in a state of the same name") {
    CHECK(stays_since(0s, 0, twins()) ==
          Rows{"0 twins 0-", "1 napping 0-1", "1 aiming 1-", "2 napping 0-2", "2 aiming 2-"});
}

TEST_CASE("the timeline lays out a full history of many regions and short stays") {
    constexpr int regions = 5000;
    constexpr int steps = 10;
    std::vector<Transition> history;
    for (int step = 0; step < steps; ++step) {
        for (int region = 0; region < regions; ++region) {
            Transition& transition = history.emplace_back();
            transition.at = step * 1ms;
            transition.from = step == 0 ? "" : "pacing";
            transition.to = "pacing";
            transition.region = region;
        }
    }
    const auto stays = sfml::detail::lay_out(history, 0s);
    CHECK(stays.size() == history.size());
    CHECK(std::ranges::all_of(stays, [](const auto& stay) { return stay.lane == stay.region; }));
}

TEST_CASE("the history forgets what a rewind undoes, even at the time of the snapshot") {
    Scheduler scheduler;
    Rewind rewind{scheduler};
    const sfml::detail::History history{scheduler};
    auto& machine = rewind.make<Machine>();
    const auto entered = [&] {
        Rows states;
        for (const Transition& transition : history.of(machine))
            states.emplace_back(transition.to);
        return states;
    };
    machine = scheduler.spawn(startled);
    const Snapshot before = rewind.snapshot();
    scheduler.tick(1s);
    CHECK(entered() == Rows{"startled", "aiming"});
    rewind.restore(before);
    CHECK(entered() == Rows{"startled"});
    machine.go(resting);
    CHECK(entered() == Rows{"startled", "resting"});
}

TEST_CASE("the history keeps a name after its signal has gone, and a panel puts it on one line") {
    Scheduler scheduler;
    const sfml::detail::History history{scheduler};
    const Machine machine = scheduler.spawn([&]() -> State {
        Signal<> alarm{scheduler, "the\talarm\n警报"};
        alarm.send();
        co_await alarm;
        co_yield resting();
    });
    scheduler.tick(1s);
    const Signal<> in_its_place{scheduler, "a name of like size"};
    const std::vector<Transition> transitions = history.of(machine);
    REQUIRE(transitions.size() == 2);
    CHECK(sfml::detail::on_one_line(transitions.back().label) == "the alarm 警报");
}

TEST_CASE("a panel leaves out its text while the font is not loaded") {
    const sf::Font font;
    sfml::detail::Panel panel{font};
    CHECK(panel.text(10, 100, 0, "walking", sf::Color::White) == 10);
    CHECK(panel.text_before(100, 0, "walking", sf::Color::White) == 100);
}
