// Sets costate beside its rivals, and checks that they all do the same work.

#include "crowd.hpp"
#include "session.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <stdexcept>

namespace bench {
namespace {

constexpr std::size_t crowd_size = 100'000;

struct Plan {
    Workload workload;
    /// Long enough for the agents to have left their first states, in an order of their own.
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

/// The checksum that a workload had after each number of ticks, and whose it was.
using Ledger = std::map<std::uint32_t, std::pair<double, std::string>>;

/// One contender on one workload. Its world goes on from each repetition to the next.
class Trial {
public:
    Trial(const Plan& plan, const Contender& contender, std::shared_ptr<Ledger> ledger)
        : plan_(plan), contender_(contender), ledger_(std::move(ledger)) {
        for (int count = 0; count < plan_.warm_up_ticks; ++count)
            tick();
    }

    void repeat(benchmark::State& state) {
        // Another trial has just had the caches.
        tick();
        for ([[maybe_unused]] auto iteration : state)
            tick();
        check_work();
    }

private:
    void tick() {
        world_.advance();
        crowd_->tick();
    }

    void check_work() {
        const double sum = world_.checksum();
        const auto& [expected, other] =
            ledger_->try_emplace(world_.ticks, sum, contender_.name).first->second;
        if (std::abs(sum - expected) > expected * plan_.tolerance)
            throw std::runtime_error(fmt::format(
                "{}: after {} ticks the checksum of {} is {}, but that of {} is {}",
                name_of(plan_.workload), world_.ticks, contender_.name, sum, other, expected));
    }

    Plan plan_;
    Contender contender_;
    std::shared_ptr<Ledger> ledger_;
    World world_{crowd_size};
    std::unique_ptr<Crowd> crowd_ = contender_.make(plan_.workload, world_);
};

void add_trials(Session& session, const std::string& group, const Plan& plan,
                const std::vector<Contender>& contenders) {
    const auto ledger = std::make_shared<Ledger>();
    for (const Contender& contender : contenders) {
        session.add(group, contender.name, plan.ticks, repeating<Trial>(plan, contender, ledger));
    }
}

} // namespace

void add_comparison(Session& session) {
    std::vector contenders{ours, yardstick};
    if (session.options().all_rivals)
        contenders.insert(contenders.end(), other_rivals.begin(), other_rivals.end());
    for (const Plan& plan : plans)
        add_trials(session, name_of(plan.workload), plan, contenders);
    add_trials(session, "observer", observer_plan,
               {observer_variants.begin(), observer_variants.end()});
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
