#pragma once

#include <costate/detail/config.hpp>

namespace costate::detail {

struct GuardList;

/// The base of a guard that belongs to the state or task that is running as it is made.
struct Guard {
    /// Tells the guard that `is_on` has changed.
    using Switch = void (*)(Guard&) noexcept;

    /// `name` is its function's, for the error if no state or task is running.
    Guard(const char* name, Switch on_switch);
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard();

    /// Whether it is being destroyed with a frame that waits, or by an exception.
    [[nodiscard]] bool is_cancelled() const noexcept;

    /// Null for a guard that a freeze does not concern.
    Switch switched;
    bool is_on = false;
    /// It is a `ShownValue`.
    bool is_shown = false;
    /// Null once its frame has gone.
    GuardList* list = nullptr;
    Guard* older = nullptr;
    Guard* newer = nullptr;
};

} // namespace costate::detail
