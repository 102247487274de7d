// What costate::rewind_check costs. A program of its own, since that replaces `new` and `delete`.

#include "rewound_garden.hpp"
#include "session.hpp"

#include <costate/rewind.hpp>

#include <fmt/format.h>

#include <dlfcn.h>

#include <array>
#include <optional>
#include <thread>

namespace bench {
namespace {

using namespace costate;

constexpr std::array<std::size_t, 2> crowds{1'000, 100'000};

void take_snapshots(benchmark::State& state, std::size_t count, bool is_checked) {
    Scheduler scheduler;
    Rewind rewind = is_checked ? Rewind{scheduler} : Rewind{scheduler, Rewind::unchecked};
    rewind.make<RewoundGarden>(scheduler, rewind.resource(), World{count});
    for (int tick = 0; tick < 60; ++tick)
        scheduler.tick(frame_time);
    Snapshot snapshot = rewind.snapshot();
    for ([[maybe_unused]] auto iteration : state) {
        rewind.snapshot(snapshot);
        benchmark::ClobberMemory();
    }
}

struct Operators {
    void* (*allocate)(std::size_t);
    void (*release)(void*);
};

constexpr Operators checked_operators{operator new, operator delete };

/// Those of the standard library, which this program's have replaced.
Operators standard_operators() {
    const char* new_name = sizeof(std::size_t) > 4 ? "_Znwm" : "_Znwj";
    return {reinterpret_cast<void* (*)(std::size_t)>(dlsym(RTLD_NEXT, new_name)),
            reinterpret_cast<void (*)(void*)>(dlsym(RTLD_NEXT, "_ZdlPv"))};
}

constexpr std::size_t pairs_in_frame = 1'000;

/// Keeps 64 blocks of 16 to 112 bytes, and replaces the oldest.
class Churn {
public:
    explicit Churn(Operators operators) : operators_(operators) {}
    Churn(const Churn&) = delete;
    Churn& operator=(const Churn&) = delete;
    ~Churn() {
        for (void* block : blocks_)
            operators_.release(block);
    }

    void play_frame() {
        // Both contenders are called through pointers.
        benchmark::DoNotOptimize(operators_);
        for (std::size_t pair = 0; pair < pairs_in_frame; ++pair) {
            void*& block = blocks_[pair % blocks_.size()];
            operators_.release(block);
            block = operators_.allocate(16 * (1 + (pair % 7)));
        }
    }

private:
    Operators operators_;
    std::array<void*, 64> blocks_{};
};

struct Setting {
    const char* name;
    const char* title;
    bool has_rewind = false;
    bool takes_snapshots = false;
    bool has_second_thread = false;
};

constexpr std::array settings{
    Setting{"alone", "no Rewind"},
    Setting{"threads", "no Rewind, two threads", false, false, true},
    Setting{"snapshots", "a snapshot after each 1,000", true, true},
    Setting{"idle", "a Rewind that takes no snapshots", true},
};

void churn(benchmark::State& state, const Setting& setting, bool is_checked) {
    const Operators operators = is_checked ? checked_operators : standard_operators();
    Scheduler scheduler;
    std::optional<Rewind> rewind;
    if (is_checked && setting.has_rewind)
        rewind.emplace(scheduler);
    std::jthread second;
    if (setting.has_second_thread) {
        second = std::jthread{[operators](const std::stop_token& stop) {
            for (Churn other{operators}; !stop.stop_requested();)
                other.play_frame();
        }};
    }

    // Blocks are freed in the snapshot, so its time counts.
    Snapshot snapshot;
    Churn blocks{operators};
    const auto play = [&] {
        blocks.play_frame();
        if (rewind && setting.takes_snapshots)
            rewind->snapshot(snapshot);
    };
    for (int frame = 0; frame < 300; ++frame)
        play();
    for ([[maybe_unused]] auto iteration : state)
        play();
}

void add_all(Session& session) {
    for (const bool is_checked : {false, true}) {
        const char* contender = is_checked ? "checked" : "plain";
        for (const std::size_t count : crowds) {
            session.add("snapshot", fmt::format("{}/{}", count, contender),
                        static_cast<int>(500'000 / count),
                        [=](benchmark::State& state) { take_snapshots(state, count, is_checked); });
        }
        for (const Setting& setting : settings) {
            session.add(
                "new", fmt::format("{}/{}", setting.name, contender), 1'000,
                [=](benchmark::State& state) { churn(state, setting, is_checked); }, 31);
        }
    }
}

void print_all(const Session& session) {
    const auto add_row = [&](Table& table, const std::string& title, const std::string& name,
                             double unit) {
        const auto plain = session.time(name + "/plain");
        const auto checked = session.time(name + "/checked");
        if (plain && checked)
            table.push_back(
                {title, ratio(plain, unit), ratio(checked, unit), ratio(checked, plain)});
    };
    Table snapshots{{"machines", "unchecked, us", "checked, us", "ratio"}};
    for (const std::size_t count : crowds)
        add_row(snapshots, std::to_string(count), fmt::format("snapshot/{}", count), 1000);
    print_table("A snapshot", snapshots);

    Table pairs{{"with", "standard, ns", "checked, ns", "ratio"}};
    for (const Setting& setting : settings)
        add_row(pairs, setting.title, fmt::format("new/{}", setting.name), pairs_in_frame);
    print_table("One new and one delete", pairs);
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    std::string interleave = "--benchmark_enable_random_interleaving=true";
    std::vector<char*> arguments(argv, argv + argc + 1);
    arguments.insert(arguments.begin() + 1, interleave.data());
    int count = argc + 1;
    benchmark::Initialize(&count, arguments.data());
    if (benchmark::ReportUnrecognizedArguments(count, arguments.data()))
        return 1;

    bench::Session session{{}};
    bench::add_all(session);
    benchmark::RunSpecifiedBenchmarks(&session);
    bench::print_all(session);
}
