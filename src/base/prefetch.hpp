#pragma once

#include <cstddef>
#include <cstdint>

namespace costate::detail {

/// Starts loading `size` bytes into the cache. They need not be valid.
inline void prefetch([[maybe_unused]] const void* address,
                     [[maybe_unused]] std::size_t size = 1) noexcept {
#ifdef __GNUC__
    constexpr std::size_t line = 64;
#pragma GCC unroll 32
    for (std::size_t offset = 0; offset < size; offset += line)
        __builtin_prefetch(static_cast<const char*>(address) + offset);
    // Without this, g++ sees a function with no effect and drops the calls to it.
    __asm__ volatile("");
#endif
}

/// Starts loading the coroutine frame around a wait, if that is of a usual size.
inline void prefetch_frame_around(const void* wait) noexcept {
    // As a number, since it may be null.
    const auto middle = reinterpret_cast<std::uintptr_t>(wait);
    // NOLINTBEGIN(performance-no-int-to-ptr)
    prefetch(reinterpret_cast<const void*>(middle - 96));
    prefetch(reinterpret_cast<const void*>(middle - 32));
    prefetch(reinterpret_cast<const void*>(middle + 32));
    // NOLINTEND(performance-no-int-to-ptr)
}

} // namespace costate::detail
