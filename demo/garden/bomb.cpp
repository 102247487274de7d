#include "garden/bomb.hpp"

namespace demo {

State waiting(Bomb& bomb) {
    co_await race(on(until("player near", [&] { return bomb.player_near(); }), fuse, bomb),
                  on(bomb.blast_nearby, lit, bomb));
}

// The player has two seconds to get away.
State fuse(Bomb& bomb) {
    if (co_await within(Bomb::fuse_time, until("player gone", [&] { return !bomb.player_near(); })))
        co_yield waiting(bomb);
    bomb.explode();
}

// Nothing puts out a fuse that a blast has lit.
State lit(Bomb& bomb) {
    co_await Bomb::lit_time;
    bomb.explode();
}

} // namespace demo
