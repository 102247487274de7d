#pragma once

#include <cstddef>

namespace costate::detail {

/// Starts loading `size` bytes into the cache. They need not be valid, but `address` is not null.
inline void prefetch([[maybe_unused]] const void* address,
                     [[maybe_unused]] std::size_t size = 1) noexcept {
#ifdef __GNUC__
    constexpr std::size_t line = 64;
    if (!address)
        return;
    for (std::size_t offset = 0; offset < size; offset += line)
        __builtin_prefetch(static_cast<const char*>(address) + offset);
    // Without this, g++ sees a function with no effect and drops the calls to it.
    __asm__ volatile("");
#endif
}

/// Starts loading the coroutine frame around a promise, if that is of a usual size.
inline void prefetch_frame(const void* promise) noexcept {
    constexpr std::size_t header = 16;
    if (promise)
        prefetch(static_cast<const char*>(promise) - header, 192);
}

} // namespace costate::detail
