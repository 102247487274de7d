#pragma once

// Tells AddressSanitizer which parts of an arena are not in use.

#include <cstddef>

#if defined(__SANITIZE_ADDRESS__)
#define COSTATE_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define COSTATE_ASAN
#endif
#endif

#ifdef COSTATE_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace costate::detail {

inline void poison([[maybe_unused]] const void* bytes, [[maybe_unused]] std::size_t size) noexcept {
#ifdef COSTATE_ASAN
    ASAN_POISON_MEMORY_REGION(bytes, size);
#endif
}

inline void unpoison([[maybe_unused]] const void* bytes,
                     [[maybe_unused]] std::size_t size) noexcept {
#ifdef COSTATE_ASAN
    ASAN_UNPOISON_MEMORY_REGION(bytes, size);
#endif
}

inline bool is_poisoned([[maybe_unused]] const void* byte) noexcept {
#ifdef COSTATE_ASAN
    return __asan_address_is_poisoned(byte) != 0;
#else
    return false;
#endif
}

} // namespace costate::detail
