#pragma once

#include "states.hpp"

#include <memory_resource>
#include <vector>

namespace bench {

/// A garden whose agents and machines are all in the arena.
struct RewoundGarden {
    RewoundGarden(costate::Scheduler& scheduler, std::pmr::memory_resource* arena,
                  const World& model)
        : agents(model.agents.begin(), model.agents.end(), arena), machines(arena) {
        machines.reserve(agents.size());
        for (Agent& agent : agents)
            machines.push_back(scheduler.spawn(open, agent, player));
    }

    Point player{10, 10};
    std::pmr::vector<Agent> agents;
    std::pmr::vector<costate::Machine> machines;
};

} // namespace bench
