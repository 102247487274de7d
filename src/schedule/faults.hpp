#pragma once

#include "base/errors.hpp"

#include <costate/detail/function.hpp>

#include <cstdint>
#include <exception>
#include <memory>

namespace costate::detail {

/// Where a call into the scheduler wants the fault that it is to rethrow.
struct Catcher {
    std::exception_ptr* fault = nullptr;
    /// The id of the machine whose fault that is; zero for any.
    std::uint64_t machine = 0;
};

/// Who is told of faults.
class Faults {
public:
    Faults() = default;
    Faults(const Faults&) = delete;
    Faults& operator=(const Faults&) = delete;
    ~Faults();

    /// Gives the fault to the handler, the catcher or the next tick. `machine` is its id, or zero
    /// if no machine is to blame.
    void report(const Fault& fault, std::uint64_t machine) noexcept;

    /// Reports the exception that is being handled, which stops no machine.
    void report_unowned(std::string_view machine_name = {}) noexcept {
        report({std::current_exception(), machine_name, {}, {}, 0}, 0);
    }

    std::shared_ptr<ErrorHandler> on_error;
    /// Calls of the handler that are under way, or that deferred what is running.
    int handlers = 0;
    Catcher catcher;
    /// A fault that nothing has caught, which the next tick throws.
    std::exception_ptr pending;

private:
    void pass_on(const Fault& fault, std::uint64_t machine) noexcept;
};

} // namespace costate::detail
