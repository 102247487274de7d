#pragma once

#include "schedule/scheduler_data.hpp"

#include <optional>

namespace costate::detail {

/// What a public call does. The value of each is the first stage of a load that drops it.
enum class Effect : std::uint8_t {
    /// It starts a state, a machine or a function.
    starts = static_cast<std::uint8_t>(LoadStage::stopping),
    /// It changes who owns a machine or a child.
    disowns = static_cast<std::uint8_t>(LoadStage::rebuilding),
    /// It changes any of the library's objects.
    alters = static_cast<std::uint8_t>(LoadStage::replaying),
};

/// Raises an error if another copy of the library made the scheduler.
inline void check_library(const SchedulerData& scheduler) {
    if (scheduler.library != &this_library) [[unlikely]]
        raise({}, two_libraries);
}

/// Leave to change a scheduler. The engine's mutators ask for one, so a public call cannot forget
/// what a load makes of it, or that the scheduler may be of another copy of the library.
class Change {
public:
    /// Nothing if a load drops the call.
    static std::optional<Change> begin(SchedulerData& scheduler, Effect effect) {
        check_library(scheduler);
        return always(scheduler).unless_dropped(effect);
    }

    /// For what a load needs too: an end, a hold, or the load's own work. It cannot throw, so it
    /// aborts for another copy of the library.
    static Change always(SchedulerData& scheduler) noexcept {
        if (scheduler.library != &this_library) [[unlikely]]
            abort_for_two_libraries();
        return Change{scheduler};
    }

    [[nodiscard]] std::optional<Change> unless_dropped(Effect effect) const noexcept {
        const bool is_dropped = scheduler().load_stage >= static_cast<LoadStage>(effect);
        return is_dropped ? std::nullopt : std::optional{*this};
    }

    [[nodiscard]] SchedulerData& scheduler() const noexcept { return *scheduler_; }

private:
    explicit Change(SchedulerData& changed) noexcept : scheduler_(&changed) {}

    SchedulerData* scheduler_;
};

} // namespace costate::detail
