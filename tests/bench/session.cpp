#include "session.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <utility>

namespace bench {

Session::Session(Options options) : options_(std::move(options)) {}

void Session::add(const std::string& group, const std::string& variant, int iterations,
                  std::function<void(benchmark::State&)> body, int repetitions) {
    known_groups_.insert(group);
    if (!options_.groups.empty() && !options_.groups.contains(group))
        return;
    benchmark::RegisterBenchmark((group + "/" + variant).c_str(), std::move(body))
        ->Iterations(iterations)
        ->Repetitions(repetitions)
        ->Unit(benchmark::kNanosecond);
}

void Session::check_groups() const {
    for (const std::string& group : options_.groups) {
        if (!known_groups_.contains(group))
            throw std::runtime_error(fmt::format("there is no measurement '{}'; choose from {}",
                                                 group, fmt::join(known_groups_, ", ")));
    }
}

std::optional<double> Session::time(const std::string& name) const {
    const auto found = samples_.find(name);
    if (found == samples_.end())
        return std::nullopt;
    std::vector<double> samples = found->second;
    std::ranges::sort(samples);
    return samples[options_.fastest ? 0 : samples.size() / 2];
}

std::optional<double> Session::counter(const std::string& name, const std::string& counter) const {
    return time(name + ":" + counter);
}

bool Session::ReportContext(const Context& context) {
    fmt::print("{}, {} cores at {:.0f} MHz. Each time is the {} of interleaved repetitions.\n",
               COSTATE_BENCH_COMPILER, context.cpu_info.num_cpus,
               context.cpu_info.cycles_per_second / 1e6, options_.fastest ? "least" : "median");
    std::fflush(stdout);
    return true;
}

void Session::ReportRuns(const std::vector<Run>& runs) {
    for (const Run& run : runs) {
        if (run.run_type != Run::RT_Iteration)
            continue;
        const std::string& name = run.run_name.function_name;
        samples_[name].push_back(run.GetAdjustedCPUTime());
        for (const auto& [counter, value] : run.counters)
            samples_[fmt::format("{}:{}", name, counter)].push_back(value);
    }
}

void print_table(const std::string& title, const Table& rows) {
    if (rows.size() < 2)
        return;
    std::vector<std::size_t> widths(rows.front().size());
    for (const auto& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    }
    fmt::print("\n{}\n\n", title);
    for (const auto& row : rows) {
        fmt::print("| {:<{}} |", row.front(), widths.front());
        for (std::size_t column = 1; column < row.size(); ++column)
            fmt::print(" {:>{}} |", row[column], widths[column]);
        if (&row == &rows.front()) {
            fmt::print("\n|{:-<{}}|", "", widths.front() + 2);
            for (std::size_t column = 1; column < row.size(); ++column)
                fmt::print("{:->{}}|", ":", widths[column] + 2);
        }
        fmt::print("\n");
    }
}

std::string rounded(double value) {
    const int decimals = static_cast<int>(value < 100) + static_cast<int>(value < 10);
    return fmt::format("{:.{}f}", value, decimals);
}

std::string ratio(std::optional<double> part, std::optional<double> whole) {
    return part && whole ? rounded(*part / *whole) : "-";
}

} // namespace bench
