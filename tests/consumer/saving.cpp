// Links costate::saves, which must bring nlohmann_json with it. It loads a fuse that is half burnt.

#include <costate/costate.hpp>
#include <costate/saves.hpp>

#include <fmt/format.h>

#include <string>

using namespace costate;
using namespace std::chrono_literals;

namespace {

State fuse() {
    co_await 2s;
}

struct Game {
    Game() {
        saves.states<fuse>();
        names.add("bomb", bomb);
    }

    Scheduler scheduler;
    Saves saves{scheduler, Saves::by_hand};
    Machine bomb;
    Names names;
};

} // namespace

int main() {
    Game first;
    first.bomb = first.scheduler.spawn(fuse());
    first.scheduler.tick(1s);
    const std::string file = first.saves.save(first.names).doc.dump();

    Game second;
    const auto problems = second.saves.load(nlohmann::json::parse(file), second.names, [] {});
    int ticks = 0;
    for (; second.bomb.running(); ++ticks)
        second.scheduler.tick(100ms);
    fmt::print("{} problems, {} ticks left\n", problems.size(), ticks);
}
