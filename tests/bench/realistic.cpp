// Sets states as a game writes them beside the State pattern, in crowds of a game's size.

#include "realistic.hpp"
#include "characters.hpp"
#include "session.hpp"
#include "trial.hpp"

#include <fmt/format.h>

#include <array>

namespace bench {
namespace {

constexpr std::array<std::size_t, 2> crowd_sizes{2'000, 20'000};
/// Machines times ticks, in one repetition.
constexpr std::size_t steps = 400'000;

struct Row {
    const char* name;
    int warm_up_ticks;
    RealisticCrowdMaker* ours;
    RealisticCrowdMaker* yardstick;
};

constexpr std::array rows{
    Row{"guard", 600, costate_guards, virtual_guards},
    Row{"nested", 600, costate_nested_guards, virtual_nested_guards},
    Row{"knight", 300, costate_knights, virtual_knights},
    Row{"heroine", 300, costate_heroines, virtual_heroines},
    Row{"tween", 200, costate_sliders, virtual_sliders},
    Row{"slowed", 20, costate_slowed_movers, virtual_slowed_movers},
    Row{"grouped", 20, costate_grouped_movers, virtual_slowed_movers},
    Row{"flip", 20, costate_flippers, crowd_for<virtual_crowd, Workload::churn>},
    Row{"signal", 20, crowd_for<costate_crowd, Workload::signal>,
        crowd_for<virtual_crowd, Workload::signal>},
    Row{"spawn", 3, crowd_for<costate_crowd, Workload::spawn>,
        crowd_for<virtual_crowd, Workload::spawn>},
    Row{"spawn_state", 3, costate_state_spawners, crowd_for<virtual_crowd, Workload::spawn>},
};

} // namespace

void add_realistic(Session& session) {
    for (const Row& row : rows) {
        for (const std::size_t size : crowd_sizes)
            add_trials(session, row.name, {size, row.warm_up_ticks, static_cast<int>(steps / size)},
                       {{fmt::format("{}/costate", size), row.ours},
                        {fmt::format("{}/virtual", size), row.yardstick}});
    }
}

void print_realistic(const Session& session) {
    Table table{{"workload", "agents", "virtual, ns", "costate, ns", "ratio", "% of 16 ms"}};
    for (const std::size_t size : crowd_sizes) {
        for (const Row& row : rows) {
            const auto ours = session.time(fmt::format("{}/{}/costate", row.name, size));
            const auto yardstick = session.time(fmt::format("{}/{}/virtual", row.name, size));
            const auto count = static_cast<double>(size);
            if (ours || yardstick)
                table.push_back({row.name, std::to_string(size), ratio(yardstick, count),
                                 ratio(ours, count), ratio(ours, yardstick),
                                 ratio(ours, 16e6 / 100)});
        }
    }
    print_table("A game's crowd: CPU time per agent and tick, beside the virtual State pattern",
                table);
}

} // namespace bench
