// Prints the trace of a play: of edges.cpp, or with an argument of updates.cpp.

#include "game.hpp"

#include <costate/inspect.hpp>

int main(int argc, char** /*argv*/) {
    Scheduler scheduler;
    const Trace trace{scheduler};
    if (argc > 1)
        play_updates(scheduler);
    else
        play_edges(scheduler);
    fmt::print("{}", to_chrome_trace(trace));
}
