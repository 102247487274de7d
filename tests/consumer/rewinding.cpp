// Rewinds a counter. With an argument, its state holds heap memory, which rewind_check must refuse.

#include <costate/costate.hpp>
#include <costate/rewind.hpp>

#include <fmt/format.h>

#include <vector>

using namespace costate;
using namespace std::chrono_literals;

namespace {

State counting(int& seconds, bool hold_memory) {
    const std::vector<int> steps(hold_memory ? 100 : 0, 1);
    for (;;) {
        co_await 1s;
        seconds += steps.empty() ? 1 : steps.back();
    }
}

struct World {
    World(Scheduler& scheduler, bool hold_memory)
        : clock(scheduler.spawn(counting, seconds, bool{hold_memory})) {}

    int seconds = 0;
    Machine clock;
};

} // namespace

int main(int argc, char** /*argv*/) {
    Scheduler scheduler;
    Rewind rewind{scheduler};
    const World& world = rewind.make<World>(scheduler, argc > 1);
    scheduler.tick(1500ms);
    const Snapshot before = rewind.snapshot();
    scheduler.tick(10s);
    const int later = world.seconds;
    rewind.restore(before);
    scheduler.tick(500ms);
    fmt::print("{} then {}\n", later, world.seconds);
}
