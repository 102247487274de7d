// The host and its plugin link one shared costate.

#include "host.hpp"

#include <costate/inspect.hpp>

using namespace costate;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;

detail::TypeKey other_data();

namespace {

struct Data {};

detail::TypeKey local_type() {
    struct Local {};
    return detail::value_type<Local>.id;
}

State obeying(Input<Order>& input, Signal<int>& hit, std::vector<int>& heard) {
    const int damage = co_await hit;
    heard.push_back(damage);
    co_await input.pressed(Order::charge);
    heard.push_back(0);
}

} // namespace

TEST_CASE_METHOD(Host, "an exception in a plugin's state is an ordinary fault") {
    const Machine made_outside = scheduler.spawn(plugin->enemy());
    const Machine spawned_there = plugin->spawn(scheduler);
    scheduler.tick(1999ms);
    CHECK(faults.empty());
    scheduler.tick(1ms);
    CHECK(faults == std::vector<std::string>{"chasing: no path", "chasing: no path"});
}

TEST_CASE_METHOD(Host, "names and traces outlive the plugin of a machine that has stopped") {
    const Trace trace{scheduler};
    Machine machine = plugin->spawn(scheduler);
    scheduler.tick(1500ms);
    const bool by_a_fault = GENERATE(false, true);
    if (by_a_fault)
        scheduler.tick(1s);
    else
        machine.stop();
    const auto everything = [&] {
        return std::vector{to_string(scheduler), to_string(machine), to_string(trace),
                           to_mermaid(trace),    to_dot(trace),      to_chrome_trace(trace)};
    };
    const std::vector<std::string> before = everything();

    plugin.unload();
    CHECK(machine.name() == "lurking");
    CHECK(everything() == before);
    REQUIRE(trace.transitions().size() == 3);
    CHECK(trace.transitions()[1].from == "lurking");
    CHECK(trace.transitions()[1].to == "chasing");
    CHECK(trace.transitions()[1].file.ends_with("plugin.cpp"));
}

TEST_CASE_METHOD(Host, "an Input and a plain event outlive the plugin that made them") {
    std::vector<int> heard;
    std::optional<Input<Order>> input;
    Signal<int> hit{scheduler};
    plugin->make_input(input, scheduler);
    Machine machine = plugin->spawn(scheduler);
    machine.go(obeying(*input, hit, heard));
    plugin->send(hit, 7);

    plugin.unload();
    scheduler.tick(1s);
    CHECK(machine.name() == "lurking");
    CHECK_THAT(to_string(machine), ContainsSubstring("charge"));
    input->press(Order::charge);
    scheduler.tick(1s);
    CHECK(heard == std::vector{7, 0});
}

TEST_CASE_METHOD(Host, "a save knows a type in any module, and keeps those of one name apart") {
    struct Local {};
    CHECK(plugin->order == detail::value_type<Order>.id);
    CHECK(plugin->data != detail::value_type<Data>.id);
    CHECK(other_data() != detail::value_type<Data>.id);
    CHECK(local_type() != detail::value_type<Local>.id);
}
