#pragma once

// One machine's past, as stays in states.

#include <costate/duration.hpp>
#include <costate/transition.hpp>

#include <string_view>
#include <vector>

namespace costate::detail::debug {

/// The time that a machine spent in one state.
struct Stay {
    std::string_view state;
    int depth = 0;
    int region = 0;
    Duration begin{};
    /// It stays so while the state runs.
    Duration end = (Duration::max)();
    /// What ended it, among the transitions of the `Past`.
    const Transition* left_by = nullptr;
    int lane = 0;
};

/// What is known of a machine's past. The labels are valid until the next transition.
struct Past {
    /// Oldest first, and without `machine`, `parent` and `definitions`.
    std::vector<Transition> transitions;
    /// The states that it has now, with no times. Some may have begun before `since`.
    std::vector<Stay> current;
    /// None of its transitions is missing from then on.
    Duration since{};
    /// Its end if it `has_ended`, and else the present.
    Duration until{};
    bool has_ended = false;
};

/// The stays that reach past `since` and took some time or go on, in lanes: parents above their
/// children, and states that ran side by side one above the other.
std::vector<Stay> lay_out(const Past& past, Duration since);

} // namespace costate::detail::debug
