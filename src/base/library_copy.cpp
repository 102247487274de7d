#include "base/library_copy.hpp"

#include <cstdio>
#include <cstdlib>

namespace costate::detail {

constinit char this_library = 0;
COSTATE_SHARE_VARIABLE(this_library)

void abort_for_two_libraries() noexcept {
    std::fprintf(stderr, "costate: %.*s\n", static_cast<int>(two_libraries.size()),
                 two_libraries.data());
    std::abort();
}

} // namespace costate::detail
