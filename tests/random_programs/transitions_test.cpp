// The other random programs are observed and take references, so `resume_plainly` leaves their
// transitions to the runner's loop. It completes most of these itself, and must do just the same.

#include "random.hpp"
#include "seeds.hpp"

#include "support/catch.hpp"

#include <costate/costate.hpp>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

using namespace costate;
using namespace random_programs;
using namespace std::chrono_literals;

namespace {

struct Relay {
    void note(const char* what, std::int64_t number) {
        log += std::string{what} + ' ' + std::to_string(number) + " at " +
               std::to_string(scheduler.now().count()) + '\n';
    }

    void meddle();

    Random random;
    std::string log{};
    int meddles_left = 150;
    Scheduler scheduler{};
    std::vector<Machine> machines{};
};

/// Passed by value, so that a state has no reference for the lifetime checks to remember.
struct Baton {
    Relay* relay;
    std::int64_t number;
};

Task<> lap() {
    co_await next_update();
}

State leg(Baton baton) {
    Relay& relay = *baton.relay;
    relay.note("enter", baton.number);
    auto guard = on_exit([&] {
        relay.note("exit", baton.number);
        relay.meddle();
    });
    relay.meddle();
    for (int waits = relay.random.below(3); waits > 0; --waits) {
        const int kind = relay.random.below(12);
        if (kind == 0)
            co_await relay.random.milliseconds(30);
        else if (kind == 1)
            co_await race(next_update(), 5ms);
        else if (kind == 2)
            co_await lap();
        else
            co_await next_update();
        relay.note("woke", baton.number);
        relay.note("seen for", relay.random.pick(relay.machines).time_in_state().count());
        relay.meddle();
    }
    if (relay.random.one_in(200))
        throw std::runtime_error{"dropped"};
    if (!relay.random.one_in(200))
        co_yield leg({&relay, baton.number + 1});
}

void Relay::meddle() {
    if (meddles_left == 0 || !random.one_in(12))
        return;
    const Baton baton{this, 1000 * std::int64_t{meddles_left--}};
    Machine& machine = random.pick(machines);
    const int kind = random.below(8);
    note("meddle", kind);
    if (kind == 0)
        machine.stop();
    else if (kind == 1)
        machine.pause();
    else if (kind == 2 || kind == 3)
        machine.resume();
    else if (kind == 4)
        machine.set_speed(random.one_in(2) ? 1 : 2);
    else if (kind == 5 || machine.id() == 0)
        machine = scheduler.spawn(leg(baton));
    else if (kind == 6)
        machine.go(leg(baton));
    else
        machine.push(leg(baton));
}

std::string log_of(std::uint64_t seed, bool observed) {
    Relay relay{Random{seed}};
    relay.scheduler.on_error([&](const Fault& fault) { relay.note("fault", fault.line); });
    std::optional<Watch> watch;
    if (observed)
        watch = relay.scheduler.observe([](const Transition&) {});
    relay.machines.resize(seed % 10 == 0 ? 80 : 3);
    for (Machine& machine : relay.machines)
        machine = relay.scheduler.spawn(leg({&relay, 0}));
    for (int tick = 0; tick < 30; ++tick)
        relay.scheduler.tick(10ms);
    relay.meddles_left = 0;
    return relay.log;
}

} // namespace

TEST_CASE("a random program runs the same with no observer") {
    for (const std::uint64_t seed : seeds(3)) {
        CAPTURE(seed);
        const std::string unobserved = log_of(seed, false);
        REQUIRE(unobserved.find("enter") != std::string::npos);
        REQUIRE(unobserved == log_of(seed, true));
    }
}
