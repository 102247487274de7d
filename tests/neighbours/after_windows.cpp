// Other libraries come first: libstdc++ would turn off `min` and `max`, which Microsoft's keeps.
#include "dependencies.hpp"

// NOLINTBEGIN(readability-identifier-naming)
#ifdef _WIN32
#include <windows.h>
#else
#define near
#define far
#define pascal
#define cdecl
#define hyper long long
#define interface struct
#define IN
#define OUT
#define OPTIONAL
#define CONST const
#define VOID void
#define CALLBACK
#define TRUE 1
#define FALSE 0
#define ERROR 0
#define NO_ERROR 0L
#define DELETE 0x00010000L
#define IGNORE 0
#define INFINITE 0xffffffff
#define ABSOLUTE 1
#define RELATIVE 2
#define TRANSPARENT 1
#define OPAQUE 2
#define Yield()
#define GetCurrentTime() GetTickCount()
#endif

// mingw-w64 leaves these out.
#ifndef min
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#endif
#ifndef small
#define small char
#endif
// NOLINTEND(readability-identifier-naming)

#include "installed_headers.hpp"
