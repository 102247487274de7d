#pragma once

// A game and its plugin may each link a static costate. Each copy then has thread-local state of
// its own, so neither can run the other's states.

#include "base/core_variables.hpp"

#include <string_view>

namespace costate::detail {

/// The address of this variable identifies this copy of the library.
COSTATE_VARIABLE(char, this_library);

inline constexpr std::string_view two_libraries =
    "the program has two copies of costate, as when a game and its plugin each link the static "
    "library, and a state or scheduler of one has reached the other. Build costate with "
    "BUILD_SHARED_LIBS=ON, and link both to that shared library";

/// Prints `two_libraries` and aborts. It is for calls that cannot throw.
[[noreturn]] void abort_for_two_libraries() noexcept;

} // namespace costate::detail
