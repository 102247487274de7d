#include "states.hpp"

namespace bench {

using namespace costate;
using std::chrono::microseconds;

namespace {

State doze(Agent& agent) {
    agent.work += worth::third;
    co_await microseconds{agent.lengths[2]};
    co_yield graze(agent);
}

State wander(Agent& agent) {
    agent.work += worth::second;
    co_await microseconds{agent.lengths[1]};
    co_yield doze(agent);
}

State walk(Agent& agent);

State look(Agent& agent) {
    agent.work += worth::second;
    co_await microseconds{agent.lengths[1]};
    co_yield walk(agent);
}

State walk(Agent& agent) {
    agent.work += worth::first;
    co_await microseconds{agent.lengths[0]};
    co_yield look(agent);
}

State rest(Agent& agent, const Point& player) {
    agent.work += worth::third;
    co_await microseconds{rest_length};
    co_yield patrol(agent, player);
}

State hibernating(std::chrono::hours length) {
    co_await length;
}

} // namespace

State graze(Agent& agent) {
    agent.work += worth::first;
    co_await microseconds{agent.lengths[0]};
    co_yield wander(agent);
}

State open(Agent& agent, const Point& player) {
    agent.work += worth::first;
    co_await until([&] { return in_reach(agent, player); });
    co_yield snap(agent, player);
}

State chew(Agent& agent, const Point& player) {
    agent.work += worth::third;
    co_await microseconds{chew_length};
    co_yield open(agent, player);
}

State snap(Agent& agent, const Point& player) {
    agent.work += worth::second;
    co_await microseconds{snap_length};
    if (in_reach(agent, player))
        co_yield chew(agent, player);
    co_yield open(agent, player);
}

State flying(Agent& agent) {
    co_await each_frame([&](float dt) { fly(agent, dt); });
}

State flying_in_a_loop(Agent& agent) {
    for (;;)
        fly(agent, co_await next_update());
}

State ping(Agent& agent) {
    agent.work += worth::first;
    co_await next_update();
    co_yield pong(agent);
}

State pong(Agent& agent) {
    agent.work += worth::second;
    co_await next_update();
    co_yield ping(agent);
}

State patrol(Agent& agent, const Point& player) {
    co_await race(walk(agent), until([&] { return in_reach(agent, player); }),
                  each_frame([&](float) { agent.work += worth::step; }),
                  microseconds{patrol_length});
    co_yield rest(agent, player);
}

State listening(Agent& agent, Signal<std::uint32_t>& alarm) {
    for (;;) {
        const std::uint32_t value = co_await alarm;
        agent.work += value;
    }
}

void spawn_hibernators(Scheduler& scheduler, std::size_t count) {
    for (std::size_t index = 0; index < count; ++index)
        scheduler.spawn(hibernating(std::chrono::hours{1000 + (index % 1000)})).detach();
}

} // namespace bench
