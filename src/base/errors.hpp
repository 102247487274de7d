#pragma once

#include "base/inline.hpp"

#include <costate/error.hpp>

#include <string>
#include <string_view>

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define COSTATE_EXCEPTIONS
#endif

namespace costate::detail {

/// A source location in a user's state. It is empty if no state is involved.
struct Site {
    std::string_view state;
    std::string_view file;
    int line = 0;
};

/// As in `'fuse' (bomb.cpp:12)`.
std::string describe(const Site& site);

/// Throws an `Error`, or without exceptions prints it and aborts.
[[noreturn]] void raise(const Site& site, std::string_view problem);
[[noreturn]] void raise_out_of_memory();

/// Runs `action`. If that throws, runs `recover` as its handler and returns false.
template <class Action, class Recover>
COSTATE_INLINE bool attempt(Action&& action, [[maybe_unused]] Recover recover) noexcept {
#ifdef COSTATE_EXCEPTIONS
    try {
        action();
    } catch (...) {
        recover();
        return false;
    }
#else
    action();
#endif
    return true;
}

/// Runs `action`. If that throws, runs `undo` and lets the exception propagate.
template <class Action, class Undo>
void undo_on_failure(Action action, Undo undo) {
    struct Undoing {
        Undo* pending;
        ~Undoing() {
            if (pending)
                (*pending)();
        }
    } guard{&undo};
    action();
    guard.pending = nullptr;
}

/// Prints a fault that cannot be thrown to any caller.
void print_unreported(const Fault& fault) noexcept;

} // namespace costate::detail
