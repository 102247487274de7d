#include "crowd.hpp"
#include "states.hpp"

namespace bench {
namespace {

class CostateCrowd final : public Crowd {
public:
    CostateCrowd(Workload workload, World& world) : workload_(workload), world_(world) {
        machines_.reserve(world.agents.size());
        if (workload != Workload::spawn)
            spawn_all();
    }

    void tick() override {
        if (workload_ == Workload::spawn) {
            spawn_all();
            machines_.clear();
        } else if (workload_ == Workload::signal) {
            alarm_.send(world_.ticks);
        }
        scheduler_.tick(frame_time);
    }

    void observe() {
        watch_ = scheduler_.observe([this](const costate::Transition&) { ++transitions_; });
    }

    void stop_observing() { watch_ = {}; }

private:
    void spawn_all() {
        for (Agent& agent : world_.agents)
            machines_.push_back(spawn(agent));
    }

    costate::Machine spawn(Agent& agent) {
        switch (workload_) {
        case Workload::garden:
            return scheduler_.spawn(open(agent, world_.player));
        case Workload::move:
            return scheduler_.spawn(flying(agent));
        case Workload::loop:
            return scheduler_.spawn(flying_in_a_loop(agent));
        case Workload::churn:
            return scheduler_.spawn(starts_with_ping(agent) ? ping(agent) : pong(agent));
        case Workload::hero:
            return scheduler_.spawn(patrol(agent, world_.player));
        case Workload::signal:
            return scheduler_.spawn(listening(agent, alarm_));
        case Workload::spawn:
            return scheduler_.spawn(graze, agent);
        case Workload::sleep:
            break;
        }
        return scheduler_.spawn(graze(agent));
    }

    Workload workload_;
    World& world_;
    std::uint64_t transitions_ = 0;
    costate::Scheduler scheduler_;
    costate::Signal<std::uint32_t> alarm_{scheduler_};
    std::vector<costate::Machine> machines_;
    costate::Watch watch_;
};

} // namespace

std::unique_ptr<Crowd> costate_crowd(Workload workload, World& world) {
    return std::make_unique<CostateCrowd>(workload, world);
}

std::unique_ptr<Crowd> observed_costate_crowd(Workload workload, World& world) {
    auto crowd = std::make_unique<CostateCrowd>(workload, world);
    crowd->observe();
    return crowd;
}

std::unique_ptr<Crowd> once_observed_costate_crowd(Workload workload, World& world) {
    auto crowd = std::make_unique<CostateCrowd>(workload, world);
    crowd->observe();
    crowd->stop_observing();
    return crowd;
}

} // namespace bench
