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
    /// The state in their place that a push or a `Resumable` keeps frozen, as `to` starts or `from`
    /// finishes.
    const Definition* interrupted = nullptr;
};

} // namespace detail

/// A state was entered, or a machine or child machine ended. A name is empty where there is none.
/// `machine` and `label` are valid until the observer returns; the other views are valid while the
/// code of the states is loaded. A `Trace` keeps copies of them all.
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
    /// For the library's own exports.
    detail::Definitions definitions{};
    /// The label of the wait that ended, or the name of what it waited on.
    std::string_view label{};
};

} // namespace costate
