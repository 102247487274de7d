#pragma once

#include <costate/detail/config.hpp>

#include <exception>
#include <stdexcept>
#include <string_view>

namespace costate {

/// Thrown for a misuse of the library, or when a machine exceeds one of `Scheduler::Limits`. The
/// message names the state, the cause and the fix. Without exceptions, the library prints that
/// message and aborts.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An exception that stopped a machine. The names are valid until the handler returns.
struct Fault {
    std::exception_ptr error;
    std::string_view machine;
    /// The innermost state that was running where the exception began.
    std::string_view state;
    std::string_view file;
    /// The latest `co_await` or `co_yield` before the exception.
    int line = 0;
};

namespace detail {

/// Throws an `Error` that names the running state, if there is one.
[[noreturn]] void refuse(std::string_view problem);

} // namespace detail
} // namespace costate
