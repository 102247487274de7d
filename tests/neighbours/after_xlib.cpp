// Xlib makes macros of plain words such as Status, None and Always.

#if __has_include(<X11/Xlib.h>)
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#endif

#include "installed_headers.hpp"
