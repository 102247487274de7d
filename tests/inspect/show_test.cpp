#include "support/catch.hpp"

#include <costate/costate.hpp>
#include <costate/inspect.hpp>
#include <costate/rewind.hpp>

#include <stdexcept>
#include <string>

using namespace costate;
using namespace std::chrono_literals;

namespace {

/// The live tree without its files and lines.
std::string outline(const Machine& machine) {
    std::string text;
    for (const Activity& row : inspect(machine).tree) {
        text += fmt::format("{}{} {}", text.empty() ? "" : ", ", row.depth, row.name);
        if (row.kind == Activity::Kind::value)
            text += fmt::format("={}{}", row.detail, row.frozen ? " (frozen)" : "");
    }
    return text;
}

Task<> lap(const int& laps) {
    const auto shown = show("next", [&] { return laps + 1; });
    co_await 1s;
}

State running_laps() {
    {
        int laps = 0;
        const auto shown = show("laps", laps);
        const auto with_no_text = on_cancel([] {});
        for (; laps < 2; ++laps)
            co_await lap(laps);
    }
    co_await never();
}

State tripping() {
    co_await 1s;
}

} // namespace

TEST_CASE("a shown value is under its state or task for as long as it lives") {
    Scheduler scheduler;
    Rewind rewind{scheduler, Rewind::unchecked};
    auto& machine = rewind.make<Machine>(scheduler.spawn(running_laps));
    const Snapshot start = rewind.snapshot();
    scheduler.tick(1s);
    CHECK(outline(machine) == "0 running_laps, 1 laps=1, 1 lap, 2 next=2, 2 after");
    machine.push(tripping);
    CHECK(outline(machine) == "0 tripping, 1 after, 0 running_laps, 1 laps=1 (frozen), 1 lap, "
                              "2 next=2 (frozen), 2 after");
    scheduler.tick(2s);
    CHECK(outline(machine) == "0 running_laps, 1 never");
    rewind.restore(start);
    CHECK(outline(machine) == "0 running_laps, 1 laps=0, 1 lap, 2 next=1, 2 after");
}

TEST_CASE("a shown value takes one line, even if it throws or is its own machine") {
    Scheduler scheduler;
    Machine machine{scheduler, "mirror"};
    machine.go([&]() -> State {
        const std::string words = "two\nlines {}";
        const auto text = show("text", words);
        const auto bad = show("bad", []() -> int { throw std::runtime_error{"no target"}; });
        const auto self = show("self", machine);
        co_await never();
    });
    CHECK_THAT(
        to_string(machine),
        Catch::Matchers::ContainsSubstring(
            " s\n    text = two lines {}\n    bad = (threw: no target)\n    self = mirror ") &&
            Catch::Matchers::EndsWith("self = ...     never\n    never"));
}

TEST_CASE("show is refused outside a state") {
    const int laps = 0;
    CHECK_THROWS_WITH((void)show("laps", laps),
                      Catch::Matchers::ContainsSubstring("show was called outside the body"));
}
