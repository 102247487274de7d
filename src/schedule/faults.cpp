#include "schedule/faults.hpp"

namespace costate::detail {

Faults::~Faults() {
    if (pending)
        print_unreported({pending, {}, {}, {}, 0});
}

void Faults::report(const Fault& fault, std::uint64_t machine) noexcept {
    // A handler whose own calls keep failing would otherwise recurse without end.
    constexpr int deepest_handler = 8;
    const std::shared_ptr<ErrorHandler> handler = on_error;
    if (!handler || handlers == deepest_handler)
        return pass_on(fault, machine);

    ++handlers;
    attempt([&] { (*handler)(fault); },
            [&] {
                pass_on(
                    {std::current_exception(), fault.machine, fault.state, fault.file, fault.line},
                    machine);
            });
    --handlers;
}

void Faults::pass_on(const Fault& fault, std::uint64_t machine) noexcept {
    const bool caught =
        catcher.fault && (catcher.machine == 0 || machine == 0 || catcher.machine == machine);
    std::exception_ptr& first = caught ? *catcher.fault : pending;
    if (first)
        print_unreported(fault);
    else
        first = fault.error;
}

} // namespace costate::detail
