#include "plugin.hpp"

#include <costate/rewind.hpp>

#include <stdexcept>

using namespace costate;
using namespace std::chrono_literals;

namespace {

struct Data {};

State chasing() {
    co_await 1s;
    throw std::runtime_error{"no path"};
}

State lurking() {
    co_await 1s;
    co_yield chasing();
}

Task<> errand() {
    co_await 1s;
}

} // namespace

extern "C" const Offer offer;

const Offer offer{
    .enemy = lurking,
    .errand = errand,
    .spawn = [](Scheduler& scheduler) { return scheduler.spawn(lurking); },
    .go = [](Machine& machine) { machine.go(lurking); },
    .tick = [](Scheduler& scheduler) { scheduler.tick(1s); },
    .defer = [](Scheduler& scheduler) { scheduler.defer([] {}); },
    .rewind = [](Scheduler& scheduler) { const Rewind rewind{scheduler, Rewind::unchecked}; },
    .make_input = [](std::optional<Input<Order>>& input,
                     Scheduler& scheduler) { input.emplace(scheduler); },
    .send = [](Signal<int>& signal, int value) { signal.send(value); },
    .order = detail::value_type<Order>.id,
    .data = detail::value_type<Data>.id,
};
