#pragma once

#include "base/errors.hpp"

#include <costate/scheduler.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <vector>

namespace costate::detail {

/// Where a call into the scheduler wants the fault that it is to rethrow.
struct Catcher {
    std::exception_ptr* fault = nullptr;
    /// The id of the machine whose fault that is; zero for any.
    std::uint64_t machine = 0;
};

/// Who is told of transitions and faults. This is outside the arena, so it is not rewound.
class Hooks {
public:
    Hooks() = default;
    Hooks(const Hooks&) = delete;
    Hooks& operator=(const Hooks&) = delete;
    ~Hooks();

    Subscription& attach(std::unique_ptr<Observer> observer);
    static void detach(Subscription& subscription) noexcept;

    [[nodiscard]] bool observed() const noexcept { return !subscriptions_.empty(); }
    void notify(const Transition& transition) noexcept;

    /// Gives the fault to the handler, the catcher or the next tick. `machine` is its id, or zero
    /// if no machine is to blame.
    void report(const Fault& fault, std::uint64_t machine) noexcept;

    std::shared_ptr<ErrorHandler> on_error;
    /// Calls of the handler that are under way, or that deferred what is running.
    int handlers = 0;
    Catcher catcher;
    /// For the next tick to throw.
    std::exception_ptr pending;

    /// Has left a coroutine or a polled callback, and is about to be taken by a `Runner`.
    std::exception_ptr thrown;

    /// The last steps before a machine reaches its limit of instant steps.
    std::array<Site, 64> last_steps;

private:
    void pass_on(const Fault& fault, std::uint64_t machine) noexcept;
    void drop_detached() noexcept;

    std::vector<std::shared_ptr<Subscription>> subscriptions_;
    int notifying_ = 0;
};

} // namespace costate::detail
