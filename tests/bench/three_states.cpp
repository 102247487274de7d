// The file whose compile time is measured.

#include <costate/costate.hpp>

using namespace costate;
using namespace std::chrono_literals;

struct Flytrap {
    bool player_near = false;
    int meals = 0;
};

State snap(Flytrap& trap);
State chew(Flytrap& trap);

State open(Flytrap& trap) {
    co_await until([&] { return trap.player_near; });
    co_yield snap(trap);
}

State snap(Flytrap& trap) {
    co_await 500ms;
    if (trap.player_near)
        co_yield chew(trap);
    co_yield open(trap);
}

State chew(Flytrap& trap) {
    ++trap.meals;
    co_await 3s;
    co_yield open(trap);
}
