#pragma once

#include <costate/costate.hpp>

#include <functional>
#include <memory>
#include <vector>

struct Effect {
    virtual ~Effect() = default;
    [[nodiscard]] virtual int strength() const = 0;
};

struct Sheep {
    explicit Sheep(costate::Scheduler& scheduler) : brain(scheduler) {}

    void fields(auto& f) {
        f("meals", meals);
        f("brain", brain);
    }

    int meals = 0;
    costate::Machine brain;
};

/// What a test asks of the states.
enum class Errand {
    stray,
    count,
    lend,
    interrupt,
    leave_pointer,
    leave_callback,
    leave_effect,
    observe,
    post,
    fail,
    add_sheep
};

struct World {
    explicit World(costate::Scheduler& its_scheduler) : scheduler(its_scheduler) {}

    void fields(auto& f) {
        f("bites", bites);
        f("door", door);
        f("alarm", alarm);
        f("errands", errands);
        f("flock", flock);
        f("wolf", wolf);
        f("opener", opener);
        f("runner", runner);
        f("extra", extra);
        f("borrower", borrower);
    }

    costate::Scheduler& scheduler;
    int bites = 0;
    float door = 0;
    costate::Signal<> alarm{scheduler};
    costate::Signal<Errand> errands{scheduler};
    costate::Roster<Sheep> flock{scheduler};
    costate::Machine wolf{scheduler, "wolf"};
    costate::Machine opener{scheduler, "opener"};
    costate::Machine runner{scheduler, "runner"};
    costate::Machine extra{scheduler, "extra"};
    costate::Machine borrower{scheduler, "borrower"};
    // These are no fields.
    const char* motto = nullptr;
    costate::Watch watch;
    std::vector<std::function<int()>> callbacks;
    std::vector<std::unique_ptr<Effect>> effects;
};
