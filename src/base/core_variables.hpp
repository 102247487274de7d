#pragma once

// The core's variables that the other libraries use. On Windows a DLL cannot export a thread-local
// variable, and any other needs a mark at each use. So outside a core that is a DLL, each of these
// names is a macro for a call, as `errno` is.

#ifdef COSTATE_CORE_IS_DLL
#define current_arena (*find_current_arena())
#define handle_observer (*find_handle_observer())
#define heap_map (*find_heap_map())
#define innermost_body (*find_innermost_body())
#define is_holding_back (*find_is_holding_back())
#define this_library (*find_this_library())
#define wait_type_table (*find_wait_type_table())

#define COSTATE_VARIABLE(Type, name) Type* find_##name()
#define COSTATE_THREAD_VARIABLE(Type, name) Type* find_##name()
#else
#define COSTATE_VARIABLE(Type, name) extern constinit Type name
#define COSTATE_THREAD_VARIABLE(Type, name) extern constinit thread_local Type name
#endif

/// Follows the definition of such a variable.
#ifdef _WIN32
#define COSTATE_SHARE_VARIABLE(name)                                                               \
    decltype(name)* find_##name() {                                                                \
        return &(name);                                                                            \
    }
#else
#define COSTATE_SHARE_VARIABLE(name)
#endif
