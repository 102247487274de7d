#pragma once

#include "schedule/faults.hpp"

#include <costate/detail/function.hpp>

#include <atomic>
#include <concepts>

namespace costate::detail {

/// The functions that have been posted to a scheduler. Any thread may add one; only the scheduler's
/// thread does the rest.
class Posts {
public:
    Posts() = default;
    Posts(const Posts&) = delete;
    Posts& operator=(const Posts&) = delete;
    ~Posts() { clear(); }

    /// Takes ownership of `function`.
    void add(Posted& function) noexcept;

    [[nodiscard]] bool empty() const noexcept { return !newest_.load(std::memory_order_relaxed); }

    /// Whether one of those that are yet to be called `matches`.
    template <std::predicate<const Posted&> Matches>
    [[nodiscard]] bool any_of(Matches matches) const {
        for (const Posted* each : {newest_.load(std::memory_order_acquire), due_}) {
            for (; each; each = each->next) {
                if (matches(*each))
                    return true;
            }
        }
        return false;
    }

    /// Calls those that have been added so far, oldest first. What one throws goes to `faults`.
    void run(Faults& faults) noexcept;

    /// Destroys them all uncalled, and any that their destructors add.
    void clear() noexcept;

private:
    void collect() noexcept;

    std::atomic<Posted*> newest_ = nullptr;
    /// Those that have been collected, oldest first.
    Posted* due_ = nullptr;
};

} // namespace costate::detail
