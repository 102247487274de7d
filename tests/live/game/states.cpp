// The tests edit a copy of this file, by replacing pieces of its text.

#include "tuning.hpp"
#include "voice.hpp"
#include "world.hpp"

#include <costate/live_states.hpp>

using namespace costate;
using namespace std::chrono_literals;

namespace {

State hunting(World& world, int hunger) {
    say("howl");
    co_await 1s;
    say("stalk");
    co_await race(4s, never());
    world.bites += hunger * bite;
    say("bite");
    co_yield hunting(world, hunger);
}

State opening(World& world) {
    co_await over(8s, [&](float progress) { world.door = progress; });
    say("open");
}

State grazing(Sheep& sheep) {
    co_await 700ms;
    ++sheep.meals;
    co_yield grazing(sheep);
}

State straying() {
    co_await 2s;
}

State counting() {
    int frames = 0;
    co_await each_frame([&](float) { ++frames; });
}

State borrowing(Saved<int>& coins) {
    co_await 3s;
    say(*coins == 5 ? "repaid" : "robbed");
}

State lending(World& world) {
    Saved<int> coins = 5;
    co_await 100ms;
    world.borrower.go(borrowing, coins);
    co_await never();
}

struct Tantrum {
    ~Tantrum() { say("calm"); }
};

State raging() {
    throw Tantrum{};
    co_return;
}

State failing(World& world) {
    const auto complain = on_exit([&world] { world.borrower.go(raging); });
    co_await never();
}

State running_errands(World& world) {
    const Errand errand = co_await world.errands;
    if (errand == Errand::stray)
        world.extra.go(straying);
    if (errand == Errand::count)
        world.extra.go(counting);
    if (errand == Errand::lend)
        world.extra.go(lending, world);
    if (errand == Errand::fail)
        world.extra.go(failing, world);
    if (errand == Errand::interrupt)
        world.wolf.push(opening, world);
    if (errand == Errand::leave_pointer)
        world.motto = "old words";
    if (errand == Errand::leave_callback)
        world.callbacks.emplace_back([] { return 7; });
    if (errand == Errand::leave_effect) {
        struct Spark final : Effect {
            [[nodiscard]] int strength() const override { return 8; }
        };
        world.effects.push_back(std::make_unique<Spark>());
    }
    if (errand == Errand::observe)
        world.watch = world.scheduler.observe([](const Transition&) {});
    if (errand == Errand::post)
        world.scheduler.post([&world] { world.extra.go(opening, world); });
    if (errand == Errand::add_sheep) {
        Sheep& sheep = world.flock.add();
        sheep.brain.go(grazing, sheep);
    }
    co_yield running_errands(world);
}

void list_states(StateList& list) {
    list.states<hunting>();
    list.states<opening, grazing, counting, borrowing, lending, failing, running_errands>();
}

void start_game(World& world) {
    world.wolf.go(hunting, world, 1);
    world.opener.go(opening, world);
    world.runner.go(running_errands, world);
}

} // namespace

COSTATE_LIVE_STATES(list_states, start_game);
