// The history and the rows that the SFML panel and the debugger share.

#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/detail/debug/machine_list.hpp>
#include <costate/detail/debug/wording.hpp>
#include <costate/rewind.hpp>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

using namespace costate;
using namespace costate::detail::debug;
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
Rows stays_since(Duration since, std::ptrdiff_t lost = 0, State state = fighting()) {
    Scheduler scheduler;
    std::vector<Transition> history;
    const Watch watch = scheduler.observe([&](const Transition& each) { history.push_back(each); });
    const Machine machine = scheduler.spawn(std::move(state));
    scheduler.tick(5s);

    Rows rows;
    Past past;
    past.transitions.assign(history.begin() + lost, history.end());
    past.since = since;
    for (const Stay& stay : lay_out(past, since))
        rows.push_back(std::to_string(stay.lane) + ' ' + std::string(stay.state) + ' ' +
                       std::to_string(stay.begin / 1s) + '-' +
                       (stay.end == Duration::max() ? "" : std::to_string(stay.end / 1s)));
    return rows;
}

State pacing() {
    co_await on(1ms, pacing);
}

State failing() {
    co_await 1s;
    throw std::runtime_error{"broken"};
}

Rows changes(Journal& journal, std::uint64_t id) {
    Rows rows;
    for (const Transition& transition : journal.past(id).transitions)
        rows.push_back(change_of(transition));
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
    Past past;
    std::vector<Transition>& history = past.transitions;
    for (int step = 0; step < steps; ++step) {
        for (int region = 0; region < regions; ++region) {
            Transition& transition = history.emplace_back();
            transition.at = step * 1ms;
            transition.from = step == 0 ? "" : "pacing";
            transition.to = "pacing";
            transition.region = region;
        }
    }
    const auto stays = lay_out(past, 0s);
    CHECK(stays.size() == history.size());
    CHECK(std::ranges::all_of(stays, [](const auto& stay) { return stay.lane == stay.region; }));
}

TEST_CASE("the journal has only the past of the snapshot that was restored") {
    Scheduler scheduler;
    Rewind rewind{scheduler, Rewind::unchecked};
    Journal journal{scheduler};
    auto& machine = rewind.make<Machine>(scheduler.spawn(startled));
    journal.follow(GENERATE(0U, 1U));
    const Snapshot before = rewind.snapshot();
    scheduler.tick(1s);
    const Snapshot after = rewind.snapshot();
    rewind.restore(before);
    CHECK(changes(journal, 1) == Rows{"startled starts"});
    rewind.restore(after);
    CHECK(changes(journal, 1) == Rows{"startled starts", "startled > aiming"});

    rewind.restore(before);
    machine.go(resting);
    machine.stop();
    CHECK(changes(journal, 1) == Rows{"startled starts", "startled > resting", "resting ends"});
    // What came between the two snapshots has been played over.
    rewind.restore(after);
    CHECK(changes(journal, 1) == Rows{"startled starts"});
    CHECK(journal.ended().empty());
}

TEST_CASE("a crowd pushes out neither the followed machine's past nor a fault's") {
    Scheduler scheduler;
    scheduler.on_error([](const Fault&) {});
    Journal journal{scheduler};
    const Machine followed = scheduler.spawn(walking);
    const Machine other = scheduler.spawn(walking);
    scheduler.spawn("gun", failing).detach();
    journal.follow(followed.id());
    scheduler.tick(1s);
    const Machine busy = scheduler.spawn(pacing);
    for (std::size_t count = 0; count < Journal::capacity + 100; ++count)
        scheduler.tick(1ms);
    for (std::size_t count = 0; count < 2 * Journal::most_ends; ++count)
        (void)scheduler.spawn(resting);

    CHECK(changes(journal, followed.id()) == Rows{"walking starts", "walking > resting"});
    CHECK(changes(journal, 3) == Rows{"failing starts", "failing ends"});
    CHECK(journal.summary(3).error == "broken");
    CHECK(journal.ended().size() == Journal::most_ends);
    const Past of_busy = journal.past(busy.id());
    CHECK(of_busy.transitions.size() == Journal::most_of_one);
    CHECK(of_busy.since == scheduler.now() - 1s);
    // All that is left of the other is its state, from the oldest time that is known.
    const std::vector<Stay> stays = lay_out(journal.past(other.id()), 0s);
    REQUIRE(stays.size() == 1);
    CHECK(stays[0].state == "resting");
    CHECK(stays[0].begin == 1500ms);
}

TEST_CASE("the list catches up with a crowd a slice at a time, across gaps") {
    Scheduler scheduler;
    Journal journal{scheduler};
    MachineList list;
    list.refresh(journal, "rest");
    std::vector<Machine> machines;
    std::vector<std::uint64_t> left;
    while (machines.size() < 4000)
        machines.push_back(scheduler.spawn(resting));
    for (Machine& machine : machines) {
        if (machine.id() % 1000 < 250)
            left.push_back(machine.id());
        else
            machine = {};
    }
    if (GENERATE(false, true))
        scheduler.tick(1s);
    for (std::size_t slices = 1; slices <= 4; ++slices) {
        list.refresh(journal, "rest");
        CHECK(list.size() ==
              std::min(slices * MachineList::slice, left.size()) + Journal::most_ends);
    }
    std::vector<std::uint64_t> listed;
    while (listed.size() < left.size())
        listed.push_back(journal.summary(list[listed.size()]).id);
    CHECK(listed == left);
}

TEST_CASE("the journal keeps a name after its signal has gone, and a panel puts it on one line") {
    Scheduler scheduler;
    Journal journal{scheduler};
    const Machine machine = scheduler.spawn([&]() -> State {
        Signal<> alarm{scheduler, "the\talarm\n警报\xff"};
        alarm.send();
        co_await alarm;
        co_yield resting();
    });
    scheduler.tick(1s);
    const Signal<> in_its_place{scheduler, "a name of like size"};
    const Past past = journal.past(machine.id());
    REQUIRE(past.transitions.size() == 2);
    CHECK(printable(reason_for(past.transitions.back())) ==
          "signal \"the alarm 警报\xef\xbf\xbd\"");
}
