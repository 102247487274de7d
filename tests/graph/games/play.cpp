// Prints the trace of a play.

#include "game.hpp"

#include <costate/inspect.hpp>

int main() {
    Scheduler scheduler;
    const Trace trace{scheduler};
    play_edges(scheduler);
    fmt::print("{}", to_chrome_trace(trace));
}
