#pragma once

#include "machine/frames.hpp"

#include <costate/error.hpp>

#include <string>
#include <string_view>

namespace costate::detail {

/// Makes the state that `receiver`, such as "spawn", was given.
inline Owned<Frame> make_frame(StateFactory factory, std::string_view receiver) {
    Owned<Frame> frame{factory.make(factory.context)};
    if (!frame.get()) {
        refuse(std::string{receiver} + " was given an empty State. A State can be started only "
                                       "once: call its function again to make a new one");
    }
    if (is_of_another_library(*frame)) [[unlikely]]
        refuse(two_libraries);
    return frame;
}

} // namespace costate::detail
