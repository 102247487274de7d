// The game of docs/live.md, which the tests build as for shipping.

#include "farm.hpp"

#include <costate/live.hpp>

#include <cstdio>

using namespace costate;
using namespace std::chrono_literals;

namespace {

void play_one_frame(Farm& farm) {
    farm.scheduler.tick(20ms);
}

} // namespace

int main() {
    // listing: game
    Farm farm;
    Saves saves{farm.scheduler, farm};
    Reloader reloader{saves, farm}; // lists the states, and starts the game
    reloader.rebuild_on_save();

    while (farm.sheep > 0) {
        if (const auto reload = reloader.poll())
            std::puts(reload->text.c_str());
        play_one_frame(farm);
    }
    // end listing

    // That is refused unless the state is listed.
    saves.load(saves.save().doc);
    return farm.scheduler.now() == 36s && farm.wolf.running() ? 0 : 1;
}
