#pragma once

#include "world.hpp"

#include <benchmark/benchmark.h>

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace bench {

enum class Workload {
    sleep,  ///< Three timed states of 0.5 to 3 s.
    garden, ///< A flytrap that polls for the player, snaps and chews.
    move,   ///< One state that moves the agent every tick.
    loop,   ///< The same, written as a loop where the contender has coroutines.
    churn,  ///< A transition in every tick.
    hero,   ///< A parent that races a child machine, a condition, an update and a timer.
    signal, ///< One event a tick, heard by every agent.
    spawn,  ///< Every tick makes a machine for each agent, and then destroys them all.
};

inline const char* name_of(Workload workload) {
    constexpr std::array names{"sleep", "garden", "move",   "loop",
                               "churn", "hero",   "signal", "spawn"};
    return names.at(static_cast<std::size_t>(workload));
}

/// One contender's machines for all the agents of a world, which must outlive it.
class Crowd {
public:
    Crowd() = default;
    Crowd(const Crowd&) = delete;
    Crowd& operator=(const Crowd&) = delete;
    virtual ~Crowd() = default;

    virtual void tick() = 0;

    /// Of what the crowd keeps outside the world.
    [[nodiscard]] virtual double checksum() const { return 0; }
};

using CrowdMaker = std::unique_ptr<Crowd>(Workload, World&);

CrowdMaker costate_crowd;
/// As `costate_crowd`, with an observer that counts the transitions.
CrowdMaker observed_costate_crowd;
/// As `costate_crowd`, after an observer has come and gone.
CrowdMaker once_observed_costate_crowd;
/// On a coroutine scheduler with no features. Null for a workload that needs one.
CrowdMaker bare_crowd;
CrowdMaker switch_crowd;
CrowdMaker virtual_crowd;
CrowdMaker msm_crowd;
CrowdMaker lua_crowd;

/// A `Brain` for each agent, side by side in a vector and updated in order.
template <class Brain>
class BrainCrowd final : public Crowd {
public:
    explicit BrainCrowd(World& world) : world_(world), brains_(world.agents.size()) {
        Agent* agent = world.agents.data();
        for (Brain& brain : brains_)
            brain.start(*agent++);
    }

    void tick() override {
        Agent* agent = world_.agents.data();
        for (Brain& brain : brains_)
            brain.update(*agent++, world_);
    }

private:
    World& world_;
    std::vector<Brain> brains_;
};

/// The spawn workload for a `Brain`, with one allocation for each agent.
template <class Brain>
class RespawningCrowd final : public Crowd {
public:
    explicit RespawningCrowd(World& world) : world_(world) { brains_.reserve(world.agents.size()); }

    void tick() override {
        for (Agent& agent : world_.agents)
            brains_.emplace_back(std::make_unique<Brain>())->start(agent);
        benchmark::ClobberMemory();
        brains_.clear();
    }

private:
    World& world_;
    std::vector<std::unique_ptr<Brain>> brains_;
};

/// The crowd for `workload`, from a hand-written contender's six brains.
template <class Sleeper, class Flytrap, class Mover, class Churner, class Hero, class Listener>
std::unique_ptr<Crowd> crowd_of(Workload workload, World& world) {
    switch (workload) {
    case Workload::sleep:
        return std::make_unique<BrainCrowd<Sleeper>>(world);
    case Workload::garden:
        return std::make_unique<BrainCrowd<Flytrap>>(world);
    case Workload::move:
    case Workload::loop:
        return std::make_unique<BrainCrowd<Mover>>(world);
    case Workload::churn:
        return std::make_unique<BrainCrowd<Churner>>(world);
    case Workload::hero:
        return std::make_unique<BrainCrowd<Hero>>(world);
    case Workload::signal:
        return std::make_unique<BrainCrowd<Listener>>(world);
    case Workload::spawn:
        break;
    }
    return std::make_unique<RespawningCrowd<Sleeper>>(world);
}

} // namespace bench
