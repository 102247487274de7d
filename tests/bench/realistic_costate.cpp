// The realistic workloads as costate states.

#include "guard.hpp"
#include "machine_crowd.hpp"
#include "realistic.hpp"

namespace bench {
namespace {

using namespace costate;
using std::chrono::microseconds;

State watching(Agent& agent, const World& world) {
    agent.work += worth::second;
    co_await microseconds{rest_length};
    co_yield marching(agent, world);
}

State turning(Agent& agent, const World& world) {
    turn_round(agent);
    co_await microseconds{turn_length};
    co_yield marching(agent, world);
}

State on_duty(Agent& agent, const World& world);

State off_duty(Agent& agent, const World& world) {
    agent.work += worth::third;
    co_await microseconds{break_length};
    co_yield on_duty(agent, world);
}

State on_duty(Agent& agent, const World& world) {
    co_await race(until([&] { return shift_is_over(agent, world); }),
                  each_frame([&](float) { agent.work += worth::step; }), marching(agent, world));
    co_yield off_duty(agent, world);
}

State sliding(Agent& agent) {
    for (;;) {
        agent.work += worth::first;
        co_await over(microseconds{agent.lengths[0]},
                      [&](float progress) { slide(agent, progress); });
    }
}

State face_up(Agent& agent);

State face_down(Agent& agent) {
    agent.work += worth::second;
    co_await next_frame();
    co_yield face_up(agent);
}

State face_up(Agent& agent) {
    agent.work += worth::first;
    co_await next_frame();
    co_yield face_down(agent);
}

/// As the `spawn` workload, but as `spawn(fn(args...))`, which makes the state on the heap.
class Spawners final : public Crowd {
public:
    explicit Spawners(World& world) : world_(world) { machines_.reserve(world.agents.size()); }

    void tick() override {
        for (Agent& agent : world_.agents)
            machines_.push_back(scheduler_.spawn(graze(agent)));
        machines_.clear();
        scheduler_.tick(frame_time);
    }

private:
    World& world_;
    Scheduler scheduler_;
    std::vector<Machine> machines_;
};

} // namespace

State marching(Agent& agent, const World& world) {
    agent.work += worth::first;
    co_await race(on(until([&] { return in_reach(agent, world.player); }), watching, agent, world),
                  on(until([&] { return at_the_edge(agent); }), turning, agent, world),
                  each_frame([&](float dt) { march(agent, dt); }));
}

std::unique_ptr<Crowd> costate_guards(World& world) {
    return std::make_unique<MachineCrowd>(world, marching);
}

std::unique_ptr<Crowd> costate_nested_guards(World& world) {
    return std::make_unique<MachineCrowd>(world, on_duty);
}

std::unique_ptr<Crowd> costate_sliders(World& world) {
    return std::make_unique<MachineCrowd>(
        world, [](Agent& agent, const World&) { return sliding(agent); });
}

std::unique_ptr<Crowd> costate_slowed_movers(World& world) {
    auto crowd = std::make_unique<MachineCrowd>(
        world, [](Agent& agent, const World&) { return flying(agent); });
    crowd->set_speed(slow_speed);
    return crowd;
}

std::unique_ptr<Crowd> costate_grouped_movers(World& world) {
    auto crowd = std::make_unique<MachineCrowd>(
        world, [](Agent& agent, const World&) { return flying(agent); });
    crowd->set_group_speed(slow_speed);
    return crowd;
}

std::unique_ptr<Crowd> costate_flippers(World& world) {
    return std::make_unique<MachineCrowd>(world, [](Agent& agent, const World&) {
        return starts_with_ping(agent) ? face_up(agent) : face_down(agent);
    });
}

std::unique_ptr<Crowd> costate_state_spawners(World& world) {
    return std::make_unique<Spawners>(world);
}

} // namespace bench
