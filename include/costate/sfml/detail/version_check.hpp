#pragma once

#include <SFML/Config.hpp>

// The target costate::sfml defines these. SFML's events and texts change their layout between minor
// versions, so a mixed program would link, and then lose input or crash.
#if defined(COSTATE_DETAIL_SFML_MAJOR) && (COSTATE_DETAIL_SFML_MAJOR != SFML_VERSION_MAJOR ||      \
                                           COSTATE_DETAIL_SFML_MINOR != SFML_VERSION_MINOR)
#error "costate::sfml was built with another version of SFML: build costate with your SFML"
#endif
