// Plays machines with awkward names, and prints the trace in the format that is asked for.

#include <costate/costate.hpp>
#include <costate/inspect.hpp>

#include <cstdio>
#include <string_view>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;

namespace {

State rest() {
    co_await 1s;
}

State work() {
    co_await 500ms;
    co_yield rest();
}

State shift() {
    const int half = 500;
    const auto shown = show("half", half);
    co_await all(work(), work());
    co_yield rest();
}

State hear(Signal<>& signal) {
    co_await signal;
}

} // namespace

/// Where the debugger stops.
void look_at() {}

int main(int argc, char** argv) {
    Scheduler scheduler;
    const Trace trace{scheduler};
    std::vector<Machine> machines;
    for (const char* name : {"say \"hi\" \\N", "[a] {b} <c> &amp; %% d;", "two\nlines", "捕蝇草",
                             "direction TB", "_bad \xff byte_"})
        machines.push_back(scheduler.spawn(name, shift));
    scheduler.tick(750ms);
    const Machine& machine = machines.front();
    [[maybe_unused]] const void* frame = inspect(machine).tree.front().frame;
    look_at();
    Signal<> signal{scheduler, "a \"label\" \\E [x] {y} <z> &lt; 标签 \xff\nand more"};
    machines.push_back(scheduler.spawn(hear(signal)));
    signal.send();
    scheduler.tick(5s);

    const std::string_view format = argc > 1 ? argv[1] : "";
    const auto write = format == "dot" ? to_dot : format == "json" ? to_chrome_trace : to_mermaid;
    return std::fputs(write(trace).c_str(), stdout) < 0 ? 1 : 0;
}
