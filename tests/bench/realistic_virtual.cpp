// The realistic workloads in the State pattern.

#include "guard.hpp"
#include "realistic.hpp"
#include "state_pattern.hpp"

namespace bench {
namespace {

using pattern::Brain;
using pattern::State;

struct Guard : Brain {
    struct Marching final : State {
        void enter(Brain& /*brain*/, Agent& agent) override { agent.work += worth::first; }
        void update(Brain& brain, Agent& agent, const World& world) override {
            if (!static_cast<Guard&>(brain).stop_if_needed(agent, world, -tick_length))
                march(agent, tick_seconds);
        }
    };

    struct Standing final : State {
        void update(Brain& brain, Agent& agent, const World& world) override {
            if (!brain.count_down())
                return;
            auto& guard = static_cast<Guard&>(brain);
            guard.change(guard.marching, agent);
            guard.stop_if_needed(agent, world, guard.left);
        }
    };

    void start(Agent& agent) { begin(marching, agent); }

    /// Stops to watch the player or to turn round. `now` counts from the end of this tick.
    bool stop_if_needed(Agent& agent, const World& world, Micros now) {
        if (in_reach(agent, world.player)) {
            agent.work += worth::second;
            left = now + rest_length;
        } else if (at_the_edge(agent)) {
            turn_round(agent);
            left = now + turn_length;
        } else {
            return false;
        }
        change(standing, agent);
        return true;
    }

    Marching marching;
    Standing standing;
};

struct NestedGuard : Brain {
    struct OnDuty final : State {
        void enter(Brain& /*brain*/, Agent& agent) override { child.start(agent); }
        void update(Brain& brain, Agent& agent, const World& world) override {
            if (shift_is_over(agent, world))
                return brain.change(static_cast<NestedGuard&>(brain).off_duty, agent);
            agent.work += worth::step;
            child.update(agent, world);
        }

        Guard child;
    };

    struct OffDuty final : State {
        void enter(Brain& brain, Agent& agent) override {
            brain.left = break_length - tick_length;
            agent.work += worth::third;
        }
        void update(Brain& brain, Agent& agent, const World& world) override {
            if (!brain.count_down())
                return;
            OnDuty& next = static_cast<NestedGuard&>(brain).on_duty;
            brain.change(next, agent);
            next.child.stop_if_needed(agent, world, brain.left);
        }
    };

    void start(Agent& agent) { begin(on_duty, agent); }

    OnDuty on_duty;
    OffDuty off_duty;
};

struct Slider : Brain {
    struct Sliding final : State {
        void enter(Brain& brain, Agent& agent) override {
            brain.left += agent.lengths[0];
            agent.work += worth::first;
        }
        void update(Brain& brain, Agent& agent, const World& /*world*/) override {
            if (brain.count_down())
                brain.change(*this, agent);
            const Micros length = agent.lengths[0];
            slide(agent, static_cast<float>(length - brain.left) / static_cast<float>(length));
        }
    };

    void start(Agent& agent) { begin(sliding, agent); }

    Sliding sliding;
};

struct SlowedMover : Brain {
    struct Flying final : State {
        void update(Brain& brain, Agent& agent, const World& /*world*/) override {
            fly(agent, tick_seconds * static_cast<SlowedMover&>(brain).speed);
        }
    };

    void start(Agent& agent) { begin(flying, agent); }

    Flying flying;
    float speed = slow_speed;
};

} // namespace

std::unique_ptr<Crowd> virtual_guards(World& world) {
    return std::make_unique<BrainCrowd<Guard>>(world);
}

std::unique_ptr<Crowd> virtual_nested_guards(World& world) {
    return std::make_unique<BrainCrowd<NestedGuard>>(world);
}

std::unique_ptr<Crowd> virtual_sliders(World& world) {
    return std::make_unique<BrainCrowd<Slider>>(world);
}

std::unique_ptr<Crowd> virtual_slowed_movers(World& world) {
    return std::make_unique<BrainCrowd<SlowedMover>>(world);
}

} // namespace bench
