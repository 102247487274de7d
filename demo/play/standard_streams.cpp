#include "play/standard_streams.hpp"

#include <cstdio>

void demo::tell(const std::string& message) {
    std::fprintf(stderr, "costate-demo: %s\n", message.c_str());
}

#if defined(__unix__) || defined(__APPLE__)

#include <fcntl.h>

#include <cerrno>
#include <system_error>

void demo::reserve_standard_streams() {
    for (int descriptor = 0; descriptor <= 2; ++descriptor) {
        // `open` takes the lowest free descriptor. Unlike /dev/null, a folder can be neither read
        // nor written, even through /dev/stdin.
        if (::fcntl(descriptor, F_GETFD) == -1 && ::open("/", O_RDONLY) == -1)
            throw std::system_error(
                errno, std::generic_category(),
                "a standard stream is closed; redirect it to /dev/null instead");
    }
}

#else

void demo::reserve_standard_streams() {}

#endif
