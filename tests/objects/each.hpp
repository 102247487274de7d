#pragma once

#include "support/scene.hpp"

/// Notes `what` each time that the wait from `make` ends.
template <class Make>
State each(Scene& scene, const char* what, Make make) {
    for (;;) {
        co_await make();
        scene.note(what);
    }
}
