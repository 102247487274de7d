// Sets costate beside all its rivals, with 100,000 machines.

#include "crowd.hpp"
#include "session.hpp"
#include "trial.hpp"

#include <fmt/format.h>

#include <array>
#include <functional>
#include <span>

namespace bench {
namespace {

constexpr std::size_t crowd_size = 100'000;

struct Plan {
    Workload workload;
    int warm_up_ticks;
    int ticks;
    /// Lua moves an agent with doubles. All other work is whole numbers, and must agree exactly.
    double tolerance = 0;
};

constexpr std::array plans{
    Plan{Workload::sleep, 1200, 60},    Plan{Workload::garden, 1200, 60},
    Plan{Workload::move, 60, 60, 1e-6}, Plan{Workload::loop, 60, 20, 1e-6},
    Plan{Workload::churn, 60, 20},      Plan{Workload::hero, 600, 20},
    Plan{Workload::signal, 20, 10},     Plan{Workload::spawn, 3, 2},
};

struct Contender {
    const char* name;
    CrowdMaker* make;
};

constexpr Contender ours{"costate", costate_crowd};
constexpr Contender yardstick{"virtual", virtual_crowd};
constexpr std::array other_rivals{Contender{"switch", switch_crowd}, Contender{"msm", msm_crowd},
                                  Contender{"luajit", lua_crowd}};
constexpr std::array observer_variants{Contender{"never", costate_crowd},
                                       Contender{"removed", once_observed_costate_crowd},
                                       Contender{"attached", observed_costate_crowd}};
constexpr Plan observer_plan = plans[static_cast<std::size_t>(Workload::churn)];

void add_workload(Session& session, const std::string& group, const Plan& plan,
                  std::span<const Contender> contenders) {
    std::vector<Entrant> entrants;
    for (const Contender& contender : contenders)
        entrants.push_back({contender.name, std::bind_front(contender.make, plan.workload)});
    add_trials(session, group, {crowd_size, plan.warm_up_ticks, plan.ticks, plan.tolerance},
               entrants);
}

} // namespace

void add_comparison(Session& session) {
    std::vector contenders{ours, yardstick};
    if (session.options().all_rivals)
        contenders.insert(contenders.end(), other_rivals.begin(), other_rivals.end());
    for (const Plan& plan : plans)
        add_workload(session, name_of(plan.workload), plan, contenders);
    add_workload(session, "observer", observer_plan, observer_variants);
}

void print_comparison(const Session& session) {
    Table ratios{
        {"workload", "virtual, ns", "costate, ns", "costate", "switch", "Boost.MSM", "LuaJIT"}};
    for (const Plan& plan : plans) {
        const auto time = [&](const Contender& contender) {
            return session.time(fmt::format("{}/{}", name_of(plan.workload), contender.name));
        };
        if (!time(ours) && !time(yardstick))
            continue;
        ratios.push_back({name_of(plan.workload), ratio(time(yardstick), crowd_size),
                          ratio(time(ours), crowd_size), ratio(time(ours), time(yardstick))});
        for (const Contender& rival : other_rivals)
            ratios.back().push_back(ratio(time(rival), time(yardstick)));
    }
    print_table("100,000 machines: CPU time per machine and tick, then as a ratio to the virtual "
                "State pattern",
                ratios);

    Table observed{{"observer", "ns", "ratio"}};
    for (const Contender& variant : observer_variants) {
        if (const auto time = session.time(fmt::format("observer/{}", variant.name)))
            observed.push_back({variant.name, ratio(time, crowd_size),
                                ratio(time, session.time("observer/never"))});
    }
    print_table("What an observer adds to the churn workload", observed);
}

} // namespace bench
