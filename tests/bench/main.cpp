#include "session.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <exception>
#include <span>
#include <stdexcept>
#include <string_view>

namespace {

void print_help() {
    fmt::print(R"(usage: costate-bench [measurement...] [--rivals] [--fastest] [--benchmark_...]

Prints Markdown tables. With no measurement named it runs all of them, with all rivals.

Beside the virtual State pattern:
  guard nested tween slowed flip signal spawn       2,000 and 20,000 agents
  grouped                                           the same as slowed, through a TimeGroup
  spawn_state                                       the same as spawn(fn(args)), from the heap
  knight heroine                                    the demo's characters, in the same numbers
  waits                                             1 to 8 polled waits at depths 1 to 6
  sleep garden move loop churn hero signal spawn    100,000 agents
  instructions                                      counts by callgrind, for 600 agents

Other costs:
  all       one `all` of 1,000 to 100,000 tasks with distinct deadlines, ticked and skipped
  holds     1,000 to 100,000 holds on one group
  roster    a loop over a Roster of 100,000, beside one over a std::deque
  sync      10 and 100,000 machines that wait on a mailbox, a semaphore or a property
  stalls    the worst tick while bullets come and go among 1,000,000 sleepers
  saves     recording with a Saves; saving and loading 10,000 and 100,000 flytraps
  debugger  its frame and its cost to a transition, with 200 and 20,000 machines
  observer idle scaling memory threads compile rewind

`./dev bench heap-check` runs another program, which measures costate::rewind_check.

  --rivals     also run the switch, Boost.MSM and LuaJIT on the workloads of 100,000 agents
  --fastest    report the fastest repetition, not the median; steadier on a busy machine
  --count=knight/costate   run one crowd of `instructions`, for callgrind --instr-atstart=no

Google Benchmark's flags work too. --benchmark_list_tests names every measurement, and a filter
picks some, such as one contender to profile:
  --benchmark_filter=guard/2000/costate    --benchmark_filter=sleep/costate
  --benchmark_filter=waits/5/depth3/costate
A minus sign leaves some out: --benchmark_filter=-all/100000
)");
}

bench::Session::Options parse(std::span<char*> arguments) {
    constexpr std::string_view count = "--count=";
    bench::Session::Options options;
    options.program = arguments.front();
    for (const std::string_view argument : arguments.subspan(1)) {
        if (argument == "--rivals")
            options.all_rivals = true;
        else if (argument == "--fastest")
            options.fastest = true;
        else if (argument.starts_with(count))
            options.counted = argument.substr(count.size());
        else if (argument.starts_with('-'))
            throw std::runtime_error(fmt::format("unknown option '{}'; see --help", argument));
        else
            options.groups.emplace(argument);
    }
    options.all_rivals = options.all_rivals || options.groups.empty();
    return options;
}

void run(bench::Session& session) {
    bench::add_realistic(session);
    bench::add_instructions(session);
    bench::add_waits(session);
    bench::add_comparison(session);
    bench::add_scaling(session);
    bench::add_wide_all(session);
    bench::add_holds(session);
    bench::add_roster(session);
    bench::add_sync(session);
    bench::add_stalls(session);
    bench::add_memory(session);
    bench::add_threads(session);
    bench::add_compile_time(session);
    bench::add_saves(session);
    bench::add_debugger(session);
    bench::add_rewind(session);
    session.check_groups();

    benchmark::RunSpecifiedBenchmarks(&session);

    bench::print_realistic(session);
    bench::print_instructions(session);
    bench::print_waits(session);
    bench::print_comparison(session);
    bench::print_scaling(session);
    bench::print_wide_all(session);
    bench::print_holds(session);
    bench::print_roster(session);
    bench::print_sync(session);
    bench::print_stalls(session);
    bench::print_memory(session);
    bench::print_threads(session);
    bench::print_compile_time(session);
    bench::print_saves(session);
    bench::print_debugger(session);
    bench::print_rewind(session);
}

} // namespace

int main(int argc, char** argv) {
    // Interleaved, a slow spell of the machine falls on every contender alike.
    std::string interleave = "--benchmark_enable_random_interleaving=true";
    std::vector<char*> arguments(argv, argv + argc);
    arguments.insert(arguments.begin() + 1, interleave.data());
    int count = argc + 1;
    arguments.push_back(nullptr);
    benchmark::Initialize(&count, arguments.data(), print_help);

    try {
        bench::Session session{parse({arguments.data(), arguments.data() + count})};
        if (session.options().counted.empty())
            run(session);
        else
            bench::run_counted(session.options().counted);
    } catch (const std::exception& error) {
        fmt::print(stderr, "costate-bench: {}\n", error.what());
        return 1;
    }
}
