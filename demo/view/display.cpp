#include "view/display.hpp"

#if defined(__unix__) && !defined(__ANDROID__)

#include <dlfcn.h>

namespace demo {

// SFML has already loaded Xlib, so two functions are borrowed from there rather than linked.
bool open_display() {
    using Open = void* (*)(const char*);
    using QueryExtension = int (*)(void*, const char*, int*, int*, int*);
    const auto open = reinterpret_cast<Open>(dlsym(RTLD_DEFAULT, "XOpenDisplay"));
    const auto query = reinterpret_cast<QueryExtension>(dlsym(RTLD_DEFAULT, "XQueryExtension"));
    if (open == nullptr || query == nullptr)
        return true; // this SFML does not use X11

    // Never closed: an X server resets when its last client leaves, and refuses SFML meanwhile.
    static void* const display = open(nullptr);
    int unused = 0;
    return display != nullptr && query(display, "GLX", &unused, &unused, &unused) != 0;
}

} // namespace demo

#else

bool demo::open_display() {
    return true;
}

#endif
