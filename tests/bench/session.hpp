#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

/// One run of the program: registers the measurements that were asked for, and keeps their samples.
class Session final : public benchmark::BenchmarkReporter {
public:
    struct Options {
        /// The groups to run; all of them if empty.
        std::set<std::string> groups;
        /// Whether to run Boost.MSM, LuaJIT and the switch too.
        bool all_rivals = false;
        /// Whether to report the fastest repetition, and not the median.
        bool fastest = false;
        /// The path of this program.
        std::string program;
        /// If it is not empty, the one crowd to run for callgrind, in place of all measurements.
        std::string counted;
    };

    explicit Session(Options options);

    [[nodiscard]] const Options& options() const { return options_; }

    /// Registers `body` as "group/variant", if its group was asked for. Google Benchmark calls it
    /// once for each repetition, in random order among all the others.
    void add(const std::string& group, const std::string& variant, int iterations,
             std::function<void(benchmark::State&)> body, int repetitions = 15);

    /// Throws if a group that was asked for does not exist.
    void check_groups() const;

    /// The CPU time of the calling thread for one iteration, in nanoseconds, if it was run.
    [[nodiscard]] std::optional<double> time(const std::string& name) const;

    /// A counter that the measurement set, if it was run.
    [[nodiscard]] std::optional<double> counter(const std::string& name,
                                                const std::string& counter) const;

    bool ReportContext(const Context& context) override;
    void ReportRuns(const std::vector<Run>& runs) override;

private:
    Options options_;
    std::set<std::string> known_groups_;
    std::map<std::string, std::vector<double>> samples_;
};

/// A body for `Session::add` that makes a `Fixture` when it first runs, and calls its `repeat`
/// for every repetition.
template <class Fixture, class... Args>
auto repeating(const Args&... args) {
    return [fixture = std::shared_ptr<Fixture>{}, args...](benchmark::State& state) mutable {
        if (!fixture)
            fixture = std::make_shared<Fixture>(args...);
        fixture->repeat(state);
    };
}

/// Rows of cells. The first row is the header.
using Table = std::vector<std::vector<std::string>>;

/// Prints `rows` as Markdown, unless there is only the header.
void print_table(const std::string& title, const Table& rows);

/// `value` to about three digits.
std::string rounded(double value);

/// `part / whole` to about three digits, or a dash if either was not measured.
std::string ratio(std::optional<double> part, std::optional<double> whole);

// Each subject registers its measurements, and later prints its tables.
void add_realistic(Session& session);
void print_realistic(const Session& session);
void add_instructions(Session& session);
void print_instructions(const Session& session);
void run_counted(std::string_view variant);
void add_waits(Session& session);
void print_waits(const Session& session);
void add_comparison(Session& session);
void print_comparison(const Session& session);
void add_scaling(Session& session);
void print_scaling(const Session& session);
void add_wide_all(Session& session);
void print_wide_all(const Session& session);
void add_holds(Session& session);
void print_holds(const Session& session);
void add_roster(Session& session);
void print_roster(const Session& session);
void add_sync(Session& session);
void print_sync(const Session& session);
void add_stalls(Session& session);
void print_stalls(const Session& session);
void add_memory(Session& session);
void print_memory(const Session& session);
void add_threads(Session& session);
void print_threads(const Session& session);
void add_compile_time(Session& session);
void print_compile_time(const Session& session);
void add_saves(Session& session);
void print_saves(const Session& session);
void add_debugger(Session& session);
void print_debugger(const Session& session);
void add_rewind(Session& session);
void print_rewind(const Session& session);

} // namespace bench
