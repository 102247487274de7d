// Plays a bomb and prints its states. With an argument it makes that mistake instead.

#include <costate/costate.hpp>
#include <costate/inspect.hpp>

#include <fmt/format.h>

#include <string_view>

using namespace costate;
using namespace std::chrono_literals;

namespace {

State fuse(const bool& player_near);

State waiting(const bool& player_near) {
    co_await until([&] { return player_near; });
    co_yield fuse(player_near);
}

State fuse(const bool& player_near) {
    if (co_await within(2s, until([&] { return !player_near; })))
        co_yield waiting(player_near);
}

State careless() {
    const bool player_near = false;
    co_yield waiting(player_near);
}

} // namespace

int main(int argc, char** argv) {
    Scheduler scheduler;
    const std::string_view mistake = argc > 1 ? argv[1] : "";
    if (mistake == "negative-tick")
        scheduler.tick(-1s);
    if (mistake == "dangling")
        scheduler.spawn(careless()).detach();

    const auto watch = scheduler.observe([](const Transition& transition) {
        fmt::print("{} ms [{}]\n", transition.at / 1ms, transition.to);
    });
    bool player_near = false;
    const Machine bomb = scheduler.spawn(waiting(player_near));
    scheduler.tick(1s);
    player_near = true;
    scheduler.tick(1s);
    if (fmt::format("{}", bomb).find("game.cpp") != std::string::npos)
        fmt::print("the live tree shows game.cpp\n");
    scheduler.tick(5s);
}
