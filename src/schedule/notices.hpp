#pragma once

#include "machine/tree.hpp"
#include "schedule/scheduler_data.hpp"

namespace costate::detail {

/// Why a state is left: the wait that ended last, or a call.
struct Cause {
    Label label = Label::at_once;
    Duration waited{};
    /// The state reached its own end.
    bool finished = false;
};

/// What observers are told of a state that has gone. Empty for none.
struct Departure {
    Departure() noexcept = default;
    Departure(const Frame& state, const Frame& left_in) noexcept
        : function(state.status == Status::idle ? nullptr : state.function), file(left_in.file),
          line(left_in.line) {}
    explicit Departure(const Frame& state) noexcept : Departure(state, state) {}

    explicit operator bool() const noexcept { return function != nullptr; }

    const char* function = nullptr;
    const char* file = nullptr;
    int line = 0;
};

inline bool is_observed(const Core& core) noexcept {
    return core.hooks && core.hooks->observed();
}

/// Tells the observers that `from` has given way to `to`, which may be null.
void notify(Core& core, const Record& record, const Place& place, const Departure& from,
            const Frame* to, const Cause& cause) noexcept;

/// The same for the end of the machine, or of the child machine that `holder` awaits.
inline void notify_end(Core& core, const Record& record, Node* holder, const Departure& from,
                       const Cause& cause) noexcept {
    if (from && is_observed(core))
        notify(core, record, place_under(holder), from, nullptr, cause);
}

} // namespace costate::detail
