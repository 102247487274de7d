#pragma once

#include "crowd.hpp"
#include "states.hpp"

#include <costate/time_group.hpp>

#include <vector>

namespace bench {

/// A costate machine for each agent, which starts in `first_state(agent, world)`.
class MachineCrowd final : public Crowd {
public:
    template <class F>
    MachineCrowd(World& world, F first_state) {
        machines_.reserve(world.agents.size());
        for (Agent& agent : world.agents)
            machines_.push_back(scheduler_.spawn(first_state(agent, world)));
    }

    void tick() override { scheduler_.tick(frame_time); }

    void set_speed(double speed) {
        for (costate::Machine& machine : machines_)
            machine.set_speed(speed);
    }

    void set_group_speed(double speed) {
        for (costate::Machine& machine : machines_)
            group_.add(machine);
        group_.set_speed(speed);
    }

private:
    costate::Scheduler scheduler_;
    costate::TimeGroup group_{scheduler_};
    std::vector<costate::Machine> machines_;
};

} // namespace bench
