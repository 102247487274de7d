#pragma once

#include <costate/duration.hpp>

#include <cstdint>
#include <string_view>

namespace costate {

/// A state was entered, or a machine or child machine ended. A name is empty where there is none.
/// `machine` is valid until the observer returns; the other views are valid while the code of the
/// states is loaded. A `Trace` keeps copies of them all.
struct Transition {
    /// The scheduler's time.
    Duration at{};
    /// Tells the machine from others of the same name.
    std::uint64_t id = 0;
    std::string_view machine;
    /// The state that `from` and `to` run under.
    std::string_view parent;
    std::string_view from;
    std::string_view to;
    /// The kind of wait that ended ("after", "until", "pressed", ...), or the call ("go", ...).
    std::string_view cause;
    /// Where `from` left: its `co_yield`, else its last `co_await`.
    std::string_view file;
    int line = 0;
    /// The length of the wait, when `cause` is "after" or "over".
    Duration waited{};
    /// How many states `from` and `to` run under.
    int depth = 0;
    /// Tells apart the child machines that run side by side under `parent`.
    int region = 0;
    /// `from` reached its own end: it was not replaced, cancelled or stopped.
    bool finished = false;
};

} // namespace costate
