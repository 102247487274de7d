#pragma once

#include "base/errors.hpp"

#include <exception>
#include <string>

namespace costate::detail {

inline std::string message_of([[maybe_unused]] const std::exception_ptr& error) {
#ifdef COSTATE_EXCEPTIONS
    try {
        std::rethrow_exception(error);
    } catch (const std::exception& thrown) {
        return thrown.what();
    } catch (...) {
        return "an exception of unknown type";
    }
#else
    return {};
#endif
}

} // namespace costate::detail
