#pragma once

#include <cstddef>

namespace costate::detail {

/// Starts loading `size` bytes into the cache. They need not be valid, but `address` is not null.
inline void prefetch([[maybe_unused]] const void* address,
                     [[maybe_unused]] std::size_t size = 1) noexcept {
#ifdef __GNUC__
    constexpr std::size_t line = 64;
    for (std::size_t offset = 0; offset < size; offset += line)
        __builtin_prefetch(static_cast<const char*>(address) + offset);
#endif
}

} // namespace costate::detail
