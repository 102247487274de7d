#pragma once

#include "machine/lifetimes.hpp"

#include <costate/error.hpp>

#include <string>
#include <string_view>

namespace costate::detail {

[[noreturn]] COSTATE_RARE inline void refuse_empty_state(std::string_view receiver) {
    refuse(std::string{receiver} + " was given an empty State. A State can be started only "
                                   "once: call its function again to make a new one");
}

[[noreturn]] COSTATE_RARE inline void refuse_called_lambda(std::string_view receiver) {
    refuse(std::string{receiver} +
           " was given the result of calling a lambda with captures, which would dangle once "
           "that lambda has gone. Pass the lambda uncalled, as in " +
           std::string{receiver} + "(lambda, args...), so that it is kept alive");
}

/// Makes the state that `receiver`, such as "spawn", was given.
COSTATE_INLINE Unique<Frame> make_frame(StateFactory factory, std::string_view receiver) {
    Unique<Frame> frame{factory.make(factory.context)};
    if (!frame) [[unlikely]]
        refuse_empty_state(receiver);
    if (is_of_another_library(*frame)) [[unlikely]]
        refuse(two_libraries);
    return frame;
}

/// The same for a state that is to outlive the call that starts it.
COSTATE_INLINE Unique<Frame> make_top_frame(StateFactory factory, std::string_view receiver) {
    Unique<Frame> frame = make_frame(factory, receiver);
    if (may_be_of_lambda(*frame) && is_of_called_lambda(*frame)) [[unlikely]]
        refuse_called_lambda(receiver);
    return frame;
}

} // namespace costate::detail
