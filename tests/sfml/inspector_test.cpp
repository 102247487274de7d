// What the inspector lays out. Drawing it needs a display, so the demo's window test does that.

#include "support/catch.hpp"
#include "timeline.hpp"

#include <costate/costate.hpp>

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

/// Each stay of `fighting` as "lane state begin-end", without the first `lost` transitions.
Rows stays_since(Duration since, std::size_t lost = 0) {
    Scheduler scheduler;
    std::vector<Transition> history;
    const Watch watch = scheduler.observe([&](const Transition& each) { history.push_back(each); });
    const Machine machine = scheduler.spawn(fighting());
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
          Rows{"0 fighting 0-3", "0 resting 3-", "1 aiming 0-3", "2 walking 0-1", "2 resting 1-3"});
}

TEST_CASE("the timeline leaves out what ended before it begins") {
    CHECK(stays_since(3s) == Rows{"0 resting 3-"});
}

TEST_CASE("a state whose start has left the history fills the timeline up to its end") {
    CHECK(stays_since(2s, 1) ==
          Rows{"0 fighting 2-3", "0 resting 3-", "1 aiming 0-3", "2 resting 1-3"});
}
