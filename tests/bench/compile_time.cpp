// How long three states take to compile, beside the standard headers that costate.hpp needs.

#include "session.hpp"

#include <fmt/format.h>

#include <sys/resource.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace bench {
namespace {

namespace fs = std::filesystem;

constexpr std::array levels{"-O0", "-O2"};

/// Adds the standard headers that `header` includes, itself or through others of costate.
void find_standard_headers(const fs::path& header, std::set<fs::path>& seen,
                           std::set<std::string>& standard) {
    if (!seen.insert(fs::canonical(header)).second)
        return;
    const std::string directive = "#include ";
    std::ifstream file{header};
    for (std::string line; std::getline(file, line);) {
        if (!line.starts_with(directive))
            continue;
        const std::size_t start = directive.size() + 1;
        const std::string name = line.substr(start, line.find_first_of(">\"", start) - start);
        if (name.starts_with("costate/"))
            find_standard_headers(fs::path{COSTATE_BENCH_INCLUDE} / name, seen, standard);
        else if (name.ends_with(".hpp"))
            find_standard_headers(header.parent_path() / name, seen, standard);
        else if (name.find('.') == std::string::npos)
            standard.insert(name);
    }
}

std::string standard_headers_only() {
    std::set<fs::path> seen;
    std::set<std::string> standard;
    find_standard_headers(COSTATE_BENCH_INCLUDE "/costate/costate.hpp", seen, standard);
    std::string arguments = "-x c++ /dev/null";
    for (const std::string& name : standard)
        arguments += " -include " + name;
    return arguments;
}

double children_milliseconds() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return (static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3) +
           (static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3);
}

void compile(benchmark::State& state, const char* level, const std::string& input) {
    // In another folder, -include could take a file of the user's for a standard header.
    const std::string command =
        fmt::format("cd '{0}' && '{1}' -std=c++20 {2} -I. -c {3} -o /dev/null",
                    COSTATE_BENCH_INCLUDE, COSTATE_BENCH_CXX, level, input);
    const double before = children_milliseconds();
    for ([[maybe_unused]] auto iteration : state) {
        // NOLINTNEXTLINE(bugprone-command-processor): the build wrote the whole command.
        if (std::system(command.c_str()) != 0)
            throw std::runtime_error("this failed: " + command);
    }
    state.counters["ms"] = children_milliseconds() - before;
}

} // namespace

void add_compile_time(Session& session) {
    for (const char* level : levels) {
        const auto add = [&](const char* name, const std::string& input) {
            const auto body = [=](benchmark::State& state) { compile(state, level, input); };
            session.add("compile", fmt::format("{}/{}", name, level), 1, body, 7);
        };
        add("headers", standard_headers_only());
        add("states", "'" COSTATE_BENCH_THREE_STATES "'");
    }
}

void print_compile_time(const Session& session) {
    Table table{{"level", "standard headers, ms", "three states, ms", "ratio"}};
    for (const char* level : levels) {
        const auto headers = session.counter(fmt::format("compile/headers/{}", level), "ms");
        const auto states = session.counter(fmt::format("compile/states/{}", level), "ms");
        if (headers && states)
            table.push_back({level, rounded(*headers), rounded(*states), ratio(states, headers)});
    }
    print_table("The compiler's CPU time for a file that includes costate.hpp", table);
}

} // namespace bench
