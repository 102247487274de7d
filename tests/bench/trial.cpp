#include "trial.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <utility>

namespace bench {
namespace {

/// The checksum that a workload had after each number of ticks, and whose it was.
using Ledger = std::map<std::uint32_t, std::pair<double, std::string>>;

/// One contender on one workload. Its world goes on from each repetition to the next.
class Trial {
public:
    Trial(const std::string& group, const TrialPlan& plan, const Entrant& entrant,
          std::shared_ptr<Ledger> ledger)
        : name_(group + "/" + entrant.variant), tolerance_(plan.tolerance),
          ledger_(std::move(ledger)), world_(plan.crowd_size), crowd_(entrant.make(world_)) {
        for (int count = 0; count < plan.warm_up_ticks; ++count)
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
        const double sum = world_.checksum() + crowd_->checksum();
        const auto& [expected, other] =
            ledger_->try_emplace(world_.ticks, sum, name_).first->second;
        if (std::abs(sum - expected) > std::abs(expected) * tolerance_)
            throw std::runtime_error(
                fmt::format("after {} ticks the checksum of {} is {}, but that of {} is {}",
                            world_.ticks, name_, sum, other, expected));
    }

    std::string name_;
    double tolerance_;
    std::shared_ptr<Ledger> ledger_;
    World world_;
    std::unique_ptr<Crowd> crowd_;
};

} // namespace

void add_trials(Session& session, const std::string& group, const TrialPlan& plan,
                const std::vector<Entrant>& entrants) {
    const auto ledger = std::make_shared<Ledger>();
    for (const Entrant& entrant : entrants)
        session.add(group, entrant.variant, plan.ticks,
                    repeating<Trial>(group, plan, entrant, ledger));
}

} // namespace bench
