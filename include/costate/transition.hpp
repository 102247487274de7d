#pragma once

#include <costate/duration.hpp>

#include <cstdint>
#include <string_view>

namespace costate {
namespace detail {

/// A state's function, as the compiler describes it.
struct Definition {
    const char* name;
    const char* signature;
    const char* file;
    unsigned line;
    unsigned column;
};

/// The functions of a transition's states, each null for none. They are valid until the observer
/// returns. In a `Trace` they last as long as it does, and one function has one address.
struct Definitions {
    const Definition* parent = nullptr;
    const Definition* from = nullptr;
    const Definition* to = nullptr;
    /// The state that a push or a `Resumable` keeps frozen, if `to` interrupts it or `from`
    /// finishes and returns to it.
    const Definition* interrupted = nullptr;
};

} // namespace detail

/// Reports that a state was entered, or that a machine or child machine ended. A state's name is
/// empty if there is no such state. `machine` and `label` are valid until the observer returns; the
/// other views are valid while the code of the states is loaded. A `Trace` keeps copies of them
/// all.
struct Transition {
    /// The scheduler's time.
    Duration at{};
    /// The machine's id, which tells it apart from others of the same name.
    std::uint64_t id = 0;
    std::string_view machine;
    /// The state that `from` and `to` run under.
    std::string_view parent;
    std::string_view from;
    std::string_view to;
    /// The kind of wait that ended ("after", "until", "pressed", ...), or the call ("go", ...).
    std::string_view cause;
    /// Where `from` was left: at its `co_yield`, or else at its last `co_await`.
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
    /// For the library's own exports.
    detail::Definitions definitions{};
    /// The label of the wait that ended, or the name of what it waited on.
    std::string_view label{};
};

} // namespace costate
