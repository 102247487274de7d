// Counts instructions, which unlike times do not depend on what else the computer is doing. The
// program runs itself under callgrind, once for each count.

#include "characters.hpp"
#include "session.hpp"

#include <fmt/format.h>

#include <unistd.h>
#include <valgrind/callgrind.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace bench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t crowd_size = 600;
constexpr std::array contenders{"virtual", "bare", "costate"};

struct Row {
    const char* name;
    int warm_up_ticks;
    int ticks;
    /// For each of `contenders`. It may be null.
    std::array<RealisticCrowdMaker*, contenders.size()> makers;
};

template <Workload Work, RealisticCrowdMaker* Ours = crowd_for<costate_crowd, Work>>
constexpr std::array all_three{crowd_for<virtual_crowd, Work>, crowd_for<bare_crowd, Work>, Ours};

constexpr std::array rows{
    Row{"sleep", 300, 300, all_three<Workload::sleep>},
    Row{"guard", 600, 300, {virtual_guards, nullptr, costate_guards}},
    Row{"loop", 10, 30, all_three<Workload::loop>},
    Row{"signal", 10, 30, all_three<Workload::signal>},
    Row{"flip", 10, 30, all_three<Workload::churn, costate_flippers>},
    Row{"spawn", 10, 30, all_three<Workload::spawn>},
    Row{"heroine", 600, 512, {virtual_heroines, nullptr, costate_heroines}},
    Row{"knight", 600, 512, {virtual_knights, nullptr, costate_knights}},
};

std::string variant_of(const Row& row, std::size_t contender) {
    return fmt::format("{}/{}", row.name, contenders.at(contender));
}

/// The number that follows `label` in a file.
double number_after(const fs::path& path, std::string_view label) {
    std::ifstream file{path};
    double number = 0;
    for (std::string word; file >> word;) {
        if (word == label && file >> number)
            return number;
    }
    throw std::runtime_error(fmt::format("{} has no '{}'", path.string(), label));
}

void count(benchmark::State& state, const Session& session, const Row& row, std::size_t contender,
           std::optional<double>& checksum) {
    const fs::path profile = fs::temp_directory_path() / fmt::format("costate-bench-{}", getpid());
    const fs::path output = profile.string() + ".txt";
    const std::string command = fmt::format(
        "valgrind -q --tool=callgrind --instr-atstart=no --callgrind-out-file='{}' '{}' "
        "--count={} >'{}'",
        profile.string(), session.options().program, variant_of(row, contender), output.string());
    for ([[maybe_unused]] auto iteration : state) {
        // NOLINTNEXTLINE(bugprone-command-processor): it runs only this program.
        if (std::system(command.c_str()) != 0)
            throw std::runtime_error("this failed: " + command);
    }
    state.counters["each"] = number_after(profile, "totals:") / row.ticks / crowd_size;
    const double sum = number_after(output, "checksum");
    fs::remove(profile);
    fs::remove(output);
    if (std::exchange(checksum, sum).value_or(sum) != sum)
        throw std::runtime_error(fmt::format("the checksums of {} differ", row.name));
}

void run_counted(const Row& row, RealisticCrowdMaker& make) {
    World world{crowd_size};
    const auto crowd = make(world);
    const auto tick = [&](int ticks) {
        for (; ticks > 0; --ticks) {
            world.advance();
            crowd->tick();
        }
    };
    tick(row.warm_up_ticks);
    CALLGRIND_START_INSTRUMENTATION;
    tick(row.ticks);
    CALLGRIND_STOP_INSTRUMENTATION;
    fmt::print("checksum {}\n", world.checksum() + crowd->checksum());
}

} // namespace

void run_counted(std::string_view variant) {
    for (const Row& row : rows) {
        for (std::size_t contender = 0; contender < contenders.size(); ++contender) {
            if (row.makers.at(contender) && variant_of(row, contender) == variant)
                return run_counted(row, *row.makers.at(contender));
        }
    }
    throw std::runtime_error(fmt::format("there is no count '{}'; try knight/costate", variant));
}

void add_instructions(Session& session) {
    for (const Row& row : rows) {
        const auto checksum = std::make_shared<std::optional<double>>();
        for (std::size_t contender = 0; contender < contenders.size(); ++contender) {
            const auto body = [&session, &row, contender, checksum](benchmark::State& state) {
                count(state, session, row, contender, *checksum);
            };
            if (row.makers.at(contender))
                session.add("instructions", variant_of(row, contender), 1, body, 1);
        }
    }
}

void print_instructions(const Session& session) {
    Table table{{"workload", "virtual", "coroutines with no features", "costate"}};
    for (const Row& row : rows) {
        std::vector<std::string> cells{row.name};
        bool was_run = false;
        for (std::size_t contender = 0; contender < contenders.size(); ++contender) {
            const auto each = session.counter("instructions/" + variant_of(row, contender), "each");
            was_run = was_run || each;
            cells.push_back(ratio(each, 1));
        }
        if (was_run)
            table.push_back(cells);
    }
    print_table("Instructions per agent and tick, among 600", table);
}

} // namespace bench
