#pragma once

#include "world.hpp"

namespace bench::pattern {

class Brain;

/// The textbook state object. The base is shared by all workloads, as it would be in a game, so
/// the compiler cannot guess the callee and turn the pattern into a switch.
class State {
public:
    virtual void enter(Brain& /*brain*/, Agent& /*agent*/) {}
    virtual void update(Brain& brain, Agent& agent, const World& world) = 0;
    virtual void exit(Brain& /*brain*/, Agent& /*agent*/) {}

protected:
    ~State() = default;
};

/// The current state and its timer. A derived class holds the state objects by value, so they are
/// made once and lie beside it, and a transition allocates nothing.
class Brain {
public:
    Brain() = default;
    Brain(const Brain&) = delete;
    Brain& operator=(const Brain&) = delete;

    void update(Agent& agent, const World& world) { current_->update(*this, agent, world); }

    void begin(State& first, Agent& agent) {
        current_ = &first;
        current_->enter(*this, agent);
    }

    void change(State& next, Agent& agent) {
        current_->exit(*this, agent);
        begin(next, agent);
    }

    /// Takes a tick off the timer, and tells whether it has run out.
    bool count_down() {
        left -= tick_length;
        return left <= 0;
    }

    Micros left = 0;

private:
    State* current_ = nullptr;
};

} // namespace bench::pattern
