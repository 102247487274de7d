#include "support/catch.hpp"

#include <costate/costate.hpp>

#include <array>
#include <cstddef>
#include <stdexcept>
#include <thread>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;

namespace {

enum class Action { poke };

struct Tally {
    int naps = 0;
    int updates = 0;
    int pokes = 0;
    int rings = 0;
    int faults = 0;

    bool operator==(const Tally&) const = default;
};

State stirring(Tally& tally);

State napping(Tally& tally) {
    co_await 100ms;
    co_yield stirring(tally);
}

State stirring(Tally& tally) {
    ++tally.naps;
    co_yield napping(tally);
}

Task<> count_pokes(Tally& tally, Input<Action>& input) {
    for (;;) {
        co_await input.pressed(Action::poke);
        ++tally.pokes;
    }
}

Task<> count_rings(Tally& tally, Signal<int>& bell) {
    for (;;) {
        const int rings = co_await bell;
        tally.rings += rings;
    }
}

State busy(Tally& tally, Input<Action>& input, Signal<int>& bell) {
    co_await all(napping(tally), count_pokes(tally, input), count_rings(tally, bell),
                 each_frame([&](float) { ++tally.updates; }));
}

State failing() {
    co_await 5ms;
    throw std::runtime_error("out of luck");
}

/// A hundred machines that between them use timers, updates, events, frames and faults.
class Game {
public:
    Game() {
        scheduler_.on_error([this](const Fault&) { ++tally_.faults; });
        for (int count = 0; count < 100; ++count)
            machines_.push_back(scheduler_.spawn(busy(tally_, input_, bell_)));
    }

    void play_a_second() {
        for (int tick = 0; tick < 100; ++tick) {
            input_.press(Action::poke);
            input_.release(Action::poke);
            bell_.send(2);
            scheduler_.spawn(failing()).detach();
            scheduler_.tick(10ms);
        }
    }

    [[nodiscard]] const Tally& tally() const { return tally_; }

private:
    Tally tally_;
    Scheduler scheduler_;
    Input<Action> input_{scheduler_};
    Signal<int> bell_{scheduler_};
    std::vector<Machine> machines_;
};

constexpr Tally after_seconds(int seconds) {
    return {.naps = 1'000 * seconds,
            .updates = 10'000 * seconds,
            .pokes = 10'000 * seconds,
            .rings = 20'000 * seconds,
            .faults = 100 * seconds};
}

/// Calls `work(0)` and `work(1)` at the same time.
template <class Work>
void on_two_threads(const Work& work) {
    std::thread first{work, std::size_t{0}};
    std::thread second{work, std::size_t{1}};
    first.join();
    second.join();
}

} // namespace

TEST_CASE("two schedulers live and die on two threads without meeting") {
    std::array<Tally, 2> tallies;
    on_two_threads([&](std::size_t index) {
        Game game;
        game.play_a_second();
        tallies.at(index) = game.tally();
    });
    CHECK(tallies[0] == after_seconds(1));
    CHECK(tallies[1] == after_seconds(1));
}

TEST_CASE("a scheduler may change threads between ticks") {
    std::array<Game, 2> games;
    on_two_threads([&](std::size_t index) { games.at(index).play_a_second(); });
    games[0].play_a_second();
    on_two_threads([&](std::size_t index) { games.at(1 - index).play_a_second(); });
    CHECK(games[0].tally() == after_seconds(3));
    CHECK(games[1].tally() == after_seconds(2));
}
