// The workloads in the State pattern: one virtual call for each agent in each tick.

#include "crowd.hpp"
#include "realistic.hpp"
#include "state_pattern.hpp"

namespace bench {
namespace {

using pattern::Brain;
using pattern::State;

struct Sleeper : Brain {
    template <std::size_t Index, std::uint32_t Work>
    struct Timed final : State {
        void enter(Brain& brain, Agent& agent) override {
            brain.left += agent.lengths[Index];
            agent.work += Work;
        }
        void update(Brain& brain, Agent& agent, const World& /*world*/) override {
            if (brain.count_down())
                brain.change(static_cast<Sleeper&>(brain).after(*this), agent);
        }
    };
    using Graze = Timed<0, worth::first>;
    using Wander = Timed<1, worth::second>;
    using Doze = Timed<2, worth::third>;

    void start(Agent& agent) { begin(graze, agent); }
    State& after(Graze& /*state*/) { return wander; }
    State& after(Wander& /*state*/) { return doze; }
    State& after(Doze& /*state*/) { return graze; }

    Graze graze;
    Wander wander;
    Doze doze;
};

struct Flytrap : Brain {
    struct Open final : State {
        void enter(Brain& /*brain*/, Agent& agent) override { agent.work += worth::first; }
        void update(Brain& brain, Agent& agent, const World& world) override {
            if (!in_reach(agent, world.player))
                return;
            brain.left = -tick_length;
            brain.change(static_cast<Flytrap&>(brain).snap, agent);
        }
    };

    struct Snap final : State {
        void enter(Brain& brain, Agent& agent) override {
            brain.left += snap_length;
            agent.work += worth::second;
        }
        void update(Brain& brain, Agent& agent, const World& world) override {
            if (!brain.count_down())
                return;
            if (in_reach(agent, world.player))
                brain.change(static_cast<Flytrap&>(brain).chew, agent);
            else
                brain.change(static_cast<Flytrap&>(brain).open, agent);
        }
    };

    struct Chew final : State {
        void enter(Brain& brain, Agent& agent) override {
            brain.left += chew_length;
            agent.work += worth::third;
        }
        void update(Brain& brain, Agent& agent, const World& world) override {
            if (!brain.count_down())
                return;
            brain.change(static_cast<Flytrap&>(brain).open, agent);
            if (in_reach(agent, world.player))
                brain.change(static_cast<Flytrap&>(brain).snap, agent);
        }
    };

    void start(Agent& agent) { begin(open, agent); }

    Open open;
    Snap snap;
    Chew chew;
};

struct Mover : Brain {
    struct Flying final : State {
        void update(Brain& /*brain*/, Agent& agent, const World& /*world*/) override {
            fly(agent, tick_seconds);
        }
    };

    void start(Agent& agent) { begin(flying, agent); }

    Flying flying;
};

struct Churner : Brain {
    struct Ping final : State {
        void enter(Brain& /*brain*/, Agent& agent) override { agent.work += worth::first; }
        void update(Brain& brain, Agent& agent, const World& /*world*/) override {
            brain.change(static_cast<Churner&>(brain).pong, agent);
        }
    };

    struct Pong final : State {
        void enter(Brain& /*brain*/, Agent& agent) override { agent.work += worth::second; }
        void update(Brain& brain, Agent& agent, const World& /*world*/) override {
            brain.change(static_cast<Churner&>(brain).ping, agent);
        }
    };

    void start(Agent& agent) {
        if (starts_with_ping(agent))
            begin(ping, agent);
        else
            begin(pong, agent);
    }

    Ping ping;
    Pong pong;
};

/// The hero's child machine.
struct Route : Brain {
    template <std::size_t Index, std::uint32_t Work>
    struct Leg final : State {
        void enter(Brain& brain, Agent& agent) override {
            brain.left += agent.lengths[Index];
            agent.work += Work;
        }
        void update(Brain& brain, Agent& agent, const World& /*world*/) override {
            if (brain.count_down())
                brain.change(static_cast<Route&>(brain).after(*this), agent);
        }
    };
    using Walk = Leg<0, worth::first>;
    using Look = Leg<1, worth::second>;

    State& after(Walk& /*state*/) { return look; }
    State& after(Look& /*state*/) { return walk; }

    Walk walk;
    Look look;
};

struct Hero : Brain {
    struct Patrol final : State {
        void enter(Brain& brain, Agent& agent) override {
            route.left = brain.left;
            route.begin(route.walk, agent);
            brain.left += patrol_length;
        }
        void update(Brain& brain, Agent& agent, const World& world) override {
            if (in_reach(agent, world.player)) {
                brain.left = -tick_length;
                return brain.change(static_cast<Hero&>(brain).rest, agent);
            }
            agent.work += worth::step;
            // A leg that would end after the patrol does never ends.
            if (route.left <= brain.left)
                route.update(agent, world);
            else
                route.count_down();
            if (brain.count_down())
                brain.change(static_cast<Hero&>(brain).rest, agent);
        }

        Route route;
    };

    struct Rest final : State {
        void enter(Brain& brain, Agent& agent) override {
            brain.left += rest_length;
            agent.work += worth::third;
        }
        void update(Brain& brain, Agent& agent, const World& world) override {
            if (!brain.count_down())
                return;
            brain.change(static_cast<Hero&>(brain).patrol, agent);
            if (in_reach(agent, world.player)) {
                brain.left -= patrol_length;
                brain.change(*this, agent);
            }
        }
    };

    void start(Agent& agent) { begin(patrol, agent); }

    Patrol patrol;
    Rest rest;
};

struct Listener : Brain {
    struct Listening final : State {
        void update(Brain& /*brain*/, Agent& agent, const World& world) override {
            agent.work += world.ticks;
        }
    };

    void start(Agent& agent) { begin(listening, agent); }

    Listening listening;
};

} // namespace

std::unique_ptr<Crowd> virtual_crowd(Workload workload, World& world) {
    return crowd_of<Sleeper, Flytrap, Mover, Churner, Hero, Listener>(workload, world);
}

} // namespace bench
