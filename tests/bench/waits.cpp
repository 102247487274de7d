// How the cost of a machine grows with its polled waits and its depth.

#include "waits.hpp"
#include "session.hpp"
#include "trial.hpp"

#include <fmt/format.h>

#include <functional>

namespace bench {
namespace {

constexpr TrialPlan plan{.crowd_size = 2'000, .warm_up_ticks = 20, .ticks = 20};

std::string variant(Shape shape, const char* contender) {
    return fmt::format("{}/depth{}/{}", shape.waits, shape.depth, contender);
}

/// Prints a row for each number of waits of which anything was measured.
void print_grid(const std::string& title, const std::function<std::string(Shape)>& cell) {
    Table table{{"waits"}};
    for (std::size_t depth = 1; depth <= most_levels; ++depth)
        table.front().push_back(fmt::format("depth {}", depth));
    for (std::size_t waits = 1; waits <= most_waits; ++waits) {
        std::vector row{std::to_string(waits)};
        bool measured = false;
        for (std::size_t depth = 1; depth <= most_levels; ++depth)
            measured = row.emplace_back(cell({waits, depth})) != "-" || measured;
        if (measured)
            table.push_back(row);
    }
    print_table(title, table);
}

} // namespace

void add_waits(Session& session) {
    for (const Shape shape : shapes)
        add_trials(session, "waits", plan,
                   {{variant(shape, "costate"), std::bind_front(costate_waiters, shape)},
                    {variant(shape, "virtual"), std::bind_front(virtual_waiters, shape)}});
}

void print_waits(const Session& session) {
    const auto time = [&](Shape shape, const char* contender) {
        return session.time("waits/" + variant(shape, contender));
    };
    print_grid("2,000 machines with polled waits in nested states, as a ratio to the State pattern",
               [&](Shape shape) { return ratio(time(shape, "costate"), time(shape, "virtual")); });
    for (const char* contender : {"costate", "virtual"})
        print_grid(fmt::format("Polled waits in ns per machine and tick: {}", contender),
                   [&](Shape shape) { return ratio(time(shape, contender), plan.crowd_size); });
}

} // namespace bench
