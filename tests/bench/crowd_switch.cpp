// The workloads as an enum and a switch, which the compiler inlines into the loop over the agents.

#include "crowd.hpp"

namespace bench {
namespace {

class Sleeper {
public:
    void start(Agent& agent) { enter(Mode::graze, agent.lengths[0], agent, worth::first); }

    void update(Agent& agent, const World& /*world*/) {
        left_ -= tick_length;
        if (left_ > 0)
            return;
        switch (mode_) {
        case Mode::graze:
            return enter(Mode::wander, agent.lengths[1], agent, worth::second);
        case Mode::wander:
            return enter(Mode::doze, agent.lengths[2], agent, worth::third);
        case Mode::doze:
            return start(agent);
        }
    }

private:
    enum class Mode { graze, wander, doze };

    void enter(Mode mode, Micros length, Agent& agent, std::uint32_t work) {
        mode_ = mode;
        left_ += length;
        agent.work += work;
    }

    Mode mode_ = Mode::graze;
    Micros left_ = 0;
};

class Flytrap {
public:
    void start(Agent& agent) { open(agent); }

    void update(Agent& agent, const World& world) {
        switch (mode_) {
        case Mode::open:
            if (in_reach(agent, world.player)) {
                left_ = -tick_length;
                snap(agent);
            }
            break;
        case Mode::snap:
            left_ -= tick_length;
            if (left_ > 0)
                break;
            if (in_reach(agent, world.player))
                chew(agent);
            else
                open(agent);
            break;
        case Mode::chew:
            left_ -= tick_length;
            if (left_ > 0)
                break;
            open(agent);
            if (in_reach(agent, world.player))
                snap(agent);
            break;
        }
    }

private:
    enum class Mode { open, snap, chew };

    void open(Agent& agent) {
        mode_ = Mode::open;
        agent.work += worth::first;
    }

    void snap(Agent& agent) {
        mode_ = Mode::snap;
        left_ += snap_length;
        agent.work += worth::second;
    }

    void chew(Agent& agent) {
        mode_ = Mode::chew;
        left_ += chew_length;
        agent.work += worth::third;
    }

    Mode mode_ = Mode::open;
    Micros left_ = 0;
};

class Mover {
public:
    void start(Agent& /*agent*/) { mode_ = Mode::flying; }

    void update(Agent& agent, const World& /*world*/) const {
        if (mode_ == Mode::flying)
            fly(agent, tick_seconds);
    }

private:
    enum class Mode { landed, flying };
    Mode mode_ = Mode::landed;
};

class Churner {
public:
    void start(Agent& agent) {
        if (starts_with_ping(agent))
            ping(agent);
        else
            pong(agent);
    }

    void update(Agent& agent, const World& /*world*/) {
        switch (mode_) {
        case Mode::ping:
            return pong(agent);
        case Mode::pong:
            return ping(agent);
        }
    }

private:
    enum class Mode { ping, pong };

    void ping(Agent& agent) {
        mode_ = Mode::ping;
        agent.work += worth::first;
    }

    void pong(Agent& agent) {
        mode_ = Mode::pong;
        agent.work += worth::second;
    }

    Mode mode_ = Mode::ping;
};

class Hero {
public:
    void start(Agent& agent) {
        step_left_ = left_;
        walk(agent);
    }

    void update(Agent& agent, const World& world) {
        switch (mode_) {
        case Mode::walk:
        case Mode::look:
            return patrol(agent, world);
        case Mode::rest:
            left_ -= tick_length;
            if (left_ > 0)
                return;
            start(agent);
            if (in_reach(agent, world.player))
                rest(agent);
        }
    }

private:
    enum class Mode { walk, look, rest };

    void patrol(Agent& agent, const World& world) {
        if (in_reach(agent, world.player)) {
            left_ = -tick_length;
            return rest(agent);
        }
        agent.work += worth::step;
        left_ -= tick_length;
        step_left_ -= tick_length;
        const Micros patrol_left = left_ + patrol_length;
        if (step_left_ <= 0 && step_left_ <= patrol_left) {
            if (mode_ == Mode::walk)
                look(agent);
            else
                walk(agent);
        }
        if (patrol_left <= 0) {
            left_ = patrol_left;
            rest(agent);
        }
    }

    void walk(Agent& agent) {
        mode_ = Mode::walk;
        step_left_ += agent.lengths[0];
        agent.work += worth::first;
    }

    void look(Agent& agent) {
        mode_ = Mode::look;
        step_left_ += agent.lengths[1];
        agent.work += worth::second;
    }

    void rest(Agent& agent) {
        mode_ = Mode::rest;
        left_ += rest_length;
        agent.work += worth::third;
    }

    Mode mode_ = Mode::walk;
    Micros left_ = 0; // On patrol it counts down from zero.
    Micros step_left_ = 0;
};

class Listener {
public:
    void start(Agent& /*agent*/) { mode_ = Mode::listening; }

    void update(Agent& agent, const World& world) const {
        if (mode_ == Mode::listening)
            agent.work += world.ticks;
    }

private:
    enum class Mode { deaf, listening };
    Mode mode_ = Mode::deaf;
};

} // namespace

std::unique_ptr<Crowd> switch_crowd(Workload workload, World& world) {
    return crowd_of<Sleeper, Flytrap, Mover, Churner, Hero, Listener>(workload, world);
}

} // namespace bench
