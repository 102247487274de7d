#pragma once

#include <costate/costate.hpp>

struct Farm {
    void fields(auto& f) {
        f("sheep", sheep);
        f("wolf", wolf);
    }

    costate::Scheduler scheduler;
    int sheep = 12;
    costate::Machine wolf{scheduler};
};
