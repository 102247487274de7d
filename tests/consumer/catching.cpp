// Catches a refused call and a state's exception, where the toolchain can.

#include <costate/costate.hpp>

#include <fmt/format.h>

#include <stdexcept>

using namespace costate;
using namespace std::chrono_literals;

namespace {

State failing() {
    co_await 1s;
    throw std::runtime_error{"failed"};
}

} // namespace

int main() {
    Scheduler scheduler;
    try {
        scheduler.tick(-1s);
    } catch (const Error&) {
        fmt::print("refused, ");
    }
    scheduler.on_error([](const Fault& fault) { fmt::print("{} faulted\n", fault.state); });
    const Machine machine = scheduler.spawn(failing);
    scheduler.tick(1s);
}
